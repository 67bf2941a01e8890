#include "synthesis/multipliers.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "model/kernels/booth.hpp"
#include "synthesis/asic_timing.hpp"
#include "synthesis/fpga_timing.hpp"
#include "synthesis/measure.hpp"

namespace hydrate {
namespace {

constexpr int kPipelineStages = 4;  // as in the slides
constexpr std::size_t kDraws = 1 << 18;

// The top `bits` of a fraction of 64 bits, rounded.
std::int64_t top_bits(std::int64_t fraction, int bits) {
  if (bits == 64) return fraction;
  return std::min(((fraction >> (63 - bits)) + 1) >> 1, INT64_MAX >> (64 - bits));
}

std::int64_t fraction_of(double value) {
  return std::llround(std::ldexp(std::clamp(value, -1.0, std::nextafter(1.0, 0.0)), 63));
}

}  // namespace

Cost Multiplier::cost(const Flow& flow) const {
  const std::string width = std::to_string(bits);
  const bool has_two_speeds = kind == MultiplierKind::kTwoSpeed;
  const auto top = synthesise(
      kind >= MultiplierKind::kSerial
          ? RtlModule{"booth_multiplier",
                      {{"X_BITS", width}, {"Y_BITS", width}, {"TWO_SPEED", has_two_speeds ? "1" : "0"}}}
          : RtlModule{"parallel_multiplier",
                      {{"BITS", width},
                       {"STAGES", std::to_string(kind == MultiplierKind::kPipelined ? kPipelineStages : 1)}}},
      flow);
  Cost cost = size_of(*top, flow);
  const FlatNetlist netlist = flatten(*top);
  for (const TimedPath& path : flow.library ? asic_paths(netlist, *flow.library) : fpga_paths(netlist))
    cost.add({.path_ns = has_two_speeds && path.to.starts_with("sum_q") ? path.ns / 2 : path.ns});
  return cost;
}

double Multiplier::mean_cycles(std::span<const std::int64_t> factors, std::size_t lanes) const {
  if (kind != MultiplierKind::kTwoSpeed)
    return kind == MultiplierKind::kSerial      ? serial_booth_cycles(bits)
           : kind == MultiplierKind::kPipelined ? kPipelineStages
                                                : 1;
  double sum = 0, steps = 0;
  for (std::size_t first = 0; first < factors.size(); first += lanes, ++steps) {
    int slowest = 0;
    for (const std::int64_t factor : factors.subspan(first, std::min(lanes, factors.size() - first)))
      slowest = std::max(slowest, two_speed_cycles(factor, bits));
    sum += slowest;
  }
  return sum / steps;
}

std::vector<std::int64_t> uniform_factors(int bits) {
  std::mt19937_64 engine(1);
  std::vector<std::int64_t> factors(kDraws);
  std::ranges::generate(factors, [&] { return static_cast<std::int64_t>(engine()) >> (64 - bits); });
  return factors;
}

// A double has too few bits for the widest, so the lowest are drawn on their own.
std::vector<std::int64_t> gaussian_factors(int bits, double deviation) {
  std::mt19937_64 engine(1);
  std::normal_distribution normal(0.0, deviation);
  std::vector<std::int64_t> factors(kDraws);
  for (std::int64_t& factor : factors) {
    const std::int64_t fraction = fraction_of(normal(engine));
    factor = top_bits(fraction ^ static_cast<std::uint16_t>(engine()), bits);
  }
  return factors;
}

std::vector<std::int64_t> nearest_factors(int bits, std::span<const float> values) {
  std::vector<std::int64_t> factors(values.size());
  std::ranges::transform(values, factors.begin(),
                         [&](float value) { return top_bits(fraction_of(value), bits); });
  return factors;
}

}  // namespace hydrate
