#include "model/power/part_terms.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/base/numbers.hpp"
#include "model/power/ram_mapping.hpp"

namespace hydrate {
namespace {

// A part's parameters as real numbers.
class Sizes {
 public:
  explicit Sizes(const Part& of) : part(of) {}
  double operator[](const std::string& name) const { return static_cast<double>(part[name]); }
  double above(const std::string& name, int least) const { return part[name] > least ? 1 : 0; }
  double is(const std::string& name, auto kind) const { return part[name] == static_cast<int>(kind) ? 1 : 0; }
  double is_fp32() const { return is("LANE_TYPE", LaneType::kFp32); }

  const Part& part;
};

double index_bits(double entries) { return std::ceil(std::log2(std::max(entries, 1.0))); }

// A LUT chooses one of four.
double choosers(double inputs) { return std::ceil((inputs - 1) / 3); }

double doublings_above(double size, double knee) { return std::max(0.0, std::log2(size / knee)); }

PartTerms fixed(const Sizes& /*size*/) { return {1}; }

PartTerms ram(const Sizes& size) {
  const RamMapping mapping = map_ram(size.part);
  const auto depth = static_cast<double>(mapping.depth);
  return {static_cast<double>(mapping.luts), mapping.luts > 0 ? size["WIDTH"] : 0,
          size["WIDTH"] * choosers(depth), depth > 1 ? depth * size["WIDTH"] / size["LANE_BITS"] : 0,
          size["ULTRA"]};
}

PartTerms stream_ram(const Sizes& size) {
  const double row = size["ROW_BYTES"];
  const double rows_per_word = std::max(1.0, size["BUS_BYTES"] / row);
  const double banks = std::max(row, size["BUS_BYTES"]) / std::clamp(row, 8.0, size["BUS_BYTES"]);
  return {1,
          row,
          row * choosers(rows_per_word),
          row * (rows_per_word - 1),
          banks,
          index_bits(size["ROWS"] / rows_per_word)};
}

PartTerms output_buffer(const Sizes& size) {
  const double item = size["ITEM_BYTES"];
  return {1, size["BUS_BYTES"], item, item * index_bits(item),
          index_bits(size["ITEMS"] * item / size["BUS_BYTES"])};
}

PartTerms activation_buffers(const Sizes& size) {
  const double banks = size["RING_BYTES"] / 8;
  const double word = size["WORD_BYTES"];
  const double row_bits = banks * index_bits(size["BUFFER_BYTES"] / size["RING_BYTES"]);
  return {1,
          banks,
          row_bits,
          word,
          word * std::log2(word / size["ELEMENT_BYTES"]),
          (size["RUNS"] - 1) * row_bits,
          size["RUNS"] - 1};
}

// Each level of the rotator keeps the run, and what the shorter shifts can still reach.
PartTerms buffer_port(const Sizes& size) {
  const double bytes = size["BYTES"];
  const double element = size["ELEMENT_BYTES"];
  const double fold = std::min(2 * bytes, size["RING_BYTES"]);
  const int levels = static_cast<int>(std::log2(fold / element));
  double rotated = 0;
  for (int level = 0; level < levels; ++level)
    rotated += std::min(fold, bytes + element * ((1 << level) - 1));
  return {1, bytes, fold, size["RING_BYTES"], rotated};
}

PartTerms nnpe(const Sizes& size) {
  const double outputs = std::max(size["UNITS"], size["POOL_LANES"]);
  return {1,
          size["UNITS"],
          size["POOL_LANES"],
          size["BUS_BYTES"],
          size.is_fp32() * outputs,
          size.is_fp32() * std::log2(size["LANES"]),
          std::log2(size["LANES"]) / std::log2(size["TREE_FAN_IN"]),
          size["PACKED_ROWS"] - 1,
          size.above("HELD_PIXELS", 1)};
}

PartTerms lstm(const Sizes& size) {
  return {1, size["LANES"] * (1 + 3 * size.is_fp32()), size.is_fp32() * std::log2(size["LANES"]),
          size["PROJECTS"] * size["BUS_BYTES"]};
}

PartTerms parameter_buffer(const Sizes& size) {
  return {1, index_bits(size["SLOTS"]), size.above("SLOTS", 0), size.above("RESIDENT_ROWS", 0),
          size["BUS_BYTES"]};
}

PartTerms nnpe_padding(const Sizes& size) {
  return {1, size["LANES"], size["LANES"] * size["ELEMENT_BITS"], size["RUNS"] - 1,
          (size["RUNS"] - 1) * size["LANES"]};
}

PartTerms hd(const Sizes& size) {
  const double query = std::max({32.0, size["ENCODER_BITS"], size["DECODER_BITS"]});
  const double slice = std::max(8.0, size["ENCODER_BITS"]);
  return {1, slice * (1 - size["SHARED_ENCODER"]), query - 32, query - size["DECODER_BITS"], query / slice};
}

PartTerms hd_encoder(const Sizes& size) {
  return {1, size["BITS"], size["BITS"] * index_bits(size["MAX_FEATURES"] + 1), size.is_fp32(),
          size["BITS"] < 8 ? 1. : 0.};
}

PartTerms axi_interconnect(const Sizes& size) {
  return {1, size["MASTERS"], size["BUS_BYTES"], size["BUS_BYTES"] * size["MASTERS"]};
}

PartTerms vector_units(const Sizes& size) {
  const double levels = std::log2(size["LANES"]);
  return {1, levels / std::log2(size["FAN_IN"]), size.is_fp32() * levels};
}

PartTerms tree_adder(const Sizes& size) {
  const double adders = size["TERMS"] - 1;
  return {1, size["BITS"], adders, adders * size["BITS"], adders * size["CARRIES"]};
}

PartTerms stream_windows(const Sizes& size) {
  return {1, index_bits(size["IN_HEIGHT"] + size["KERNEL_HEIGHT"] + size["RING_ROWS"]),
          index_bits(size["IN_WIDTH"]), index_bits(size["KERNEL_HEIGHT"] * size["KERNEL_WIDTH"])};
}

PartTerms stream_matrix(const Sizes& size) {
  const bool recurs = size.is("ENDING", Ending::kCells) > 0;
  const double pixel = size["IN_BITS"] * (size["IN_CHANNELS"] + (recurs ? size["OUT_CHANNELS"] : 0));
  const double vector = std::min(pixel, size["IN_BITS"] * size["LANES"]);
  return {1,
          pixel,
          vector,
          size["OUT_BITS"] * (size["LAST"] > 0 ? size["UNITS"] : size["OUT_CHANNELS"]),
          size["TAP_SCALES"],
          index_bits(size["TAPS"] * pixel / vector * size["OUT_CHANNELS"] / size["UNITS"]),
          size.is("ENDING", Ending::kScaled) * size["UNITS"],
          size.is("ENDING", Ending::kCells),
          size.is_fp32() * vector};
}

// A fixed lane's DSP block is a term of its own, so that their number comes out whole.
PartTerms dot_unit(const Sizes& size) {
  const double lanes = size["LANES"], bits = size["IN_BITS"], wide = size.above("IN_BITS", 1);
  const double ternary = size.is("LANE_TYPE", LaneType::kTernary),
               signs = size.is("LANE_TYPE", LaneType::kBinary) + ternary;
  const double booth = size.is("LANE_TYPE", LaneType::kBooth), fixed = size.is("LANE_TYPE", LaneType::kFixed);
  return {size["SUM_BITS"],
          signs * lanes * (1 - wide),
          signs * lanes * wide,
          signs * lanes * wide * bits,
          ternary * lanes * bits,
          size["SCALES"] * size["SUM_BITS"],
          booth * (lanes - 1) * (bits + 9),
          fixed * lanes,
          fixed * (lanes - 1) * std::min(2 * bits, size["SUM_BITS"])};
}

PartTerms thresholds(const Sizes& size) {
  const double count = std::exp2(size["OUT_BITS"]) - 1;
  return {size["OUT_BITS"], count, count * size["SUM_BITS"]};
}

const std::map<std::string, PartTerms (*)(const Sizes&)>& stream_rules() {
  // clang-format off
  static const std::map<std::string, PartTerms (*)(const Sizes&)> all{
      {"stream_windows", stream_windows}, {"stream_matrix", stream_matrix}, {"dot_unit", dot_unit}, {"thresholds", thresholds},
      {"hydrate_stream",   [](const Sizes& size) { return PartTerms{1, size["BUS_BYTES"], size["STAGES"]}; }},
      {"stream_source",    [](const Sizes& size) { return PartTerms{1, index_bits(size["HEIGHT"] * size["WIDTH"])}; }},
      {"stream_pool",      [](const Sizes& size) { return PartTerms{1, size["CHANNELS"], size["CHANNELS"] * size["BITS"]}; }},
      {"booth_multiplier", [](const Sizes& size) { return PartTerms{1, size["X_BITS"]}; }},
      {"fixed_cell",       [](const Sizes& size) { return PartTerms{1, size["VALUE_BITS"], size["GROUPS"]}; }},
  };
  // clang-format on
  return all;
}

const std::map<std::string, PartTerms (*)(const Sizes&)>& rules() {
  // clang-format off
  static const std::map<std::string, PartTerms (*)(const Sizes&)> all{
      {"ram", ram}, {"stream_ram", stream_ram}, {"output_buffer", output_buffer},
      {"activation_buffers", activation_buffers}, {"buffer_port", buffer_port}, {"nnpe", nnpe}, {"lstm", lstm},
      {"hd", hd}, {"hd_votes", fixed}, {"hd_encoder", hd_encoder}, {"axi_interconnect", axi_interconnect},
      {"vector_units", vector_units}, {"tree_adder", tree_adder}, {"parameter_buffer", parameter_buffer},
      {"nnpe_padding", nnpe_padding}, {"offset_lanes", fixed}, {"lstm_projections", fixed}, {"nnpe_rules", fixed},
      {"post", fixed}, {"clock_gate", fixed}, {"output_stage", fixed}, {"integer_unit", fixed}, {"float_unit", fixed},
      {"shift_lanes", fixed}, {"float_multiplier", fixed}, {"float_adder", fixed}, {"float_accumulator", fixed},
      {"sparse_weights", fixed}, {"sum_source", fixed}, {"activation_table", fixed},
      {"carried_sums",     [](const Sizes& size) { return PartTerms{1, index_bits(size["ROWS"])}; }},
      {"hydrate",          [](const Sizes& size) { return PartTerms{1, size["LSTM_LAYERS"]}; }},
      {"engine_shell",     [](const Sizes& size) { return PartTerms{1, size["BUS_BYTES"]}; }},
      {"pre",              [](const Sizes& size) { return PartTerms{1, size.is_fp32()}; }},
      {"lstm_cell",        [](const Sizes& size) { return PartTerms{1, index_bits(size["MAX_HIDDEN"])}; }},
      {"hd_decoder",       [](const Sizes& size) { return PartTerms{1, size["BITS"]}; }},
      {"int8_multiplier",  [](const Sizes& size) { return PartTerms{2 - size["WEIGHTS"], size["WEIGHTS"] - 1}; }},
      {"partial_sums",     [](const Sizes& size) { return PartTerms{1, size["UNITS"]}; }},
      {"accumulator",      [](const Sizes& size) { return PartTerms{1, size["BITS"]}; }},
  };
  // clang-format on
  return all;
}

}  // namespace

bool is_stream_part(const std::string& module) { return stream_rules().contains(module); }

PartTerms size_terms(const Part& part) {
  return (is_stream_part(part.module) ? stream_rules() : rules()).at(part.module)(Sizes(part));
}

PartTerms path_terms(const Part& part) {
  const Sizes size(part);
  if (part.module == "hydrate" || part.module == "fixed_cell") return {1};
  if (part.module == "hydrate_stream") return {1, size.is_fp32()};
  if (part.module == "stream_windows") return {1, size.above("KERNEL_HEIGHT", 1)};
  // The decoder counts its bits in at most 16 groups, which grow only beyond 512 bits.
  if (part.module == "hd_decoder") return {1, doublings_above(size["BITS"], 512)};
  if (part.module == "pre" || part.module == "hd" || part.module == "post")
    return {1, doublings_above(size["BUS_BYTES"], 64)};
  if (part.module != "nnpe" && part.module != "lstm") return {};
  return {1, doublings_above(size["BUS_BYTES"], 64), size.is_fp32()};
}

std::vector<std::string> part_modules() {
  std::vector<std::string> modules;
  for (const auto& [module, rule] : rules()) modules.push_back(module);
  for (const auto& [module, rule] : stream_rules()) modules.push_back(module);
  return modules;
}

}  // namespace hydrate
