// Writes small media files in formats that are simple enough to spell out.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string>
#include <vector>

#include "model/base/files.hpp"
#include "model/media/picture.hpp"

namespace hydrate::test {

inline void write_ppm(const std::filesystem::path& path, const Picture& picture) {
  write_file(path, fmt::format("P6\n{} {}\n255\n", picture.width, picture.height) +
                       std::string(picture.rgb.begin(), picture.rgb.end()));
}

// A 16x16 clip with one flat grey frame per level.
inline void write_grey_clip(const std::filesystem::path& path, const std::vector<int>& levels,
                            const std::string& range = "FULL") {
  std::string clip = fmt::format("YUV4MPEG2 W16 H16 F25:1 Ip A1:1 C444 XCOLORRANGE={}\n", range);
  for (const int level : levels)
    clip += "FRAME\n" + std::string(256, static_cast<char>(level)) + std::string(512, '\x80');
  write_file(path, clip);
}

}  // namespace hydrate::test
