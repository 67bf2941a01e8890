#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "model/media/picture.hpp"

namespace hydrate {

// Decodes a video or a still image. Frames are scaled, keeping their aspect, to cover width x height,
// and cut to that size about their centre. A file that is undecodable, damaged or empty is refused.
std::unique_ptr<FrameSource> open_video(const std::filesystem::path& path, int width, int height);

// A camera, a pipe, or "-" for standard input: what can be read only once.
bool is_live(const std::filesystem::path& path);

// From now on the first Ctrl-C ends every video as if it had no more frames, and only a second one the
// program.
void end_videos_on_interrupt();

// An endless clip of moving shapes, the same on every host for one seed.
std::unique_ptr<FrameSource> generated_clip(int width, int height, std::uint32_t seed = 1);

}  // namespace hydrate
