// A picture as a list of marks, from which the SVG and the PDF are both written. Lengths are CSS pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hydrate::drawing {

using Colour = std::uint32_t;  // 0xRRGGBB

constexpr Colour kInk = 0x1B2430, kMuted = 0x566170, kGrey = 0x9AA3AE, kPale = 0xCDD3DA, kGrid = 0xE4E8EC,
                 kStripe = 0xF5F7F9, kWhite = 0xFFFFFF;
// Okabe and Ito's palette, whose colours stay apart under every common colour blindness.
constexpr Colour kBlue = 0x0072B2, kSky = 0x56B4E9, kGreen = 0x009E73, kYellow = 0xF0E442, kOrange = 0xE69F00,
                 kVermilion = 0xD55E00, kPurple = 0xCC79A7;

// It has the widths of Arial and Helvetica, so a layout holds in a browser that has only those.
constexpr const char* kFont = "Liberation Sans";
constexpr double kTextSize = 12;
constexpr double kLineHeight = 15;
constexpr double kDash = 4;

struct Spot {
  double x = 0;
  double y = 0;  // downwards
};

struct Box {
  double left = 0, top = 0, right = 0, bottom = 0;

  bool overlaps(const Box& box) const {
    return left < box.right && box.left < right && top < box.bottom && box.top < bottom;
  }
  bool contains(const Box& box) const {
    return left <= box.left && box.right <= right && top <= box.top && box.bottom <= bottom;
  }
};

struct Paint {
  std::optional<Colour> fill, stroke;
  double width = 1;
  bool dashed = false;
  bool operator==(const Paint&) const = default;
};

// Closed where it has a fill.
struct Outline {
  std::vector<Spot> corners;
  Paint paint;
};

struct Disc {
  Spot centre;
  double radius = 0;
  Paint paint;
};

enum class Anchor { kStart, kMiddle, kEnd };

struct Lettering {
  Anchor anchor = Anchor::kStart;
  Colour colour = kInk;
  double size = kTextSize;
  bool bold = false;
};

struct Text {
  Spot baseline;
  std::string text;
  Lettering lettering;
};

enum class Symbol { kCircle, kSquare, kDiamond, kTriangle };

struct Drawing {
  double width = 0;
  double height = 0;
  std::vector<std::variant<Outline, Disc, Text>> marks;
  std::string data;  // for a page's script, which finds it in the attribute data-plot

  void fill(const Box& box, Colour colour);
  void line(std::vector<Spot> corners, const Paint& paint);
  void symbol(Symbol symbol, Spot centre, double radius, const Paint& paint);
  // One line of any bytes, whose middle is at `place.y`.
  void write(Spot place, std::string_view text, const Lettering& lettering = {});
};

std::string svg(const Drawing& drawing, std::string_view title);
std::string pdf(const Drawing& drawing, std::string_view title);
// Over a picture of the drawing's size, with three bytes a pixel.
void paint(const Drawing& drawing, std::span<std::uint8_t> rgb);

}  // namespace hydrate::drawing
