#include "model/power/logic_events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/base/numbers.hpp"
#include "model/compiler/slices.hpp"
#include "model/design/buffer_shape.hpp"
#include "model/power/hardware.hpp"

namespace hydrate {
namespace {

// What an engine has done, as the events' counts need it.
struct Work {
  double lane_ops = 0;
  double unit_steps = 0;
  double operand_flips = 0;
  double lstm_flips = 0;
  double maxima = 0;
  double ring_bytes = 0;
  double vector_flips = 0;
  double output_bytes = 0;  // of the whole words that carry them
  double partial_sums = 0;
  double residuals = 0;
  double residual_flips = 0;
  double narrow_bytes = 0;
  double moved_bytes = 0;
  double colours = 0;
  Activity counters;
  Operands operands;
};

struct EventKind {
  const char* name;
  const char* meaning;
  double (*count)(const Work&);
};

// Each lane type has its own coefficient for these.
constexpr auto kLaneEvents = std::to_array<EventKind>({
    {"lane_op", "A weight applied to an activation, whatever their values",
     [](const Work& work) { return work.lane_ops; }},
    {"activation_flip", "A bit of a lane's activation that changes",
     [](const Work& work) { return work.lane_ops * work.operands.activation_flips; }},
    {"weight_flip", "A bit of a lane's weight that changes",
     [](const Work& work) { return work.lane_ops * work.operands.weight_flips; }},
    {"product_flip", "A bit of a lane's product that changes",
     [](const Work& work) { return work.lane_ops * work.operands.product_flips; }},
    {"product_change", "A product that changes at all",
     [](const Work& work) { return work.lane_ops * work.operands.product_changes; }},
    {"sum_flip", "A bit that changes in the sum of eight adjacent products",
     [](const Work& work) { return work.lane_ops * work.operands.sum_flips; }},
    {"unit_step", "A step of a unit's accumulator and the top of its adder tree",
     [](const Work& work) { return work.unit_steps; }},
});

constexpr auto kSharedEvents = std::to_array<EventKind>({
    {"vector_byte", "A byte of the ring of banks from which the NNPE reads a vector, whatever its value",
     [](const Work& work) { return work.ring_bytes; }},
    {"vector_turn", "Such a byte, in a step that turns the ring",
     [](const Work& work) { return work.lane_ops > 0 ? work.ring_bytes * work.operands.vector_turns : 0; }},
    {"vector_flip", "A bit that changes on the vector's way to the lanes",
     [](const Work& work) { return work.vector_flips; }},
    {"operand_flip", "A bit that changes in the vector that the NNPE's units share",
     [](const Work& work) { return work.operand_flips; }},
    {"lstm_flip", "A bit that changes in the vector that an LSTM's unit takes",
     [](const Work& work) { return work.lstm_flips; }},
    {"parameter_flip", "A bit of a weight that changes in the register behind its RAM",
     [](const Work& work) { return work.lane_ops * work.operands.weight_flips; }},
    {"partial_sum", "A step's term that is added to a sum in the NNPE's memory of partial sums",
     [](const Work& work) { return work.partial_sums; }},
    {"output_byte", "A byte of the word in which the NNPE writes a group's outputs",
     [](const Work& work) { return work.output_bytes; }},
    {"residual_flip", "A bit that changes in the banks that hold a group's residuals",
     [](const Work& work) { return work.residual_flips; }},
    {"narrow_byte", "A byte of a RAM's word, in a step that picks a narrower row from it",
     [](const Work& work) { return work.narrow_bytes; }},
    {"multiply", "A product in an output stage or an LSTM cell",
     [](const Work& work) { return static_cast<double>(work.counters.multiplies) - work.colours; }},
    {"multiply_flip", "A sum's product, for each bit that changes in a mean lane's activation",
     [](const Work& work) {
       return work.lane_ops > 0 ? (static_cast<double>(work.counters.multiplies) - work.residuals) *
                                      work.operands.activation_flips
                                : 0;
     }},
    {"colour", "A pixel's colour that the pre-processor scales",
     [](const Work& work) { return work.colours; }},
    {"maximum", "A comparison in max pooling", [](const Work& work) { return work.maxima; }},
    {"byte_op", "An addition in average pooling, or a comparison in ranking",
     [](const Work& work) { return static_cast<double>(work.counters.byte_ops) - work.maxima; }},
    {"bit_op", "A hypervector bit that is XORed and counted",
     [](const Work& work) -> double { return work.counters.bit_ops; }},
    {"moved_byte", "A byte between an engine's bus port and its buffers",
     [](const Work& work) { return work.moved_bytes; }},
    {"busy_cycle", "A step of an engine's sequencer and counters",
     [](const Work& work) -> double { return work.counters.busy_cycles; }},
});

// The bits that flip from one value to the next, unless both are zero: means over ResNet-50,
// as docs/energy.md says. A weight that stays leaves its product's sign alone.
struct TypicalFlips {
  double activation, weight, product, product_of_still_weight, sum;
};
constexpr std::array<TypicalFlips, kSharedLaneTypes> kTypicalFlips{{
    {2.25, 1.89, 6.38, 3.89, 7.95},
    {2.25, 3.28, 5.56, 3.55, 7.95},
    {3.07, 2.81, 4.21, 3.16, 5.67},
    {2.25, 1.89, 4.50, 2.49, 6.59},
}};

// The same where the lanes hold their weights, and so see one input channel of adjacent pixels in turn.
struct HeldFlips {
  double activation, product, sum;
};
constexpr std::array<HeldFlips, kSharedLaneTypes> kHeldFlips{{
    {2.02, 3.58, 5.85},
    {2.02, 3.24, 5.85},
    {},
    {2.02, 2.05, 4.52},
}};
// Their zeros come together, so only this share of the products that chance would change do.
constexpr double kHeldChanges = 0.73;

// Takes values in a row to be independent. `moving` is the share of steps that take other weights.
// Vectors that fill the ring of banks never turn it, and those of at most half its width always do.
Operands assumed_operands(const Design& design, double moving, bool holds, double vector_bytes,
                          double real_weights) {
  const auto type = static_cast<int>(design.lane.type);
  const TypicalFlips& typical = kTypicalFlips[type];
  const HeldFlips still =
      holds ? kHeldFlips[type] : HeldFlips{typical.activation, typical.product_of_still_weight, typical.sum};
  const auto any_of = [](int values, double density) { return 1 - std::pow(1 - density, values); };
  const double activations = design.data.activation_density,
               weights = design.data.weight_density * real_weights;
  // An offset lane's product of a zero and a negative weight is not zero.
  const double products = design.lane.type == LaneType::kOffset ? weights : activations * weights;
  const double activation_flips =
      std::lerp(still.activation, typical.activation, moving) * any_of(2, activations);
  const double still_changes = weights * any_of(2, activations);
  return {
      .activation_density = activations,
      .weight_density = weights,
      .activation_flips = activation_flips,
      .weight_flips = moving * typical.weight * any_of(2, weights),
      .product_flips =
          std::lerp(still.product * still_changes, typical.product * any_of(2, products), moving),
      .sum_flips = std::lerp(still.sum * any_of(16, activations * weights),
                             typical.sum * any_of(16, products), moving) /
                   8,
      .vector_flips = activation_flips,
      .product_changes = std::lerp(still_changes * (holds ? kHeldChanges : 1), any_of(2, products), moving),
      .residual_flips = kTypicalFlips.front().activation * any_of(2, activations),
      .vector_turns = std::min(1.0, 2 * (1 - vector_bytes / BufferShape(design).ring_bytes))};
}

// The NNPE writes a word for each group of outputs, and reads a vector for each step.
void add_nnpe_paths(Work& work, const Design& design, double steps) {
  const auto outputs = static_cast<double>(work.counters.data_write_bytes) / design.activation_bytes();
  const double scaled = std::min(outputs, static_cast<double>(work.counters.multiplies));
  const double word_bytes = BufferShape(design).word_bytes;
  work.output_bytes = word_bytes * (scaled / design.nnpe.units + (outputs - scaled) / design.nnpe.pool_lanes);
  work.residuals = static_cast<double>(work.counters.multiplies) - scaled;
  const int group_bytes = design.nnpe.units * design.activation_bytes();
  work.residual_flips = work.residuals * work.operands.residual_flips *
                        static_cast<double>(round_up(group_bytes, BufferShape::kBankBytes)) / group_bytes;
  // Of all outputs, only those of max pooling are not scaled.
  if (scaled < outputs) work.maxima = static_cast<double>(work.counters.byte_ops);
  work.partial_sums = partial_sums(design, work.counters);
  work.ring_bytes = steps * BufferShape(design).ring_bytes;
  // Pooling reads few values, and its byte_ops stand for them.
  if (work.lane_ops > 0) work.vector_flips = steps * design.nnpe.lanes * work.operands.vector_flips;
}

// The bits of the widest row that a step takes from a RAM that is as wide as the bus.
int row_bits(const Design& design, int engine) {
  return engine == design.hd_engine() ? slice_bits(design.hd)
                                      : 8 * design.activation_bytes() * lanes_of(design, engine);
}

Work work_of(const Design& design, int engine, const Activity& activity,
             const std::optional<Operands>& operands, double real_weights) {
  const bool nnpe = engine == Design::kNnpeEngine;
  const int units = nnpe ? design.nnpe.units : 1;
  const double steps = static_cast<double>(activity.busy_cycles) /
                       (lanes_of(design, engine) > 0 ? design.lane.cycles_per_step : 1);
  // Where a sum is one step long, each step gives each unit's output, and the weights stay for a whole group.
  const bool weights_stay = nnpe && steps * units * design.activation_bytes() <
                                        1.5 * static_cast<double>(activity.data_write_bytes);
  const bool holds = nnpe && design.nnpe.held_pixels > 1;
  const double weight_bytes = std::max(
      1.0, steps * lanes_of(design, engine) * (nnpe ? design.nnpe_weight_bits() : design.weight_bits()) / 8);
  const double moving =
      weights_stay ? 0
                   : std::min(1.0, holds ? static_cast<double>(activity.table_read_bytes) / weight_bytes : 1);
  const double vector_bytes =
      static_cast<double>(activity.lane_ops) * design.activation_bytes() / std::max(1.0, steps * units);

  Work work{
      .lane_ops = static_cast<double>(activity.lane_ops),
      .unit_steps = activity.lane_ops > 0 ? steps * units : 0,
      .moved_bytes = static_cast<double>((activity.read_beats + activity.write_beats) * design.bus_bytes()),
      .colours = engine == Design::kPreEngine ? static_cast<double>(activity.multiplies) : 0,
      .counters = activity,
      .operands = operands.value_or(assumed_operands(design, moving, holds, vector_bytes, real_weights))};
  (nnpe ? work.operand_flips : work.lstm_flips) = work.lane_ops * work.operands.activation_flips / units;
  if (nnpe) {
    add_nnpe_paths(work, design, steps);
  } else if (const int bits = row_bits(design, engine); bits > 0 && bits < design.bus.width_bits) {
    work.narrow_bytes = steps * design.bus_bytes();
  }
  return work;
}

std::string key_of(const char* lane_type, const EventKind& kind) {
  return fmt::format("logic.{}.{}_pj", lane_type, kind.name);
}

std::string key_of(const EventKind& kind) { return fmt::format("logic.{}_pj", kind.name); }

}  // namespace

std::vector<LogicEvent> logic_events(const Design& design, int engine, const Activity& activity,
                                     const std::optional<Operands>& operands, double real_weights) {
  const Work work = work_of(design, engine, activity, operands, real_weights);
  std::vector<LogicEvent> events;
  for (const EventKind& kind : kLaneEvents) {
    if (const double count = kind.count(work); count > 0)
      events.push_back({key_of(design.lane_name(), kind), count, true});
  }
  for (const EventKind& kind : kSharedEvents) {
    if (const double count = kind.count(work); count > 0) events.push_back({key_of(kind), count, false});
  }
  return events;
}

double partial_sums(const Design& design, const Activity& activity) {
  if (design.nnpe.held_pixels == 1 || activity.lane_ops == 0) return 0;
  return static_cast<double>(activity.busy_cycles * design.nnpe.units - activity.data_write_bytes);
}

std::vector<LogicCoefficient> logic_coefficients() {
  std::vector<LogicCoefficient> coefficients;
  for (const char* lane_type : std::span(kLaneTypeNames).first(kSharedLaneTypes)) {
    for (const EventKind& kind : kLaneEvents) coefficients.push_back({key_of(lane_type, kind), kind.meaning});
  }
  for (const EventKind& kind : kSharedEvents) coefficients.push_back({key_of(kind), kind.meaning});
  return coefficients;
}

}  // namespace hydrate
