#include "model/timing/sacc_engine.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <stdexcept>

namespace hydrate {

void Parameters::refresh() {
  const std::uint64_t hash = XXH3_64bits(bytes.data(), bytes.size());
  if (hash != hash_) kernels_.clear();
  hash_ = hash;
}

const Parameters::Kernel& Parameters::kernel(const Geometry& geometry, const ParameterLayout& layout,
                                             const Tiles& tiles) {
  if (const auto known = kernels_.find(geometry); known != kernels_.end()) return known->second;
  ScaledWeights matrix = layout.unpack(tiles, bytes);
  Kernel decoded = layout.lane_type() == LaneType::kFp32
                       ? Kernel{FloatConvolution(geometry, layout.lanes(), matrix.float_weights)}
                       : Kernel{Convolution(geometry, matrix.weights)};
  decoded.scales = std::move(matrix.scales);
  return kernels_.emplace(geometry, std::move(decoded)).first->second;
}

void Parameters::Kernel::run(ByteView input, const OutputStage& stage, ByteView residual,
                             ByteSpan output) const {
  std::visit([&](const auto& kind) { kind.run(input, scales, stage, residual, output); }, convolution);
}

void Parameters::Kernel::accumulate(ByteView input, std::span<std::int32_t> sums) const {
  std::visit([&](const auto& kind) { kind.accumulate(input, sums); }, convolution);
}

Task SaccEngine::run_groups(Cycle& now, Schedule schedule, Tiles tiles) {
  constexpr int kMostSlots = 8;
  const std::int64_t tile_bytes = tiles.beats * design_.bus_bytes();
  const std::int64_t group_cycles = schedule.steps_per_group * design_.lane.cycles_per_step;
  const Cycle start = now;

  Parameters* parameters = with_values_ && tiles.count > 0 ? &streamed(tiles) : nullptr;
  HeldCopy copy{.current = std::numeric_limits<Version>::max(), .unchanged = true};
  if (parameters) {
    const std::size_t bytes = (tiles.count - 1) * tile_bytes + tiles.last_beats * design_.bus_bytes();
    if (tiles.count != ceil_div(schedule.groups, std::max<std::int64_t>(tiles.groups, 1)) ||
        tiles.last_beats > tiles.beats || tiles.address + bytes > std::uint64_t{1} << 32) {
      throw std::invalid_argument("the tiles do not suit the layer");
    }
    if (parameters->bytes.size() == bytes) copy.held = parameters->version;
    parameters->bytes.resize(bytes);
  }

  std::array<Cycle, kMostSlots> slot_free;
  slot_free.fill(start + 1);
  if (tiles.count == 0) now += schedule.groups * group_cycles;
  for (std::int64_t tile = 0; tile < tiles.count; ++tile) {
    Cycle& free = slot_free[tile % schedule.slots];
    std::uint8_t* target = parameters ? &parameters->bytes[tile * tile_bytes] : nullptr;
    const std::int64_t beats = tile + 1 == tiles.count ? tiles.last_beats : tiles.beats;
    co_await read(tiles.address + tile * tile_bytes, beats, target, free, &copy);
    now = std::max(now, last_beat()) +
          std::min(tiles.groups, schedule.groups - tile * tiles.groups) * group_cycles;
    free = now + schedule.release_delay + 1;
  }
  if (parameters) {
    parameters->version = copy.current;
    if (!copy.unchanged) parameters->refresh();
  }

  counters_.busy_cycles += schedule.groups * group_cycles;
  counters_.parameter_stalls += now - start - schedule.groups * group_cycles;
  counters_.pipeline_stalls += 1 + schedule.drain;
  now += schedule.drain;
}

}  // namespace hydrate
