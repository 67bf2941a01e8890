// What events and idle silicon cost on one FPGA part or ASIC process. docs/power.md has the method.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/power/cost_model.hpp"

namespace hydrate {

struct Coefficient {
  double value = 0;   // in the unit that its key ends with
  double spread = 1;  // the truth may be this many times lower or higher
  // Begins with a mark: "P: ", "S: ", "D: ", "fitted: " or "assumed: ". FILE:LINE for a bare number.
  std::string source;
};

using Coefficients = std::map<std::string, Coefficient>;

struct Technology {
  std::string name;
  Coefficients coefficients;
  CostModel cost;

  // How fitted coefficients were made, and from which RTL.
  struct Fit {
    std::string command;
    std::string rtl_digest;
  };
  Fit parts_fit;
  Fit energy_fit;
  Fit stream_fit;  // of both, for the modules that only streams have; a technology may lack it

  struct Device {
    std::string part;  // as Vivado names it
    int luts = 0;
    int flip_flops = 0;
    int dsps = 0;
    int block_rams = 0;
    int ultra_rams = 0;
  };
  std::optional<Device> device;  // of an FPGA

  bool is_fpga() const { return cost.is_fpga; }
  const Coefficient& at(const std::string& key) const;
  double value(const std::string& key) const { return at(key).value; }
};

// Reads a shipped technology or a file, and refuses a coefficient that is missing or implausible.
Technology open_technology(const std::string& name_or_file);

// For the fitters, which extend a file that still lacks what they are about to write.
Technology open_partial_technology(const std::string& name_or_file);

}  // namespace hydrate
