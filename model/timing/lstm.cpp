#include <algorithm>
#include <cstring>
#include <utility>

#include "model/kernels/elements.hpp"
#include "model/timing/blocks.hpp"

namespace hydrate {
namespace {

// Cycles after the sequencer's step.
constexpr int kAtLanes = 4;  // address, two to read, input or hidden state
constexpr int kOutputStage = 5;
constexpr int kCell = 8;
constexpr int kProjection = 1;  // in place of those two
constexpr int kPack = 1;

constexpr int kSumBytes = sizeof(std::int32_t);

}  // namespace

Lstm::Lstm(const EngineSetup& setup)
    : SaccEngine(setup),
      layer_(setup.number - Design::lstm_engine(0)),
      lanes_(design_.lstm.lanes.at(layer_)),
      max_inputs_(layer_ == 0 ? design_.lstm.max_inputs : design_.lstm.max_hidden) {}

bool Lstm::legal() const {
  const auto step = descriptor().get<LstmTask>();
  const int max_hidden = design_.lstm.max_hidden;
  const bool splits = design_.lstm_projects(layer_);
  const std::int64_t hidden_chunks = std::max<std::int64_t>(splits ? 2 : 1, ceil_div(max_hidden, lanes_));
  return ((splits && step.input_chunks == 0 && step.hidden_chunks >= 2) ||
          counts_up_to(step.input_chunks, ceil_div(max_inputs_, lanes_))) &&
         ((splits && step.hidden_chunks == 0) || counts_up_to(step.hidden_chunks, hidden_chunks)) &&
         counts_up_to(step.gate_rows, kGates * max_hidden) && step.gate_rows % kGates == 0;
}

Task Lstm::execute(Cycle& now) {
  const auto step = descriptor().get<LstmTask>();
  const bool has_slots = !design_.lstm_resident(layer_) || design_.lstm_projects(layer_);
  const Tiles tiles = has_slots ? descriptor().get<Tiles>() : Tiles{};
  const int summed = kAtLanes + sacc_latency(design_.lane, lanes_);
  const Schedule schedule{
      .groups = step.gate_rows,
      .steps_per_group = step.input_chunks + step.hidden_chunks,
      .slots = design_.lstm.parameter_slots,
      .release_delay = summed,
      .drain = summed + (step.hidden_chunks == 0 ? kProjection : kOutputStage + kCell) + kPack};
  co_await run_groups(now, schedule, tiles);
  count(step);
  if (with_values_) compute(step, tiles);
}

void Lstm::count(const LstmTask& step) {
  const std::int64_t lane_ops = step.gate_rows * (step.input_chunks + step.hidden_chunks) * lanes_;
  counters_.lane_ops += lane_ops;
  counters_.data_read_bytes += lane_ops * design_.activation_bytes();
  counters_.table_read_bytes += lane_ops * design_.weight_bits() / 8 + kScaleBytes * step.gate_rows;
  if (step.input_chunks == 0) counters_.data_read_bytes += kSumBytes * step.gate_rows;
  if (step.hidden_chunks == 0) {
    counters_.data_write_bytes += kSumBytes * step.gate_rows;
    return;
  }
  // A hidden unit takes three products, five table entries, and its cell's two bytes each way.
  const std::int64_t units = step.gate_rows / kGates;
  counters_.multiplies += step.gate_rows + 3 * units;
  counters_.data_read_bytes += 2 * units;
  counters_.data_write_bytes += (2 + design_.activation_bytes()) * units;
  counters_.table_read_bytes += 5 * units;
}

// The lanes see whole vectors, so the padding behind the input and the hidden state takes part, with the
// zero weights that the compiler gave it.
void Lstm::compute(const LstmTask& step, const Tiles& tiles) {
  const int element_bytes = design_.activation_bytes();
  const ByteView input = first_bytes(input_, step.input_chunks * lanes_ * element_bytes);
  const ByteView hidden = first_bytes(hidden_, step.hidden_chunks * lanes_ * element_bytes);
  operand_.assign(input.begin(), input.end());
  operand_.insert(operand_.end(), hidden.begin(), hidden.end());

  const int operands = static_cast<int>(operand_.size()) / element_bytes;
  const ParameterLayout layout(design_, 1, lanes_, step.gate_rows, operands / lanes_, {{0, operands}});
  const Geometry geometry{{1, 1, operands}, {1, 1, static_cast<int>(step.gate_rows)}};
  if (std::exchange(resident_loaded_, false)) resident_.refresh();
  const Parameters::Kernel& matrix = tiles.count > 0 ? streamed(tiles).kernel(geometry, layout, tiles)
                                                     : resident_.kernel(geometry, layout, layout.whole());
  sums_.resize(step.gate_rows);
  matrix.accumulate(operand_, sums_);

  const auto add = [&](std::int64_t row, std::int32_t term) {
    sums_[row] = static_cast<std::int32_t>(std::int64_t{sums_[row]} + term);
  };
  if (step.hidden_chunks == 0) {
    for (std::int64_t row = 0; row < step.gate_rows; ++row) add(row, matrix.scales[row].bias);
    output_.resize(kSumBytes * sums_.size());
    std::memcpy(output_.data(), sums_.data(), output_.size());
    return;
  }
  gates_.resize(step.gate_rows);
  const ByteView projection = first_bytes(input_, step.input_chunks == 0 ? kSumBytes * step.gate_rows : 0);
  for (std::int64_t row = 0; row < step.gate_rows; ++row) {
    std::int32_t kept = 0;
    if (!projection.empty()) std::memcpy(&kept, &projection[kSumBytes * row], kSumBytes);
    add(row, kept);
    gates_[row] = requantise(sums_[row], matrix.scales[row], kGateStage);
  }
  advance_cells(step.first_step != 0);
}

void Lstm::advance_cells(bool from_zero) {
  SigmoidTable table;
  std::ranges::copy(first_bytes(sigmoid_, sizeof table), table.begin());
  if (from_zero) cells_.clear();
  cells_.resize(gates_.size() / kGates);
  output_.resize(cells_.size() * design_.activation_bytes());
  for (std::size_t unit = 0; unit < cells_.size(); ++unit) {
    output_[unit] = lstm_cell(&gates_[kGates * unit], cells_[unit], table);
  }
  widen(output_, design_.activation_bytes());
}

ByteSpan Lstm::load_target(int load, std::int64_t bytes) {
  if (load == 2) return first_bytes(sigmoid_, bytes);
  if (header().execute != 0) return first_bytes(load == 0 ? input_ : hidden_, bytes);
  resident_loaded_ = true;
  const std::int64_t offset = load == 0 ? 0 : header().load0_beats * design_.bus_bytes();
  return first_bytes(resident_.bytes, offset + bytes).subspan(offset);
}

}  // namespace hydrate
