// Gathers a design's parts, and knows the modules that both arrangements use.
#pragma once

#include "model/power/hardware.hpp"

namespace hydrate {

class PartList {
 public:
  explicit PartList(const Design& design) : design_(design), bus_(design.bus_bytes()) {}

  std::vector<PartUse> parts;
  std::vector<RamUse> rams;

 protected:
  using Holds = RamUse::Holds;
  using Parameters = decltype(Part::parameters);

  void add(const char* module, Parameters parameters, std::int64_t count = 1, bool in_lanes = false);
  void add_ram(RamUse ram);
  void add_stream_ram(const std::string& name, Holds holds, std::int64_t row_bytes, std::int64_t rows,
                      bool ultra = false);
  void add_output_buffer(std::int64_t item_bytes, std::int64_t items);
  void add_vector_units(int units, int lanes, int units_per_multiplier);

  const Design& design_;
  const std::int64_t bus_;
  int engine_ = kBusBlock;
};

// Of a folded stream.
PartList stream_parts(const Design& design);

}  // namespace hydrate
