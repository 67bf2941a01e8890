#include "model/power/technology.hpp"

#include <algorithm>

#include "model/design/keys.hpp"

namespace hydrate {
namespace {

std::vector<Key> coefficient_keys(Technology& technology) {
  auto& [name, spread, logic, memory, transfer, idle, device] = technology;
  // Wide enough for any process, yet they catch joules written for picojoules.
  constexpr Range kEnergy{1e-6, 1e5};
  constexpr Range kPower{.least = 1e-6, .most = 100, .or_zero = true};
  constexpr Range kLeakage{.least = 1e-6, .most = 1e5, .or_zero = true};
  return {
      {"name", &name, {}, "what results call the technology"},
      {"spread", &spread, {1, 100}, "the factor by which switching energy may be off"},
      {"logic.shift_add_pj", &logic.shift_add_pj, kEnergy, "a shift lane's step"},
      {"logic.fp32_mac_pj", &logic.fp32_mac_pj, kEnergy, "an fp32 lane's step"},
      {"logic.multiply_pj", &logic.multiply_pj, kEnergy, "a 16 x 16-bit product"},
      {"logic.fp32_multiply_pj", &logic.fp32_multiply_pj, kEnergy, "an fp32 product"},
      {"logic.byte_op_pj", &logic.byte_op_pj, kEnergy, "adding or comparing a byte"},
      {"logic.bit_op_pj", &logic.bit_op_pj, kEnergy, "XORing and counting a bit"},
      {"logic.flip_flop_clock_pj", &logic.flip_flop_clock_pj, kEnergy, "clocking a flip-flop once"},
      {"memory.access_8kib_pj", &memory.access_8kib_pj, kEnergy, "64 bits of an 8 KiB memory"},
      {"memory.access_32kib_pj", &memory.access_32kib_pj, kEnergy, "64 bits of a 32 KiB memory"},
      {"memory.access_1mib_pj", &memory.access_1mib_pj, kEnergy, "64 bits of a 1 MiB memory"},
      {"transfer.bus_byte_pj", &transfer.bus_byte_pj, kEnergy, "a byte across the bus"},
      {"transfer.dram_byte_pj", &transfer.dram_byte_pj, kEnergy, "a byte to or from DRAM"},
      {"idle.device_w", &idle.device_w, kPower, "static power, whatever the design"},
      {"idle.lut_nw", &idle.lut_nw, kLeakage, "leakage of a LUT's worth of logic"},
      {"idle.memory_mib_mw", &idle.memory_mib_mw, kLeakage, "leakage of a MiB of memory"},
      {"idle.processor_w", &idle.processor_w, kPower, "the processor system"},
  };
}

std::vector<Key> device_keys(Technology::Device& device) {
  constexpr Range kCount{0, 1e8};
  return {
      {"device.luts", &device.luts, kCount, "look-up tables"},
      {"device.flip_flops", &device.flip_flops, kCount, "flip-flops"},
      {"device.dsps", &device.dsps, kCount, "DSP blocks"},
      {"device.block_rams", &device.block_rams, kCount, "RAM blocks of 36 Kib"},
      {"device.ultra_rams", &device.ultra_rams, kCount, "RAM blocks of 288 Kib"},
  };
}

}  // namespace

Technology open_technology(const std::string& name_or_file) {
  const auto settings = read_settings("technologies", name_or_file);
  Technology technology;
  auto keys = coefficient_keys(technology);
  if (std::any_of(settings.begin(), settings.end(), [](auto& s) { return s.key.starts_with("device."); })) {
    const auto more = device_keys(technology.device.emplace(Technology::Device{}));
    keys.insert(keys.end(), more.begin(), more.end());
  }
  apply_settings(keys, settings);
  return technology;
}

}  // namespace hydrate
