#include "model/media/scaler.hpp"

#include <algorithm>
#include <cstring>

extern "C" {
#include <libavutil/frame.h>
#include <libswscale/swscale.h>
}

namespace hydrate {
namespace {

constexpr std::int64_t kMostScaledPixels = std::int64_t{1} << 26;
constexpr int kRowAlignment = 64;  // swscale writes whole vectors
constexpr int kSameOnEveryHost = SWS_BITEXACT | SWS_ACCURATE_RND;

int rounded_ratio(std::int64_t value, std::int64_t numerator, std::int64_t denominator) {
  return static_cast<int>(std::min(av_rescale(value, numerator, denominator), kMostScaledPixels + 1));
}

}  // namespace

void Scaler::Release::operator()(SwsContext* context) const { sws_freeContext(context); }

bool Scaler::prepare(const AVFrame& frame, int scaled_width, int scaled_height) {
  const std::array<int, 7> wanted{frame.width,      frame.height, frame.format, frame.color_range,
                                  frame.colorspace, scaled_width, scaled_height};
  if (context_ && wanted == prepared_for_) return true;
  prepared_for_ = wanted;
  context_.reset(sws_getContext(
      frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), scaled_width, scaled_height,
      AV_PIX_FMT_RGB24, SWS_BICUBIC | SWS_FULL_CHR_H_INT | kSameOnEveryHost, nullptr, nullptr, nullptr));
  if (!context_) return false;

  int* source_matrix = nullptr;
  int* target_matrix = nullptr;
  int source_is_full = 0, target_is_full = 0, brightness = 0, contrast = 0, saturation = 0;
  sws_getColorspaceDetails(context_.get(), &source_matrix, &source_is_full, &target_matrix, &target_is_full,
                           &brightness, &contrast, &saturation);
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) source_is_full = frame.color_range == AVCOL_RANGE_JPEG;
  const int* matrix = sws_getCoefficients(frame.colorspace);
  sws_setColorspaceDetails(context_.get(), matrix, source_is_full, matrix, target_is_full, brightness,
                           contrast, saturation);
  return true;
}

std::optional<Picture> Scaler::convert(const AVFrame& frame, const Presentation& presentation) {
  // Scaling happens as the frame is stored, and turning as the centre is copied out.
  const int cut_width = presentation.transposed ? height_ : width_;
  const int cut_height = presentation.transposed ? width_ : height_;
  const std::int64_t true_width = std::int64_t{frame.width} * presentation.pixel_width;
  const std::int64_t true_height = std::int64_t{frame.height} * presentation.pixel_height;
  const int scaled_width = std::max(cut_width, rounded_ratio(cut_height, true_width, true_height));
  const int scaled_height = std::max(cut_height, rounded_ratio(cut_width, true_height, true_width));
  if (std::int64_t{scaled_width} * scaled_height > kMostScaledPixels) return std::nullopt;
  if (!prepare(frame, scaled_width, scaled_height)) return std::nullopt;

  const std::int64_t pitch = round_up(3 * scaled_width, kRowAlignment);
  scaled_.resize(pitch * (scaled_height + 1));
  const std::array<std::uint8_t*, 4> planes{scaled_.data()};
  const std::array<int, 4> pitches{static_cast<int>(pitch)};
  if (sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(), pitches.data()) <
      0) {
    return std::nullopt;
  }

  const std::uint8_t* corner =
      scaled_.data() + (scaled_height - cut_height) / 2 * pitch + (scaled_width - cut_width) / 2 * 3;
  std::int64_t step_x = presentation.transposed ? pitch : 3;
  std::int64_t step_y = presentation.transposed ? 3 : pitch;
  if (presentation.mirrored) {
    corner += step_x * (width_ - 1);
    step_x = -step_x;
  }
  if (presentation.upside_down) {
    corner += step_y * (height_ - 1);
    step_y = -step_y;
  }
  Picture picture{width_, height_, Bytes(std::size_t{3} * width_ * height_)};
  std::uint8_t* out = picture.rgb.data();
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x, out += 3) std::memcpy(out, corner + y * step_y + x * step_x, 3);
  }
  return picture;
}

}  // namespace hydrate
