#include "app/drawing/drawing.hpp"

#include "app/drawing/text.hpp"

namespace hydrate::drawing {

void Drawing::fill(const Box& box, Colour colour) {
  const auto [left, top, right, bottom] = box;
  marks.emplace_back(Outline{{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, {.fill = colour}});
}

void Drawing::line(std::vector<Spot> corners, const Paint& paint) {
  marks.emplace_back(Outline{std::move(corners), paint});
}

// The factors give the four about the same area.
void Drawing::symbol(Symbol symbol, Spot centre, double radius, const Paint& paint) {
  std::vector<Spot> corners;
  if (symbol == Symbol::kSquare) corners = {{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}};
  if (symbol == Symbol::kDiamond) corners = {{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}};
  if (symbol == Symbol::kTriangle) corners = {{0, -1.3}, {1.2, 0.9}, {-1.2, 0.9}};
  for (Spot& corner : corners) corner = {centre.x + corner.x * radius, centre.y + corner.y * radius};
  if (symbol == Symbol::kCircle) {
    marks.emplace_back(Disc{centre, radius, paint});
  } else {
    marks.emplace_back(Outline{std::move(corners), paint});
  }
}

void Drawing::write(Spot place, std::string_view text, const Lettering& lettering) {
  constexpr double kMiddleToBaseline = 0.35;  // of the size
  if (text.empty()) return;
  marks.emplace_back(Text{{place.x, place.y + kMiddleToBaseline * lettering.size}, legible(text), lettering});
}

}  // namespace hydrate::drawing
