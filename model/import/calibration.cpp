#include "model/import/calibration.hpp"

#include <algorithm>
#include <random>

#include "model/base/error.hpp"
#include "model/import/data_set.hpp"
#include "model/import/idx_file.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// In a fixed random order, so that the first few stand for all.
template <typename Item>
std::vector<Item> shuffled(std::vector<Item> items) {
  std::mt19937 random(1);  // std::shuffle differs between libraries
  for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[random() % left]);
  return items;
}

std::vector<fs::path> files_under(const fs::path& folder, std::vector<std::string>& skipped) {
  std::vector<fs::path> files;
  try {
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
      std::error_code broken_link;
      if (entry.is_regular_file(broken_link)) {
        files.push_back(entry.path());
      } else if (!entry.is_directory(broken_link)) {
        skipped.push_back(entry.path().string() + ": is not a plain file");
      }
    }
  } catch (const fs::filesystem_error& error) {
    refuse("{}: cannot be read as a folder of images or clips: {}", folder.string(), error.code().message());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Picture> evenly_spaced(std::vector<Picture> frames, std::size_t count) {
  if (frames.size() <= count) return frames;
  std::vector<Picture> chosen(count);
  for (std::size_t i = 0; i < count; ++i)
    chosen[i] = std::move(frames[(2 * i + 1) * frames.size() / (2 * count)]);
  return chosen;
}

// A clip's length is not known beforehand, so the spacing doubles whenever too many frames are held.
std::vector<Picture> sample_frames(FrameSource& clip, std::size_t count) {
  std::vector<Picture> held;
  std::int64_t spacing = 1;
  for (std::int64_t number = 0; auto frame = clip.next(); ++number) {
    if (number % spacing != 0) continue;
    held.push_back(std::move(*frame));
    if (held.size() == 4 * count) {
      held = evenly_spaced(std::move(held), 2 * count);
      spacing *= 2;
    }
  }
  return evenly_spaced(std::move(held), count);
}

void take_pictures(const std::vector<fs::path>& files, PhotoSize size, int most_pictures,
                   const Progress& progress, Calibration& found) {
  std::vector<fs::path> clips;
  found.unused = std::ssize(files);
  for (const fs::path& file : files) {
    if (found.stills + std::ssize(clips) == most_pictures) break;
    --found.unused;
    try {
      const auto source = open_video(file, size.width, size.height);
      auto first = source->next();
      if (source->next()) {
        clips.push_back(file);
      } else if (first) {
        found.samples.emplace_back(std::move(*first));
        ++found.stills;
      }
    } catch (const InputError& error) {
      found.skipped.emplace_back(error.what());
    }
  }

  for (std::size_t i = 0; i < clips.size(); ++i) {
    const std::size_t share = (most_pictures - found.samples.size()) / (clips.size() - i);
    try {
      for (Picture& frame : sample_frames(*open_video(clips[i], size.width, size.height), share)) {
        found.samples.emplace_back(std::move(frame));
      }
      ++found.clips;
    } catch (const InputError& error) {
      found.skipped.emplace_back(error.what());
    }
    progress("sampling clips", static_cast<std::int64_t>(i) + 1, std::ssize(clips));
  }

  std::sort(found.skipped.begin(), found.skipped.end());
  if (found.samples.empty()) {
    refuse("{}: holds no image or clip to calibrate on{}", found.source.string(),
           found.skipped.empty() ? "" : "; " + found.skipped.front());
  }
}

}  // namespace

Calibration load_calibration(const fs::path& path, const Network& network, int most_samples,
                             const Progress& progress) {
  Calibration found{path};
  if (std::error_code absent;
      network.takes_pictures && fs::is_directory(path, absent) && !find_idx_pictures(path, true)) {
    take_pictures(shuffled(files_under(path, found.skipped)), photo_size(network), most_samples, progress,
                  found);
    return found;
  }
  DataSet data = read_data_set(path, network, std::nullopt);
  found.source = data.source;
  found.notes = data.notes;
  if (!data.files.empty()) {
    take_pictures(shuffled(data.files), photo_size(network), most_samples, progress, found);
    return found;
  }
  found.stills = static_cast<int>(std::min<std::int64_t>(data.size(), most_samples));
  found.unused = data.size() - found.stills;
  found.samples = shuffled(std::move(data.samples));
  found.samples.resize(found.stills);
  return found;
}

void add_mirror_images(Calibration& calibration, const Network& network, int most_samples) {
  std::vector<Sample>& samples = calibration.samples;
  const std::int64_t count = std::min(std::ssize(samples), most_samples - std::ssize(samples));
  const bool are_photos = network.frame.shape.channels == 3 && std::holds_alternative<Picture>(samples[0]);
  if (!are_photos || 2 * count <= std::ssize(samples)) return;
  for (; calibration.mirrored < count; ++calibration.mirrored) {
    Picture picture = std::get<Picture>(samples[calibration.mirrored]);
    const std::int64_t pitch = 3 * picture.width;
    for (auto row = picture.rgb.begin(); row != picture.rgb.end(); row += pitch) {
      std::reverse(row, row + pitch);
      for (auto pixel = row; pixel != row + pitch; pixel += 3) std::swap(pixel[0], pixel[2]);
    }
    samples.emplace_back(std::move(picture));
  }
}

}  // namespace hydrate
