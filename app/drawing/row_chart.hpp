// A row for each thing, and a panel for each of its figures: stacked bars, or a point with its range.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/drawing/legend.hpp"
#include "app/drawing/scale.hpp"

namespace hydrate::drawing {

struct BarPart {
  double value = 0;
  Colour colour = kBlue;
};

struct RangedDot {
  double value = 0, least = 0, most = 0;
  Paint paint;
  Symbol symbol = Symbol::kCircle;
};

struct RowCell {
  std::string note;  // the figure in digits
  std::vector<BarPart> bar;
  std::optional<RangedDot> dot;
};

struct RowPanel {
  std::string title;  // with the unit
  bool logarithmic = false;
  std::optional<double> reference;  // a dashed line
  std::optional<Extent> band;       // shaded
  std::vector<RowCell> cells;       // one a row
};

struct RowChart {
  std::vector<std::string> labels;
  std::vector<RowPanel> panels;
  std::vector<LegendItem> legend;
  double row_height = 22;

  // Panels stand side by side, as far as the width allows.
  Drawing draw(double width) const;
};

constexpr Paint kReferenceLine{.stroke = kInk, .dashed = true};
constexpr Colour kBand = 0xD9ECF7;

}  // namespace hydrate::drawing
