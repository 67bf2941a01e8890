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
constexpr float kSlopeReach = 1.0F / 64;  // of the value, to each side

using Function = std::function<float(float)>;

struct Bin {
  float value;
  double result;  // of the activation
  double count;
};

// One end of the range, as a distance from zero.
struct End {
  double reach = 0;
  double clipping_error = 0;
};

// The bins lie on one side of zero, in order of size.
std::vector<End> candidate_ends(const std::vector<Bin>& bins, const Function& activation) {
  if (bins.empty()) return {End{}};
  std::vector<End> ends;
  for (int i = 0; i < kCandidates; ++i) {
    const auto limit = static_cast<float>(bins.back().value * std::pow(kNarrowing, i));
    const double clipped = activation(limit);
    End& end = ends.emplace_back(End{std::abs(limit)});
    for (auto bin = bins.rbegin(); bin != bins.rend() && std::abs(bin->value) > end.reach; ++bin)
      end.clipping_error += bin->count * (bin->result - clipped) * (bin->result - clipped);
  }
  return ends;
}

double slope(const Function& activation, float value) {
  const float reach = value * kSlopeReach;
  const double rise = (double{activation(value + reach)} - activation(value - reach)) / (2 * reach);
  return std::isfinite(rise) ? rise : 0;
}

}  // namespace

Histogram::Histogram(const FloatValues& values) {
  for (const auto& sample : values) add(sample);
}

void Histogram::add(std::span<const BFloat16> values) {
  for (const BFloat16 value : values) ++counts_[value.code()];
}

Histogram Histogram::mapped(std::span<const BFloat16> results) const {
  Histogram histogram;
  for (int code = 0; code < BFloat16::kCodes; ++code)
    histogram.counts_[results[code].code()] += counts_[code];
  return histogram;
}

std::optional<ByteRange> Histogram::least_error_range(const Function& activation) const {
  const Function applied = activation ? activation : [](float value) { return value; };
  std::vector<Bin> above, below;
  double sensitivity = 0;  // to rounding; zero is exact
  for (int code = 0; code < BFloat16::kCodes; ++code) {
    const float value = BFloat16::of_code(code);
    if (counts_[code] == 0 || value == 0) continue;
    if (!std::isfinite(value)) return std::nullopt;
    const Bin bin{value, applied(value), static_cast<double>(counts_[code])};
    (value > 0 ? above : below).push_back(bin);
    sensitivity += bin.count * std::pow(slope(applied, value), 2);
  }

  std::optional<ByteRange> best;
  double least = std::numeric_limits<double>::infinity();
  const std::vector<End> tops = candidate_ends(above, applied);
  for (const End& bottom : candidate_ends(below, applied)) {
    for (const End& top : tops) {
      const double step = std::max(top.reach + bottom.reach, kSmallestRange) / kSteps;
      const double error = top.clipping_error + bottom.clipping_error + sensitivity * step * step / 12;
      if (!(error < least)) continue;
      least = error;
      best = {static_cast<float>(step), static_cast<std::uint8_t>(std::lround(bottom.reach / step))};
    }
  }
  return best;
}

}  // namespace hydrate
