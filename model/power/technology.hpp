// What events and idle silicon cost on one FPGA part or ASIC process. docs/power.md has the method.
#pragma once

#include <optional>
#include <string>

namespace hydrate {

struct Technology {
  std::string name;
  double spread = 1;  // switching energy may be this many times lower or higher

  struct Logic {
    double shift_add_pj = 0;
    double fp32_mac_pj = 0;
    double multiply_pj = 0;  // 16 x 16 bits
    double fp32_multiply_pj = 0;
    double byte_op_pj = 0;
    double bit_op_pj = 0;
    double flip_flop_clock_pj = 0;
  } logic;

  // One access of 64 bits, by the memory's size.
  struct Memory {
    double access_8kib_pj = 0;
    double access_32kib_pj = 0;
    double access_1mib_pj = 0;
  } memory;

  struct Transfer {
    double bus_byte_pj = 0;
    double dram_byte_pj = 0;
  } transfer;

  struct Idle {
    double device_w = 0;
    double lut_nw = 0;  // on an ASIC, for as much logic as a LUT holds
    double memory_mib_mw = 0;
    double processor_w = 0;
  } idle;

  struct Device {
    int luts = 0;
    int flip_flops = 0;
    int dsps = 0;
    int block_rams = 0;
    int ultra_rams = 0;
  };
  std::optional<Device> device;  // of an FPGA
};

// Reads a shipped technology or a file.
Technology open_technology(const std::string& name_or_file);

}  // namespace hydrate
