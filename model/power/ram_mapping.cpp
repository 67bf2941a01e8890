#include "model/power/ram_mapping.hpp"

#include <algorithm>
#include <limits>

#include "model/base/numbers.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kMostWordsInLuts = 32;  // as in rtl/common/ram.sv
constexpr std::int64_t kUltraWords = 4096;
constexpr std::int64_t kUltraBits = 72;

struct BlockShape {
  std::int64_t bits;
  std::int64_t words;
  bool half;
};

// clang-format off
constexpr BlockShape kShapes[]{
    {1, 16384, true},  {2, 8192, true},   {4, 4096, true},  {9, 2048, true},  {18, 1024, true},
    {1, 32768, false}, {2, 16384, false}, {4, 8192, false}, {9, 4096, false}, {18, 2048, false}, {36, 1024, false},
    {36, 512, true},   {72, 512, false}};
// clang-format on

// A write enable covers nine of a block's bits, so a block may serve several lanes and depths.
std::int64_t blocks_for(const Part& ram, std::int64_t block_bits, std::int64_t depth, int enabled_bits = 9) {
  const std::int64_t unit = std::min<std::int64_t>(block_bits, enabled_bits);
  const std::int64_t units = ram["WIDTH"] / ram["LANE_BITS"] * ceil_div(ram["LANE_BITS"], unit);
  return ceil_div(units * depth, block_bits / unit);
}

// Yosys weighs a half block as 129, a whole one as 257, and each input of a multiplexer or decoder as a half.
RamMapping cheapest_block_ram(const Part& ram) {
  RamMapping best;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [bits, words, half] : kShapes) {
    const std::int64_t depth = ceil_div(ram["WORDS"], words);
    const auto blocks = static_cast<double>(blocks_for(ram, bits, depth));
    const std::int64_t inputs =
        (depth - 1) * ram["WIDTH"] + (depth > 1 ? depth * ram["WIDTH"] / ram["LANE_BITS"] : 0);
    const double cost = blocks * (half ? 129 : 257) + static_cast<double>(inputs) / 2;
    if (cost >= least) continue;
    least = cost;
    best = {.block_rams = half ? blocks / 2 : blocks, .depth = depth};
  }
  return best;
}

}  // namespace

RamMapping map_ram(const Part& ram) {
  if (ram["ULTRA"] != 0) {
    const std::int64_t depth = ceil_div(ram["WORDS"], kUltraWords);
    // Its enables may cover eight bits instead.
    return {.ultra_rams = std::min(blocks_for(ram, kUltraBits, depth), blocks_for(ram, kUltraBits, depth, 8)),
            .depth = depth};
  }
  if (ram["WORDS"] > kMostWordsInLuts) return cheapest_block_ram(ram);
  // Eight LUTs hold 14 bits of 32 words, and share a write enable.
  return {.luts = 8 * ram["WIDTH"] / ram["LANE_BITS"] * ceil_div(ram["LANE_BITS"], 14)};
}

}  // namespace hydrate
