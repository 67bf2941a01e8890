// Two axes, and points whose names keep out of each other's way.
#pragma once

#include <string>
#include <vector>

#include "app/drawing/drawing.hpp"
#include "app/drawing/scale.hpp"

namespace hydrate::drawing {

struct PlotAxis {
  std::string title;  // with the unit
  Extent extent;
  bool logarithmic = false;
};

// Ticks and a title under `top`, with grid lines that reach up to `grid_top`. It sets the drawing's height.
void draw_bottom_axis(Drawing& drawing, const Scale& scale, const std::string& title, double grid_top,
                      double top);

class Plot {
 public:
  // Draws the axes below what is drawn so far.
  Plot(Drawing& drawing, const PlotAxis& across, const PlotAxis& up);

  const Scale& x() const { return x_; }
  const Scale& y() const { return y_; }
  Spot at(double x, double y) const { return {x_(x), y_(y)}; }

  // Names keep clear of these.
  void line(const std::vector<Spot>& corners, const Paint& paint);
  void point(Spot place, Symbol symbol, double radius, const Paint& paint);

  // Beside the point, or further off with a leader. Says whether there was room.
  bool name(Spot place, const std::string& text, const Lettering& lettering = {});

 private:
  bool has_room(const Box& box, Spot named) const;

  Drawing& drawing_;
  Scale x_, y_;
  std::vector<Box> taken_;
  std::vector<Spot> points_;
};

}  // namespace hydrate::drawing
