#pragma once

#include <array>
#include <filesystem>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace hydrate::test {

// A 64x32 clip of one colour, but for a white square of 16 pixels at its top left.
struct Encoding {
  AVCodecID codec = AV_CODEC_ID_MPEG4;
  int frames = 20;
  int b_frames = 0;
  std::array<int, 3> yuv{16, 128, 128};
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
  AVRational pixel_shape{1, 1};
  double clockwise_degrees = 0;
};

// The name's extension picks the container.
void encode(const std::filesystem::path& path, const Encoding& encoding = {});

}  // namespace hydrate::test
