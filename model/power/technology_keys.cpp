#include "model/power/technology_keys.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "model/base/error.hpp"
#include "model/power/stream_events.hpp"

namespace hydrate {
namespace {

constexpr double kMostChange = 100;  // well short of the 1000 between two units
constexpr double kMostApart = 20;    // from its nearest neighbour

constexpr Range or_zero(double least, double most) { return {.least = least, .most = most, .or_zero = true}; }

// clang-format off
std::vector<CoefficientKey> shared_keys() {
  return {
      {"clock.margin", {0, 3}, "what a clock period adds to the slowest path, as a share of it"},
      {"scale.energy", {0.01, 100}, "a factor on on-chip switching energy, as for another voltage"},
      {"scale.lanes", {0.1, 10}, "a factor on the lanes' energy; its spread sets lane types apart"},
      {"scale.path", {0.01, 100}, "a factor on the fitted paths"},
      {"transfer.dram_byte_pj", or_zero(2, 2000), "a byte to or from DRAM"},
      {"idle.device_w", or_zero(0.005, 50), "static power, whatever the design"},
      {"idle.processor_w", or_zero(0.005, 50), "the processor system"},
  };
}

std::vector<CoefficientKey> fpga_keys() {
  return {
      {"fabric.lut_pj", {0.003, 3}, "a LUT's cycle with its routing, at Vivado's default activity"},
      {"fabric.dsp_pj", {0.1, 100}, "a DSP block's cycle, likewise"},
      {"fabric.block_ram_pj", {0.2, 200}, "a block RAM's cycle, likewise"},
      {"fabric.ultra_ram_pj", {0.4, 400}, "an UltraRAM's cycle, likewise"},
      {"fabric.ram_enable_rate", {0.01, 1}, "the share of those cycles in which a RAM is enabled"},
      {"clock.flip_flop_pj", or_zero(0.0006, 0.6), "clocking a flip-flop once"},
      {"clock.block_pj", or_zero(0.005, 5), "clocking a RAM or DSP block once"},
      {"transfer.bus_byte_pj", or_zero(0.07, 70), "a byte across the bus"},
      {"ceiling.logic", {0.01, 1}, "the share of LUTs and flip-flops that a design may take"},
      {"ceiling.blocks", {0.01, 1}, "the share of RAM and DSP blocks that a design may take"},
      {"device.luts", {1e3, 2e7}, "look-up tables"},
      {"device.flip_flops", {2e3, 4e7}, "flip-flops"},
      {"device.dsps", {0, 1e5}, "DSP blocks"},
      {"device.block_rams", {0, 1e5}, "RAM blocks of 36 Kib"},
      {"device.ultra_rams", {0, 1e4}, "RAM blocks of 288 Kib"},
      {"device.dram_gb_s", {0.1, 5000}, "the peak rate of the DRAM interface"},
  };
}

std::vector<CoefficientKey> asic_keys() {
  return {
      {"scale.area", {0.001, 1000}, "a factor on the fitted area"},
      {"scale.leakage", {0, 1e6}, "a factor on the fitted leakage"},
      {"clock.flip_flop_pj", or_zero(2e-5, 2), "clocking a flip-flop once"},
      {"transfer.bus_byte_pj", or_zero(0.15, 700), "a byte across the bus"},
      {"sram.read_8kib_pj", {0.2, 2000}, "64 bits of an 8 KiB macro"},
      {"sram.read_32kib_pj", {0.4, 4000}, "64 bits of a 32 KiB macro"},
      {"sram.read_1mib_pj", {1.3, 13000}, "64 bits of a 1 MiB macro"},
      {"sram.read_8kib_ns", {0.02, 50}, "the access time of an 8 KiB macro"},
      {"sram.read_1mib_ns", {0.05, 200}, "the access time of a 1 MiB macro"},
      {"sram.bit_um2", {0.015, 40}, "a bit's area, with its share of the decoders"},
      {"sram.edge_rows", {0, 1000}, "a macro's sense amplifiers and drivers, as rows of bits"},
      {"sram.leakage_mib_mw", or_zero(0.05, 900), "leakage of a MiB"},
      {"estimate.cim_mac_pj", {0.002, 15}, "an 8 x 8-bit product and sum in a compute-in-memory macro"},
      {"estimate.cim_area", {1, 100}, "such a macro's area over a plain SRAM's"},
      {"estimate.cam_bit_pj", {3e-5, 0.3}, "searching a bit of an associative memory"},
      {"estimate.cam_area", {1, 100}, "such a memory's area over a plain SRAM's"},
  };
}
// clang-format on

// The unit that a key ends with, or nothing for a count or a factor.
const char* unit_of(const std::string& key) {
  for (const auto& [ending, unit] : {std::pair{"_pj", "pJ"},
                                     {"_ns", "ns"},
                                     {"_um2", "um2"},
                                     {"_mw", "mW"},
                                     {"_w", "W"},
                                     {"_gb_s", "GB/s"}}) {
    if (key.ends_with(ending)) return unit;
  }
  return nullptr;
}

[[noreturn]] void refuse_unit(const Setting& setting, const std::string& beside, double least, double most) {
  refuse("{}: {} = {} is implausible beside {}: is it in {}? From {:.3g} to {:.3g} would be plausible",
         setting.place, setting.key, setting.shown, beside, unit_of(setting.key), least, most);
}

}  // namespace

std::vector<CoefficientKey> coefficient_keys(bool is_fpga) {
  auto keys = shared_keys();
  for (auto& key : is_fpga ? fpga_keys() : asic_keys()) keys.push_back(std::move(key));
  for (const auto& list : {logic_coefficients(), stream_coefficients()}) {
    for (const auto& [key, meaning] : list) keys.push_back({key, or_zero(1e-9, 1e5), meaning});
  }
  return keys;
}

void check_against_replaced(const Setting& setting, const Coefficient& replaced) {
  const double value = std::get<double>(setting.value);
  if (!unit_of(setting.key) || value == 0 || replaced.value == 0) return;
  const double least = replaced.value / kMostChange, most = replaced.value * kMostChange;
  if (value >= least && value <= most) return;
  refuse_unit(setting, fmt::format("the {:.3g} that it replaces", replaced.value), least, most);
}

void check_against_replaced(const Setting& setting, const std::vector<double>& replaced) {
  const auto& list = std::get<std::vector<double>>(setting.value);
  const double sum = std::reduce(list.begin(), list.end()),
               old = std::reduce(replaced.begin(), replaced.end());
  if (sum == 0 || old == 0 || (sum >= old / kMostChange && sum <= old * kMostChange)) return;
  refuse(
      "{}: {} sums to {:.3g}, and the list that it replaces to {:.3g}: is it in the key's unit? From {:.3g} "
      "to {:.3g} would be plausible",
      setting.place, setting.key, sum, old, old / kMostChange, old * kMostChange);
}

// A lane type's neighbours are its own. A fit may leave a coefficient all but zero, or far above the others.
void check_against_neighbours(const Setting& setting, const Coefficients& coefficients) {
  const Coefficient& own = coefficients.at(setting.key);
  if (!setting.key.starts_with("logic.") || own.value == 0) return;
  const auto table_of = [](const std::string& key) { return key.substr(0, key.rfind('.')); };
  const std::string table = is_fitted(own) ? "logic" : table_of(setting.key);
  double least = std::numeric_limits<double>::infinity(), most = 0;
  for (const auto& [key, other] : coefficients) {
    const bool is_near = is_fitted(own) ? key.starts_with("logic.") : table_of(key) == table;
    // A whole unit's step is no measure for what one lane spends.
    const bool is_per_unit = !is_fitted(own) && key.ends_with(".unit_step_pj");
    if (!is_near || is_per_unit || key == setting.key || other.value == 0) continue;
    least = std::min(least, is_fitted(own) ? 0 : other.value / kMostApart);
    most = std::max(most, other.value * (is_fitted(own) ? kMostChange : kMostApart));
  }
  if (most > 0 && (own.value < least || own.value > most))
    refuse_unit(setting, "the other energies of " + table, least, most);
}

}  // namespace hydrate
