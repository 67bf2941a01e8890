// From values to places along an axis.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace hydrate::drawing {

// What an axis must show.
struct Extent {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  void include(double value);
};

struct Scale {
  double least = 0, most = 1;
  double from = 0, to = 1;  // their places
  bool logarithmic = false;

  double operator()(double value) const;
  // Round values, at least `spacing` apart.
  std::vector<double> ticks(double spacing) const;
};

// It has a length even where the extent has none. A logarithmic one runs between round values.
Scale scale_for(Extent extent, bool logarithmic, double from, double to);

std::string tick_label(double value);

}  // namespace hydrate::drawing
