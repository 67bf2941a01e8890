#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <random>

#include "model/base/error.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

constexpr int kFramesPerScene = 3;
constexpr int kShapes = 4;
constexpr int kTile = 64;  // textures repeat after this many pixels, so rows are drawn by copying

// The standard fixes an engine's output, but not a distribution's.
int between(std::mt19937& random, int lowest, int highest) {
  return lowest + static_cast<int>(random() % static_cast<unsigned>(highest - lowest + 1));
}

class Texture {
 public:
  explicit Texture(std::mt19937& random) : rgb_(3 * kTile * kTile) {
    std::array<std::array<int, 3>, 2> inks{};
    for (auto& ink : inks) {
      for (int& colour : ink) colour = between(random, 0, 255);
    }
    const int across = between(random, -12, 12);
    const int down = between(random, 1, 12);
    const bool checked = between(random, 0, 2) == 0;
    const int grain = between(random, 0, 3);
    const auto wave = [](int phase) { return std::abs((phase & (kTile - 1)) - kTile / 2); };
    for (int y = 0; y < kTile; ++y) {
      for (int x = 0; x < kTile; ++x) {
        const int mix =
            checked ? ((x * down ^ y * down) & (kTile / 2)) : wave(x * across + y * down);  // 0 to kTile / 2
        const int noise = (static_cast<int>(random() & 15U) - 8) * grain;
        for (int c = 0; c < 3; ++c) {
          const int colour = inks[0][c] + (inks[1][c] - inks[0][c]) * mix / (kTile / 2) + noise;
          rgb_[3 * (y * kTile + x) + c] = static_cast<std::uint8_t>(std::clamp(colour, 0, 255));
        }
      }
    }
  }

  // Fills columns [left, right) of row y, with the texture's corner at (origin_x, origin_y).
  void paint(Picture& picture, int y, int left, int right, int origin_x, int origin_y) const {
    const std::uint8_t* source = &rgb_[3 * kTile * ((y - origin_y) & (kTile - 1))];
    std::uint8_t* row = &picture.rgb[std::size_t{3} * picture.width * y];
    right = std::min(right, picture.width);
    for (int x = std::max(left, 0); x < right;) {
      const int start = (x - origin_x) & (kTile - 1);
      const int count = std::min(kTile - start, right - x);
      std::memcpy(row + 3 * x, source + 3 * start, std::size_t{3} * count);
      x += count;
    }
  }

 private:
  Bytes rgb_;
};

struct Figure {
  enum class Outline { kBox, kDiamond, kRound };

  Texture texture;
  Outline outline;
  int x, y;
  int half_width, half_height;
  int speed_x, speed_y;

  int half_width_at(int rise) const {
    const std::int64_t full = half_width;
    switch (outline) {
      case Outline::kDiamond:
        return static_cast<int>(full - full * std::abs(rise) / half_height);
      case Outline::kRound:
        return static_cast<int>(full - full * rise * rise / half_height / half_height);
      default:
        return half_width;
    }
  }

  void draw(Picture& picture) const {
    for (int row = std::max(y - half_height, 0); row <= std::min(y + half_height, picture.height - 1);
         ++row) {
      const int reach = half_width_at(row - y);
      texture.paint(picture, row, x - reach, x + reach + 1, x, y);
    }
  }
};

class GeneratedClip : public FrameSource {
 public:
  GeneratedClip(int width, int height, std::uint32_t seed) : width_(width), height_(height), random_(seed) {}

  std::optional<Picture> next() override {
    if (frames_++ % kFramesPerScene == 0) change_scene();
    Picture picture{width_, height_, Bytes(std::size_t{3} * width_ * height_)};
    for (Figure& figure : figures_) {
      figure.draw(picture);
      figure.x += figure.speed_x;
      figure.y += figure.speed_y;
    }
    return picture;
  }

 private:
  void change_scene() {
    figures_.clear();
    // The background is a box too large to move out of the picture.
    figures_.push_back({Texture(random_), Figure::Outline::kBox, 0, 0, 2 * width_, 2 * height_, 1, 0});
    const int fastest = 1 + width_ / 40;
    for (int i = 0; i < kShapes; ++i) {
      // A braced list is evaluated in order, so every compiler draws the same numbers.
      figures_.push_back(
          {Texture(random_), static_cast<Figure::Outline>(between(random_, 0, 2)),
           between(random_, width_ / 6, width_ * 5 / 6), between(random_, height_ / 6, height_ * 5 / 6),
           1 + between(random_, width_ / 16, width_ / 5), 1 + between(random_, height_ / 16, height_ / 5),
           between(random_, -fastest, fastest), between(random_, -fastest, fastest)});
    }
  }

  int width_;
  int height_;
  std::mt19937 random_;
  std::int64_t frames_ = 0;
  std::vector<Figure> figures_;
};

}  // namespace

std::unique_ptr<FrameSource> generated_clip(int width, int height, std::uint32_t seed) {
  if (width < 1 || height < 1) refuse("a clip cannot be {}x{} pixels", width, height);
  return std::make_unique<GeneratedClip>(width, height, seed);
}

}  // namespace hydrate
