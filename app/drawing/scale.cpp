#include "app/drawing/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/table.hpp"

namespace hydrate::drawing {
namespace {

constexpr double kSlack = 1e-9;

// The series ..., 0.5, 1, 2, 5, 10, ..., in which 1 is number 0.
double round_value(int number) {
  const int decade = static_cast<int>(std::floor(number / 3.0));
  return std::array{1, 2, 5}[number - 3 * decade] * std::pow(10.0, decade);
}

// The number of the first round value that is not below it.
int round_above(double value) {
  int number = 3 * static_cast<int>(std::floor(std::log10(value)));
  while (round_value(number) < value * (1 - kSlack)) ++number;
  return number;
}

}  // namespace

void Extent::include(double value) {
  if (!std::isfinite(value)) return;
  least = std::min(least, value);
  most = std::max(most, value);
}

double Scale::operator()(double value) const {
  const double share = logarithmic ? std::log(std::max(value, least) / least) / std::log(most / least)
                                   : (value - least) / (most - least);
  return from + share * (to - from);
}

std::vector<double> Scale::ticks(double spacing) const {
  const double length = std::abs(to - from);
  std::vector<double> values;
  if (!logarithmic) {
    const double step = round_value(round_above((most - least) * spacing / length));
    for (auto count = std::llround(std::ceil(least / step - kSlack)); count * step <= most + kSlack * step;
         ++count)
      values.push_back(count * step);
  } else {
    const double decade = length / std::log10(most / least);
    const int stride =
        decade * std::log10(2) >= spacing ? 1 : 3 * static_cast<int>(std::ceil(spacing / decade));
    for (int number = round_above(least); round_value(number) <= most * (1 + kSlack); ++number) {
      if (number % stride == 0) values.push_back(round_value(number));
    }
  }
  return values.size() < 2 ? std::vector{least, most} : values;
}

Scale scale_for(Extent extent, bool logarithmic, double from, double to) {
  auto [least, most] = extent;
  if (least > most) least = most = 1;
  if (logarithmic && least > 0) {
    constexpr double kMargin = 1.08;
    return {round_value(round_above(least / kMargin) - 1), round_value(round_above(most * kMargin)), from, to,
            true};
  }
  if (most - least > kSlack * std::abs(most)) return {least, most, from, to};
  return {least - std::abs(least) / 10, most == 0 ? 1 : most + std::abs(most) / 10, from, to};
}

std::string tick_label(double value) {
  return std::abs(value) >= 1000 && std::abs(value) < 1e7 ? grouped(value) : fmt::format("{:.4g}", value);
}

}  // namespace hydrate::drawing
