#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/base/progress.hpp"
#include "model/import/float_network.hpp"

namespace hydrate {

constexpr int kAdvisedCalibrationInputs = 100;

struct Calibration {
  std::filesystem::path source;
  std::vector<Sample> samples;
  int stills = 0;  // images, or rows of numbers
  int clips = 0;
  int mirrored = 0;                  // further samples
  std::int64_t unused = 0;           // files or rows, because there were enough samples
  std::vector<std::string> skipped;  // "FILE: cause"
  std::vector<std::string> notes;    // as in DataSet

  // The frames of one clip are too alike to count for much more than one image.
  bool is_scant() const { return stills + clips < kAdvisedCalibrationInputs; }
};

// Takes the images in a folder and its subfolders, and evenly spaced frames of its clips, or else what
// read_data_set finds. Of too many, it takes a share that is the same on every run.
Calibration load_calibration(const std::filesystem::path& path, const Network& network, int most_samples,
                             const Progress& progress = no_progress);

// Adds mirror images of colour photos, if there is room for most of them.
void add_mirror_images(Calibration& calibration, const Network& network, int most_samples);

}  // namespace hydrate
