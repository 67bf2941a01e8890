#include "model/power/fitting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace hydrate {
namespace {

double dram_peak_gb_s(const Design& design) {
  return design.dram.transfer_rate_mts * design.dram.width_bits / 8e3;
}

double bus_gb_s(const Design& design) { return design.clock_mhz * design.bus_bytes() / 1e3; }

std::string block_ram_advice(const Design& design, const Resources& resources, const Technology& technology) {
  if (!design.lstm.resident_rows.empty() && !design.lstm.ultra_weights)
    return "lstm.resident_rows = [] streams the LSTM's weights";
  const bool has_spare_ultra = resources.total.cost.ultra_rams < technology.device->ultra_rams / 2.0;
  return has_spare_ultra && design.nnpe.ultra_buffers < 3
             ? "raise nnpe.ultra_buffers, or lower nnpe.buffer_kib"
             : "lower nnpe.buffer_kib, nnpe.units or nnpe.lanes";
}

std::string ultra_ram_advice(const Design& design, const Technology::Device& device) {
  const std::string for_lstm = "set lstm.ultra_weights = false";
  if (design.nnpe.ultra_buffers == 0)
    return for_lstm + (device.ultra_rams == 0 ? "" : ", or lower lstm.resident_rows");
  std::string advice = device.ultra_rams == 0 ? "set nnpe.ultra_buffers = 0"
                                              : "lower nnpe.ultra_buffers, nnpe.buffer_kib or nnpe.lanes";
  if (design.lstm.ultra_weights) advice += (device.ultra_rams == 0 ? ", and " : ", or ") + for_lstm;
  return advice;
}

}  // namespace

double memory_gb_s(const Design& design) {
  return std::min(bus_gb_s(design), dram_peak_gb_s(design) * design.dram.efficiency);
}

std::vector<Shortage> size_shortages(const Design& design, const Resources& resources,
                                     const Technology& technology) {
  std::vector<Shortage> found;
  if (!technology.device) return found;
  const Technology::Device& device = *technology.device;
  const auto compare = [&](const char* what, const char* name, double Cost::*member, int has,
                           const char* ceiling_key, const std::string& advice) {
    const double ceiling = technology.value(ceiling_key);
    const double needed = resources.total.cost.*member;
    if (needed <= has * ceiling) return;
    const BlockSize& largest = *std::ranges::max_element(
        resources.engines, {}, [&](const BlockSize& engine) { return engine.cost.*member; });
    const std::string limit = has == 0 ? "has none"
                                       : fmt::format("offers {:.0f} ({:.0f}% of {})",
                                                     std::floor(has * ceiling), 100 * ceiling, has);
    found.push_back({what, needed, has * ceiling,
                     fmt::format("It needs {:.0f} {}, {:.0f} of them in {}, and the part {}: {}.", needed,
                                 name, largest.cost.*member, largest.name, limit, advice)});
  };
  const bool streams = design.stream.enabled;
  const std::string fewer_lanes = !streams                      ? "lower nnpe.units, nnpe.lanes or lstm.lanes"
                                  : design.stream.units.empty() ? "lower stream.target_fps"
                                                                : "lower stream.units or stream.lanes";
  const bool can_share =
      design.lane.type == LaneType::kInt8 && design.lane.units_per_multiplier == 1 && !streams;
  compare("dsps", "DSPs", &Cost::dsps, device.dsps, "ceiling.blocks",
          can_share ? "set lane.units_per_multiplier = 2, or " + fewer_lanes : fewer_lanes);
  compare("luts", "LUTs", &Cost::luts, device.luts, "ceiling.logic", fewer_lanes);
  compare("flip_flops", "flip-flops", &Cost::flip_flops, device.flip_flops, "ceiling.logic", fewer_lanes);
  compare("block_rams", "block RAMs", &Cost::block_rams, device.block_rams, "ceiling.blocks",
          streams ? "lower stream.batch, or take a smaller network or fewer bits"
                  : block_ram_advice(design, resources, technology));
  compare("ultra_rams", "UltraRAMs", &Cost::ultra_rams, device.ultra_rams, "ceiling.blocks",
          ultra_ram_advice(design, device));
  return found;
}

std::vector<Shortage> shortages(const Design& design, const Resources& resources,
                                const Technology& technology, double dram_bytes_per_frame) {
  std::vector<Shortage> found = size_shortages(design, resources, technology);
  if (const double highest = resources.highest_clock_mhz; design.clock_mhz > highest) {
    found.push_back({"clock_mhz", design.clock_mhz, highest,
                     fmt::format("It asks for {} MHz, and {} allows {:.0f}: lower clock_mhz, or set it to 0.",
                                 design.clock_mhz, resources.slowest, std::floor(highest))});
  }
  if (const double peak = dram_peak_gb_s(design); technology.is_fpga()) {
    if (const double offered = technology.value("device.dram_gb_s"); peak > offered * (1 + 1e-9)) {
      found.push_back({"dram_gb_s", peak, offered,
                       fmt::format("Its DRAM peaks at {:.3g} GB/s, and the part's interface at {:.3g}: lower "
                                   "dram.transfer_rate_mts or dram.width_bits.",
                                   peak, offered)});
    }
  }
  if (const double demand = dram_bytes_per_frame * design.camera.fps / 1e9; demand > memory_gb_s(design)) {
    const bool bus_is_slower = memory_gb_s(design) == bus_gb_s(design);
    found.push_back(
        {"frames_gb_s", demand, memory_gb_s(design),
         fmt::format(
             "At {} fps it moves {:.3g} GB/s, and its {} can move {:.3g}: lower camera.fps, raise {}, or "
             "keep weights on chip with lstm.resident_rows.",
             design.camera.fps, demand, bus_is_slower ? "bus" : "DRAM", memory_gb_s(design),
             bus_is_slower ? "bus.width_bits" : "dram.width_bits")});
  }
  return found;
}

}  // namespace hydrate
