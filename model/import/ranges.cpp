#include "model/import/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hydrate {
namespace {

constexpr int kSteps = 255;
constexpr int kCandidates = 64;       // for each end of the range,
constexpr double kNarrowing = 0.945;  // down to a fortieth of the extreme
constexpr double kSmallestRange = 1e-6;

// BFloat16 has so few values that each has a bin of its own.
std::vector<std::int64_t> histogram(const FloatValues& values) {
  std::vector<std::int64_t> counts(1 << 16);
  for (const auto& picture : values) {
    for (const BFloat16 value : picture) ++counts[std::bit_cast<std::uint16_t>(value)];
  }
  return counts;
}

// One end of the range, as a distance from zero.
struct End {
  double reach = 0;
  double clipping_error = 0;
};

struct Bin {
  double size;
  double count;
};

std::vector<End> candidate_ends(const std::vector<Bin>& bins) {
  double extreme = 0;
  for (const Bin& bin : bins) extreme = std::max(extreme, bin.size);
  std::vector<End> ends(kCandidates);
  for (int i = 0; i < kCandidates; ++i) {
    ends[i].reach = extreme * std::pow(kNarrowing, i);
    for (const Bin& bin : bins) {
      const double lost = std::max(bin.size - ends[i].reach, 0.0);
      ends[i].clipping_error += bin.count * lost * lost;
    }
  }
  return ends;
}

}  // namespace

Tensor least_error_range(const Shape& shape, const FloatValues& values, bool relu) {
  const std::vector<std::int64_t> counts = histogram(values);
  std::vector<Bin> above, below;
  double rounded_values = 0;  // zero is exact
  for (std::size_t bits = 0; bits < counts.size(); ++bits) {
    const float value = std::bit_cast<BFloat16>(static_cast<std::uint16_t>(bits));
    if (counts[bits] == 0 || value == 0) continue;
    if (!std::isfinite(value)) return {shape, 0};
    if (value < 0 && relu) continue;
    (value > 0 ? above : below).push_back({std::abs(value), static_cast<double>(counts[bits])});
    rounded_values += static_cast<double>(counts[bits]);
  }

  Tensor best{shape};
  double least = std::numeric_limits<double>::infinity();
  const std::vector<End> tops = candidate_ends(above);
  for (const End& bottom : candidate_ends(below)) {
    for (const End& top : tops) {
      const double step = std::max(top.reach + bottom.reach, kSmallestRange) / kSteps;
      const double error = top.clipping_error + bottom.clipping_error + rounded_values * step * step / 12;
      if (error >= least) continue;
      least = error;
      best = {shape, static_cast<float>(step), static_cast<std::uint8_t>(std::lround(bottom.reach / step))};
    }
  }
  return best;
}

}  // namespace hydrate
