#include "model/learning/clips.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/learning/cache.hpp"
#include "model/learning/damage.hpp"
#include "model/learning/each_sample.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

Clip check_clip(const fs::path& file) {
  constexpr int kAnySize = 32;
  if (is_live(file)) refuse("{}: is no plain file, and so cannot be read more than once", file.string());
  InputGuard::note_input(file);
  Clip clip{file, hash_of_file(file)};
  const Bytes length = cached("length " + clip.digest, [&] {
    std::int64_t frames = 0;
    for (const auto video = open_video(file, kAnySize, kAnySize); video->skip();) ++frames;
    const std::string digits = std::to_string(frames);
    return Bytes(digits.begin(), digits.end());
  });
  clip.frames = std::stoll(std::string(length.begin(), length.end()));
  return clip;
}

class ChosenFrames : public FrameSource {
 public:
  ChosenFrames(const Clip& clip, std::vector<std::int64_t> numbers, PhotoSize size, double noise)
      : name_(clip.file),
        video_(open_video(clip.file, size.width, size.height)),
        numbers_(std::move(numbers)),
        noise_(noise),
        dice_(std::stoull(clip.digest, nullptr, 16)) {}

  std::optional<Picture> next() override {
    if (given_ == numbers_.size()) return std::nullopt;
    const std::int64_t wanted = numbers_[given_++];
    if (wanted < decoded_) return current_;
    for (; decoded_ < wanted; ++decoded_) video_->skip();
    ++decoded_;
    current_ = video_->next();
    if (!current_) refuse("{}: has changed since it was checked", name_);
    add_noise(current_->rgb, noise_, dice_);
    return current_;
  }

 private:
  std::string name_;
  std::unique_ptr<FrameSource> video_;
  std::vector<std::int64_t> numbers_;
  double noise_;
  Dice dice_;
  std::size_t given_ = 0;
  std::int64_t decoded_ = 0;
  std::optional<Picture> current_;
};

}  // namespace

std::vector<Clip> check_clips(std::span<const fs::path> files, const Progress& progress) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<Clip> clips(files.size());
  std::vector<std::string> faults(files.size());
  for_each_sample(std::ssize(files), "checking files", progress, [&](std::int64_t index) {
    try {
      clips[index] = check_clip(files[index]);
    } catch (const InputError& error) {
      faults[index] = error.what();
    }
  });
  std::erase(faults, "");
  if (faults.empty()) return clips;
  const std::size_t count = faults.size();
  faults.resize(std::min(count, kMostNamed));
  if (count > kMostNamed) faults.push_back(fmt::format("and {} more", count - kMostNamed));
  refuse("{} of the {} files cannot be read:\n{}", count, files.size(), fmt::join(faults, "\n"));
}

int spacing_for(std::span<const Clip> clips, int window) {
  std::vector<std::int64_t> lengths(clips.size());
  std::ranges::transform(clips, lengths.begin(), &Clip::frames);
  std::ranges::sort(lengths);
  constexpr int kMost = 16;  // a window of twelve then takes six seconds to fill, at 30 frames a second
  return static_cast<int>(std::clamp<std::int64_t>(lengths[lengths.size() / 2] / window, 1, kMost));
}

std::vector<std::int64_t> window_frames(const Network& network, std::int64_t clip_frames) {
  const std::int64_t last = clip_frames - 1;
  const std::int64_t windows = std::max<std::int64_t>((last / network.spacing + 1) / network.window, 1);
  std::vector<std::int64_t> frames;
  for (std::int64_t back = windows * network.window - 1; back >= 0; --back)
    frames.push_back(std::max<std::int64_t>(last - back * network.spacing, 0));
  return frames;
}

std::unique_ptr<FrameSource> open_frames(const Clip& clip, std::vector<std::int64_t> numbers, PhotoSize size,
                                         double noise) {
  return std::make_unique<ChosenFrames>(clip, std::move(numbers), size, noise);
}

}  // namespace hydrate
