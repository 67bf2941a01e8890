#include "model/import/calibration.hpp"

#include <algorithm>
#include <random>

#include "model/base/error.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// In a fixed random order, so that the first few stand for all the subfolders.
std::vector<fs::path> shuffled_files(const fs::path& folder, std::vector<std::string>& skipped) {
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
  std::mt19937 random(1);  // std::shuffle differs between libraries
  for (std::size_t left = files.size(); left > 1; --left) std::swap(files[left - 1], files[random() % left]);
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

}  // namespace

Calibration load_calibration(const fs::path& folder, int picture_size, const Progress& progress,
                             int most_pictures) {
  Calibration found;
  const std::vector<fs::path> files = shuffled_files(folder, found.skipped);
  std::vector<fs::path> clips;
  found.files_not_opened = std::ssize(files);
  for (const fs::path& file : files) {
    if (found.images + std::ssize(clips) == most_pictures) break;
    --found.files_not_opened;
    try {
      const auto source = open_video(file, picture_size, picture_size);
      auto first = source->next();
      if (source->next()) {
        clips.push_back(file);
      } else if (first) {
        found.pictures.push_back(std::move(*first));
        ++found.images;
      }
    } catch (const InputError& error) {
      found.skipped.emplace_back(error.what());
    }
  }

  for (std::size_t i = 0; i < clips.size(); ++i) {
    const std::size_t share = (most_pictures - found.pictures.size()) / (clips.size() - i);
    try {
      for (Picture& frame : sample_frames(*open_video(clips[i], picture_size, picture_size), share)) {
        found.pictures.push_back(std::move(frame));
      }
      ++found.clips;
    } catch (const InputError& error) {
      found.skipped.emplace_back(error.what());
    }
    progress("sampling clips", static_cast<std::int64_t>(i) + 1, std::ssize(clips));
  }

  std::sort(found.skipped.begin(), found.skipped.end());
  if (found.pictures.empty()) {
    refuse("{}: holds no image or clip to calibrate on{}", folder.string(),
           found.skipped.empty() ? "" : "; " + found.skipped.front());
  }
  return found;
}

}  // namespace hydrate
