#include "app/drawing/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/drawing/text.hpp"

namespace hydrate::drawing {
namespace {

constexpr Paint kGridLine{.stroke = kGrid};
constexpr Paint kAxisLine{.stroke = kGrey};

Scale padded_scale(const PlotAxis& axis, double from, double to) {
  Extent extent = axis.extent;
  if (!axis.logarithmic && extent.least < extent.most) {
    const double margin = (extent.most - extent.least) / 12;
    extent = {extent.least >= 0 ? std::max(0.0, extent.least - margin) : extent.least - margin,
              extent.most + margin};
  }
  return scale_for(extent, axis.logarithmic, from, to);
}

Box around(Spot place, double radius) {
  return {place.x - radius, place.y - radius, place.x + radius, place.y + radius};
}

// Small boxes that cover a line.
std::vector<Box> along(Spot from, Spot to) {
  std::vector<Box> boxes;
  const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / 4);
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    boxes.push_back(around({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)}, 1));
  }
  return boxes;
}

}  // namespace

void draw_bottom_axis(Drawing& drawing, const Scale& scale, const std::string& title, double grid_top,
                      double top) {
  const std::vector<double> ticks = scale.ticks(52);
  for (const double tick : ticks) drawing.line({{scale(tick), grid_top}, {scale(tick), top + 3}}, kGridLine);
  drawing.line({{scale.from, top}, {scale.to, top}}, kAxisLine);
  for (const double tick : ticks) {
    const double rightmost = drawing.width - 1 - text_width(tick_label(tick)) / 2;
    drawing.write({std::min(scale(tick), rightmost), top + 12}, tick_label(tick),
                  {Anchor::kMiddle, kMuted, 11});
  }
  const Lettering lettering{.anchor = Anchor::kMiddle, .bold = true};
  top += kLineHeight;
  for (const std::string& line : wrapped(title, scale.to - scale.from, 2, lettering))
    drawing.write({(scale.from + scale.to) / 2, top += kLineHeight}, line, lettering);
  drawing.height = top + 10;
}

Plot::Plot(Drawing& drawing, const PlotAxis& across, const PlotAxis& up) : drawing_(drawing) {
  for (const std::string& line : wrapped(up.title, drawing.width - 2, 2, {.bold = true})) {
    drawing.write({1, drawing.height + kLineHeight / 2}, line, {.bold = true});
    drawing.height += kLineHeight;
  }
  const double top = drawing.height + 12;
  y_ = padded_scale(up, top + std::max(300.0, 0.4 * drawing.width), top);
  const std::vector<double> ticks = y_.ticks(26);
  const Lettering lettering{Anchor::kEnd, kMuted, 11};
  double left = 16;
  for (const double tick : ticks) left = std::max(left, text_width(tick_label(tick), lettering) + 8);
  x_ = padded_scale(across, left, drawing.width - 12);

  for (const double tick : ticks) drawing.line({{left - 3, y_(tick)}, {x_.to, y_(tick)}}, kGridLine);
  for (const double tick : ticks) drawing.write({left - 6, y_(tick)}, tick_label(tick), lettering);
  draw_bottom_axis(drawing, x_, across.title, top, y_.from);
  drawing.line({{left, top}, {left, y_.from}}, kAxisLine);
}

void Plot::line(const std::vector<Spot>& corners, const Paint& paint) {
  drawing_.line(corners, paint);
  for (std::size_t i = 1; i < corners.size(); ++i) {
    for (const Box& box : along(corners[i - 1], corners[i])) taken_.push_back(box);
  }
}

void Plot::point(Spot place, Symbol symbol, double radius, const Paint& paint) {
  drawing_.symbol(symbol, place, radius, paint);
  taken_.push_back(around(place, radius + 1));
  points_.push_back(place);
}

// A name that ends beside another point could be taken for that one's.
bool Plot::has_room(const Box& box, Spot named) const {
  const auto misleads = [&](Spot other) {
    return std::hypot(other.x - named.x, other.y - named.y) > 8 &&
           box.overlaps({other.x - 20, other.y - 2, other.x + 20, other.y + 2});
  };
  return Box{x_.from + 1, y_.to, drawing_.width, y_.from - 1}.contains(box) &&
         std::ranges::none_of(points_, misleads) &&
         std::ranges::none_of(taken_, [&](const Box& other) { return box.overlaps(other); });
}

bool Plot::name(Spot place, const std::string& text, const Lettering& lettering) {
  constexpr double kBeside = 10, kStep = 12, kFurthest = 130, kDiagonal = 0.75;
  constexpr std::array<Spot, 8> kDirections{{{1, 0},
                                             {-1, 0},
                                             {0, -1},
                                             {0, 1},
                                             {kDiagonal, -kDiagonal},
                                             {kDiagonal, kDiagonal},
                                             {-kDiagonal, -kDiagonal},
                                             {-kDiagonal, kDiagonal}}};
  const std::string line = wrapped(text, 0.45 * drawing_.width, 1, lettering).front();
  const double width = text_width(line, lettering) + 4;
  for (int ring = 0; kBeside + ring * kStep <= kFurthest; ++ring) {
    for (const auto [dx, dy] : kDirections) {
      const double distance = kBeside + ring * kStep;
      const Spot near{place.x + dx * distance, place.y + dy * distance};
      const double left = near.x - (dx > 0 ? 0 : dx < 0 ? width : width / 2);
      const double top = near.y - (dy > 0 ? 0 : dy < 0 ? kLineHeight : kLineHeight / 2);
      const Box box{left, top, left + width, top + kLineHeight};
      if (!has_room(box, place)) continue;
      if (ring > 0)
        this->line({{place.x + dx * 6, place.y + dy * 6}, near}, {.stroke = kMuted, .width = 0.7});
      drawing_.fill(box, kWhite);
      drawing_.write({left + 2, top + kLineHeight / 2}, line, lettering);
      taken_.push_back(box);
      return true;
    }
  }
  return false;
}

}  // namespace hydrate::drawing
