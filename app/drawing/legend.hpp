#pragma once

#include <string>
#include <vector>

#include "app/drawing/drawing.hpp"

namespace hydrate::drawing {

struct LegendItem {
  std::string name;
  Paint paint;  // a line, where it has no fill
  Symbol symbol = Symbol::kSquare;
};

// Below what is drawn so far, on as many lines as it needs.
void append_legend(Drawing& drawing, const std::vector<LegendItem>& items);

}  // namespace hydrate::drawing
