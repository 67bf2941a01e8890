#include "model/power/part_list.hpp"

#include <algorithm>

#include "model/power/lane_parts.hpp"

namespace hydrate {

void PartList::add(const char* module, Parameters parameters, std::int64_t count, bool in_lanes) {
  parts.push_back({{module, std::move(parameters)}, engine_, count, in_lanes});
}

void PartList::add_ram(RamUse ram) {
  if (ram.count == 0) return;
  ram.engine = engine_;
  ram.words = std::max<std::int64_t>(2, ram.words);
  if (ram.lane_bits == 0) ram.lane_bits = ram.width_bits;
  if (ram.used_bits == 0) ram.used_bits = ram.width_bits;
  parts.push_back({part_of(ram), engine_, ram.count});
  rams.push_back(std::move(ram));
}

void PartList::add_stream_ram(const std::string& name, Holds holds, std::int64_t row_bytes, std::int64_t rows,
                              bool ultra) {
  add("stream_ram", {{"BUS_BYTES", bus_}, {"ROW_BYTES", row_bytes}, {"ROWS", rows}, {"ULTRA", ultra}});
  const std::int64_t bank_bytes = std::clamp<std::int64_t>(row_bytes, 8, bus_);
  add_ram({.name = name,
           .holds = holds,
           .count = std::max(row_bytes, bus_) / bank_bytes,
           .width_bits = 8 * bank_bytes,
           .words = ceil_div(rows, ceil_div(bus_, row_bytes)),
           .used_bits = 8 * std::min(row_bytes, bank_bytes),
           .ultra = ultra});
}

void PartList::add_output_buffer(std::int64_t item_bytes, std::int64_t items) {
  add("output_buffer", {{"BUS_BYTES", bus_}, {"ITEM_BYTES", item_bytes}, {"ITEMS", items}});
  add_ram({.name = "outputs", .width_bits = 8 * bus_, .words = ceil_div(items * item_bytes, bus_)});
}

void PartList::add_vector_units(int units, int lanes, int units_per_multiplier) {
  for (PartUse use : lane_parts(design_, units, lanes, units_per_multiplier)) {
    use.engine = engine_;
    parts.push_back(std::move(use));
  }
}

}  // namespace hydrate
