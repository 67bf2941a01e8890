// Which of a clip's frames stand for it. docs/learning.md has the rule.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "model/base/progress.hpp"
#include "model/media/picture.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// An image is a clip of one frame.
struct Clip {
  std::filesystem::path file;
  std::string digest;
  std::int64_t frames = 0;
};

// Decodes every frame, unless an earlier run has. Its refusal names the unreadable files.
std::vector<Clip> check_clips(std::span<const std::filesystem::path> files, const Progress& progress);

// The one at which a window spans the median clip.
int spacing_for(std::span<const Clip> clips, int window);

// Whole windows without overlap, oldest first, of which the last ends with the clip. A clip that is too short
// for one has its first frame repeated, as in a run.
std::vector<std::int64_t> window_frames(const Network& network, std::int64_t clip_frames);

// The frames of these numbers, which do not fall, scaled to cover `size`. `noise` is as for add_noise.
std::unique_ptr<FrameSource> open_frames(const Clip& clip, std::vector<std::int64_t> numbers, PhotoSize size,
                                         double noise = 0);

}  // namespace hydrate
