#include "app/drawing/legend.hpp"

#include "app/drawing/text.hpp"

namespace hydrate::drawing {

void append_legend(Drawing& drawing, const std::vector<LegendItem>& items) {
  constexpr double kPitch = 19, kGap = 16;
  if (items.empty()) return;
  double x = 1;
  for (const auto& [name, paint, symbol] : items) {
    const double key = paint.fill ? 16 : 26;
    const std::string text = wrapped(name, drawing.width - key - 2, 1).front();
    const double width = key + text_width(text);
    if (x + width > drawing.width) {
      x = 1;
      drawing.height += kPitch;
    }
    const double y = drawing.height + kPitch / 2;
    if (paint.fill) {
      drawing.symbol(symbol, {x + 6, y}, symbol == Symbol::kSquare ? 5.5 : 4.5, paint);
    } else {
      drawing.line({{x, y}, {x + 20, y}}, paint);
    }
    drawing.write({x + key, y}, text, {.colour = kMuted});
    x += width + kGap;
  }
  drawing.height += kPitch + 8;
}

}  // namespace hydrate::drawing
