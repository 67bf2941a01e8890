#include "model/power/energy.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/base/numbers.hpp"
#include "model/compiler/slices.hpp"
#include "model/power/logic_events.hpp"
#include "model/power/sram.hpp"
#include "model/power/stream_events.hpp"

namespace hydrate {
namespace {

// The widest port of half a block RAM, and of an UltraRAM.
constexpr int kHalfBlockBits = 36;
constexpr int kUltraRamBits = 72;

void add_scaled(std::vector<Term>& terms, const Term& rate, double times) {
  if (rate.count * times <= 0) return;
  terms.push_back(rate);
  terms.back().count *= times;
}

void add_scaled(std::vector<Term>& terms, const std::vector<Term>& rates, double times) {
  for (const Term& rate : rates) add_scaled(terms, rate, times);
}

}  // namespace

EnergyModel::EnergyModel(const Design& design, const Technology& technology)
    : design_(design), technology_(technology), resources_(estimate_resources(design, technology)) {
  for (const BlockSize& engine : resources_.engines)
    rates_.push_back({.clock = clock_rates(engine, Drain::kClock)});

  // The main memory's banks may be of two kinds, which share its accesses by their numbers.
  std::map<std::pair<int, RamUse::Holds>, std::vector<RamUse>> main_memories;
  for (const RamUse& ram : rams_of(design)) {
    if (design.stream.enabled) {
      add_scaled(stream_memories_, memory_rate(ram), ram.frame_accesses * ram.width_bits / 8);
      continue;
    }
    auto& kinds = main_memories[{ram.engine, ram.holds}];
    if (kinds.empty() || kinds.front().name == ram.name) kinds.push_back(ram);
  }
  for (const auto& [place, kinds] : main_memories) {
    MemoryRate& rate = rates_[place.first].memories[static_cast<int>(place.second)].emplace(MemoryRate{});
    rate.read_share = static_cast<double>(kinds.front().used_bits) / kinds.front().width_bits;
    const auto banks = static_cast<double>(kinds.front().count + (kinds.size() > 1 ? kinds.back().count : 0));
    for (const RamUse& kind : kinds) add_scaled(rate.byte, memory_rate(kind), kind.count / banks);
  }
}

Term EnergyModel::term(Drain drain, std::string what, const std::string& key, double count) const {
  const Coefficient& coefficient = technology_.at(key);
  Term term{drain, std::move(what), {key}, count, coefficient.value, coefficient.spread};
  const auto scale_by = [&](const char* scale_key) {
    const double scale = technology_.value(scale_key);
    term.each *= scale;
    if (scale != 1) term.keys.emplace_back(scale_key);
  };
  if (drain < Drain::kStatic) scale_by("scale.energy");
  if (drain == Drain::kLanes) scale_by("scale.lanes");
  return term;
}

Term EnergyModel::memory_rate(const RamUse& ram) const {
  if (!technology_.is_fpga()) {
    const Sram sram = sram_of(technology_, ram);
    Term rate = term(Drain::kMemory, "bytes of " + ram.name, sram.energy_key, 1);
    rate.each *= sram.byte_pj / technology_.value(sram.energy_key);
    return rate;
  }
  const Cost cost = technology_.cost.of(part_of(ram));
  const double accesses = 8.0 / static_cast<double>(ram.width_bits);
  if (cost.block_rams == 0 && cost.ultra_rams == 0)
    return term(Drain::kMemory, "LUT accesses in " + ram.name, "fabric.lut_pj", cost.luts * accesses);

  // A deep memory is taken to enable only the blocks that hold the word.
  Term rate =
      cost.ultra_rams > 0
          ? term(Drain::kMemory, "UltraRAM accesses in " + ram.name, "fabric.ultra_ram_pj",
                 std::min<double>(cost.ultra_rams, ceil_div(ram.width_bits, kUltraRamBits)) * accesses)
          : term(Drain::kMemory, "block RAM accesses in " + ram.name, "fabric.block_ram_pj",
                 std::min(cost.block_rams, ceil_div(ram.width_bits, kHalfBlockBits) / 2.0) * accesses);
  const Coefficient& enabled = technology_.at("fabric.ram_enable_rate");
  rate.keys.emplace_back("fabric.ram_enable_rate");
  rate.each /= enabled.value;
  rate.spread = std::exp(std::hypot(std::log(rate.spread), std::log(enabled.spread)));
  return rate;
}

std::vector<Term> EnergyModel::clock_rates(const BlockSize& block, Drain drain) const {
  const Cost& cost = block.cost;
  std::vector rates{term(drain, "flip-flop cycles", "clock.flip_flop_pj", cost.flip_flops)};
  if (technology_.is_fpga()) {
    rates.push_back(term(drain, "RAM and DSP block cycles", "clock.block_pj",
                         cost.block_rams + cost.ultra_rams + cost.dsps));
  }
  return rates;
}

// Adds the terms of the estimates, and leaves out the counts that they stand in for.
Activity EnergyModel::without_estimated(int engine, Activity activity, std::vector<Term>& terms) const {
  if (computes_in_memory(engine)) {
    add_scaled(terms,
               term(Drain::kLanes, "8 x 8-bit products in memory", "estimate.cim_mac_pj",
                    design_.weight_bits() / 8.0),
               activity.lane_ops);
    activity.table_read_bytes = 0;
  }
  if (design_.estimate.associative_memory && engine == design_.hd_engine()) {
    // The decoder reads one bit for each that it counts, and the encoder two, or more if it is serial.
    const std::int64_t reads = 2 * slice_bits(design_.hd) / design_.hd.encoder_bits;
    const std::int64_t searched =
        std::max<std::int64_t>(0, (reads * activity.bit_ops - 8 * activity.table_read_bytes) / (reads - 1));
    add_scaled(terms, term(Drain::kMemory, "bits searched", "estimate.cam_bit_pj", 1), searched);
    activity.bit_ops -= searched;
    activity.table_read_bytes -= searched / 8;
  }
  return activity;
}

std::vector<Term> EnergyModel::working(int engine, const Activity& counted,
                                       const std::optional<Operands>& operands, double real_weights) const {
  std::vector<Term> terms;
  const Activity activity = without_estimated(engine, counted, terms);
  for (const auto& [key, count, in_lanes] :
       design_.stream.enabled ? stream_events(design_, activity)
                              : logic_events(design_, engine, activity, operands, real_weights)) {
    if (computes_in_memory(engine) && (in_lanes || key == "logic.parameter_flip_pj")) continue;
    terms.push_back(term(in_lanes ? Drain::kLanes : Drain::kLogic, "events", key, count));
  }

  if (design_.stream.enabled) add_scaled(terms, stream_memories_, stream_frames(design_, activity));
  // Most of what an engine with tables reads from DRAM is weights.
  const auto& [memories, clock] = rates_[engine];
  const auto& [data, tables, sums] = memories;
  const std::int64_t bytes_in = activity.read_beats * design_.bus_bytes();
  const std::int64_t bytes_out = activity.write_beats * design_.bus_bytes();
  if (tables) add_scaled(terms, tables->byte, activity.table_read_bytes / tables->read_share + bytes_in);
  if (data) {
    add_scaled(terms, data->byte,
               activity.data_read_bytes / data->read_share + activity.data_write_bytes + bytes_out +
                   (tables ? 0 : bytes_in));
  }
  if (sums) add_scaled(terms, sums->byte, 2 * sizeof(std::int32_t) * partial_sums(design_, activity));
  add_scaled(terms, term(Drain::kBus, "bytes across the bus", "transfer.bus_byte_pj", 1),
             bytes_in + bytes_out);
  add_scaled(terms, clock, activity.busy_cycles + activity.stall_cycles());
  add_scaled(terms, term(Drain::kDram, "bytes of DRAM", "transfer.dram_byte_pj", 1), bytes_in + bytes_out);
  for (Term& each : terms) each.engine = engine;
  return terms;
}

std::vector<Term> EnergyModel::idling(double cycles) const {
  std::vector<Term> terms;
  add_scaled(terms, clock_rates(resources_.bus, Drain::kUngatedClock), cycles);
  const auto add = [&](Drain drain, const char* what, const char* key, double count, double mw_per_unit) {
    terms.push_back(term(drain, what, key, count));
    terms.back().each *= mw_per_unit;
  };
  add(Drain::kStatic, "device", "idle.device_w", 1, 1e3);
  if (!technology_.is_fpga()) {
    const BlockSize& total = resources_.total;
    terms.push_back({Drain::kStatic,
                     "leakage of all cells, fitted",
                     {"scale.leakage"},
                     1,
                     total.cost.leakage_nw / 1e6,
                     technology_.at("scale.leakage").spread});
    add(Drain::kStatic, "MiB of SRAM", "sram.leakage_mib_mw",
        static_cast<double>(total.memory_bytes) / (1 << 20), 1);
  }
  add(Drain::kProcessor, "processor system", "idle.processor_w", 1, 1e3);
  return terms;
}

}  // namespace hydrate
