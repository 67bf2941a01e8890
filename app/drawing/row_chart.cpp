#include "app/drawing/row_chart.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "app/drawing/text.hpp"

namespace hydrate::drawing {
namespace {

constexpr double kLeastPanelWidth = 165;
constexpr double kGutter = 20;
constexpr double kTickSpacing = 38;
constexpr int kMostLines = 3;
constexpr Lettering kTitle{.bold = true};
constexpr Lettering kTick{Anchor::kMiddle, kMuted, 11};

Extent extent_of(const RowPanel& panel) {
  Extent extent = panel.band.value_or(Extent{});
  if (!panel.logarithmic) extent.include(0);
  if (panel.reference) extent.include(*panel.reference);
  for (const RowCell& cell : panel.cells) {
    double sum = 0;
    for (const BarPart& part : cell.bar) extent.include(sum += part.value);
    if (!cell.dot) continue;
    extent.include(cell.dot->least);
    extent.include(cell.dot->most);
  }
  return extent;
}

void draw_cell(Drawing& drawing, const RowCell& cell, const Scale& scale, double y, double thickness) {
  constexpr double kThinnest = 0.05;
  double sum = 0;
  for (const auto& [value, colour] : cell.bar) {
    const double left = scale(sum), right = scale(sum += value);
    // A hairline parts neighbours, whatever their colours look like.
    const double gap = left > scale.from && right - left > 3 ? 0.7 : 0;
    if (right - left > kThinnest)
      drawing.fill({left + gap, y - thickness / 2, right, y + thickness / 2}, colour);
  }
  if (!cell.dot) return;
  const auto& [value, least, most, paint, symbol] = *cell.dot;
  if (least < most) drawing.line({{scale(least), y}, {scale(most), y}}, {.stroke = paint.stroke, .width = 2});
  drawing.symbol(symbol, {scale(value), y}, 4, paint);
}

class RowPainter {
 public:
  RowPainter(const RowChart& chart, double width) : chart_(chart), drawing_{width} {
    const double most_width = std::max(0.27 * width, 125.0);
    for (const std::string& label : chart.labels) {
      labels_.push_back(wrapped(label, most_width, kMostLines));
      for (const std::string& line : labels_.back()) left_ = std::max(left_, text_width(line) + 4);
    }
  }

  Drawing paint() {
    append_legend(drawing_, chart_.legend);
    const double count = static_cast<double>(chart_.panels.size());
    const double room = std::max(1.0, std::floor((drawing_.width - left_) / kLeastPanelWidth));
    const auto across = static_cast<std::size_t>(std::ceil(count / std::ceil(count / room)));
    pitch_ = (drawing_.width - left_) / static_cast<double>(across);
    for (std::span panels = chart_.panels; !panels.empty();) {
      const std::size_t taken = std::min(across, panels.size());
      paint_tier(panels.first(taken));
      panels = panels.subspan(taken);
      drawing_.height += panels.empty() ? 2 : kGutter;
    }
    return std::move(drawing_);
  }

 private:
  void paint_tier(std::span<const RowPanel> panels) {
    std::vector<std::vector<std::string>> titles;
    std::size_t lines = 0;
    for (const RowPanel& panel : panels) {
      titles.push_back(wrapped(panel.title, pitch_ - kGutter, kMostLines, kTitle));
      lines = std::max(lines, titles.back().size());
    }
    const double below_titles = drawing_.height + kLineHeight * static_cast<double>(lines);
    const std::vector<double> edges = paint_rows(below_titles + kLineHeight + 4);
    for (std::size_t i = 0; i < panels.size(); ++i) {
      const double left = left_ + pitch_ * static_cast<double>(i) + kGutter;
      paint_lines(titles[i], {left, below_titles - kLineHeight * static_cast<double>(titles[i].size()) / 2},
                  kTitle);
      paint_panel(panels[i], left, left + pitch_ - kGutter - 3, edges);
    }
    drawing_.height = edges.back();
  }

  void paint_lines(const std::vector<std::string>& lines, Spot middle, const Lettering& lettering) {
    middle.y -= kLineHeight * static_cast<double>(lines.size() + 1) / 2;
    for (const std::string& line : lines)
      drawing_.write({middle.x, middle.y += kLineHeight}, line, lettering);
  }

  // Gives the top of each row, and the bottom of the last.
  std::vector<double> paint_rows(double top) {
    std::vector<double> edges{top};
    for (const auto& lines : labels_) {
      const double bottom = top + chart_.row_height + kLineHeight * static_cast<double>(lines.size() - 1);
      if (edges.size() % 2 == 1) drawing_.fill({0, top, drawing_.width, bottom}, kStripe);
      paint_lines(lines, {3, (top + bottom) / 2}, {});
      edges.push_back(top = bottom);
    }
    return edges;
  }

  void paint_panel(const RowPanel& panel, double left, double right, const std::vector<double>& edges) {
    double notes = 0;
    for (const RowCell& cell : panel.cells) notes = std::max(notes, text_width(cell.note));
    const Scale scale = scale_for(extent_of(panel), panel.logarithmic, left, right - notes - 8);
    const double top = edges.front(), bottom = edges.back();
    // A break in the stripes shows which panel a figure belongs to.
    drawing_.fill({left - kGutter, top, left - 6, bottom}, kWhite);
    if (panel.band) drawing_.fill({scale(panel.band->least), top, scale(panel.band->most), bottom}, kBand);
    // A logarithmic scale's longest labels are those of its ends.
    const double longest = std::max(text_width(tick_label(scale.least)), text_width(tick_label(scale.most)));
    const std::vector<double> ticks = scale.ticks(scale.logarithmic ? longest + 6 : kTickSpacing);
    for (const double tick : ticks)
      drawing_.line({{scale(tick), top - 2}, {scale(tick), bottom}}, {.stroke = kPale, .width = 0.6});
    for (const double tick : ticks) drawing_.write({scale(tick), top - 9}, tick_label(tick), kTick);
    if (panel.reference)
      drawing_.line({{scale(*panel.reference), top}, {scale(*panel.reference), bottom}}, kReferenceLine);
    for (std::size_t row = 0; row < panel.cells.size(); ++row) {
      const double y = (edges[row] + edges[row + 1]) / 2;
      draw_cell(drawing_, panel.cells[row], scale, y, 0.66 * chart_.row_height);
      drawing_.write({right, y}, panel.cells[row].note, {Anchor::kEnd});
    }
  }

  const RowChart& chart_;
  Drawing drawing_;
  std::vector<std::vector<std::string>> labels_;
  double left_ = 0;   // of the first panel
  double pitch_ = 0;  // from one panel to the next
};

}  // namespace

Drawing RowChart::draw(double width) const { return RowPainter(*this, width).paint(); }

}  // namespace hydrate::drawing
