#include <map>

#include "app/report/point_cloud.hpp"

namespace hydrate {

std::string figure_title(const std::string& name) {
  static const std::map<std::string, const char*> kTitles{{"latency_ms", "Latency (ms)"},
                                                          {"worst_latency_ms", "Worst latency (ms)"},
                                                          {"max_fps", "Highest frame rate (fps)"},
                                                          {"fps", "Frame rate (fps)"},
                                                          {"accelerator_power_w", "Accelerator power (W)"},
                                                          {"dynamic_power_w", "Dynamic power (W)"},
                                                          {"idle_power_w", "Idle power (W)"},
                                                          {"system_power_w", "System power (W)"},
                                                          {"power_latency_mj", "Power x latency (mJ)"},
                                                          {"energy_per_frame_mj", "Energy a frame (mJ)"},
                                                          {"dram_bytes", "DRAM traffic a frame (bytes)"},
                                                          {"memory_load", "Memory load (share of 1)"},
                                                          {"memory_bytes", "On-chip memory (bytes)"},
                                                          {"clock_mhz", "Clock (MHz)"},
                                                          {"highest_clock_mhz", "Highest clock (MHz)"},
                                                          {"area_mm2", "Area (mm²)"},
                                                          {"logic_area_mm2", "Logic area (mm²)"},
                                                          {"sram_area_mm2", "SRAM area (mm²)"},
                                                          {"power_w.dram", "DRAM power (W)"},
                                                          {"power_w.processor", "Processor power (W)"},
                                                          {"accuracy", "Accuracy (share of 1)"},
                                                          {"luts", "LUTs"},
                                                          {"flip_flops", "Flip-flops"},
                                                          {"block_rams", "Block RAMs"},
                                                          {"ultra_rams", "UltraRAMs"},
                                                          {"dsps", "DSPs"}};
  const auto found = kTitles.find(name);
  return found == kTitles.end() ? name : found->second;  // a name ends with its unit
}

}  // namespace hydrate
