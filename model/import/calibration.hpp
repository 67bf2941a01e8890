#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/base/progress.hpp"
#include "model/media/picture.hpp"

namespace hydrate {

// Every picture's activations are held at once, so their number bounds the memory.
constexpr int kMostCalibrationPictures = 256;
constexpr int kAdvisedCalibrationFiles = 100;

// Pictures are scaled to this square, whose centre is the frame: 256 for 224, as ImageNet networks are
// tested.
constexpr int picture_size_for(int frame_size) { return frame_size * 8 / 7; }

struct Calibration {
  std::vector<Picture> pictures;
  int images = 0;
  int clips = 0;
  std::int64_t files_not_opened = 0;  // because there were enough pictures
  std::vector<std::string> skipped;   // "FILE: cause"

  // The frames of one clip are too alike to count for much more than one image.
  bool is_scant() const { return images + clips < kAdvisedCalibrationFiles; }
};

// Takes the images in a folder and its subfolders, and evenly spaced frames of its clips. Of too many files,
// it takes a sample that is the same on every run.
Calibration load_calibration(const std::filesystem::path& folder, int picture_size, const Progress& progress,
                             int most_pictures = kMostCalibrationPictures);

}  // namespace hydrate
