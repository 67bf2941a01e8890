#include "testbench/random/corners.hpp"

#include <algorithm>
#include <set>

#include "model/compiler/kernel_rows.hpp"
#include "model/compiler/placement.hpp"
#include "model/compiler/program.hpp"
#include "model/design/buffer_shape.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/reference.hpp"
#include "testbench/random/random_stream.hpp"

namespace hydrate {
namespace {

// At least half of the values are not clamped, and they differ.
bool alive(const Bytes& values) {
  const auto clamped = std::ranges::count(values, 0) + std::ranges::count(values, 255);
  const std::set<std::uint8_t> distinct(values.begin(), values.end());
  return 2 * clamped <= std::ssize(values) && distinct.size() >= std::min<std::size_t>(values.size() / 2, 8);
}

bool clamps_a_cell(const LstmLayer& layer, std::span<const Bytes> inputs) {
  const Convolution kernel = lstm_kernel(layer);
  Bytes operand(layer.inputs + layer.hidden, kHiddenZeroPoint);
  Bytes gates(kGates * layer.hidden);
  std::vector<std::int16_t> cells(layer.hidden);
  for (const Bytes& input : inputs) {
    std::ranges::copy(input, operand.begin());
    kernel.run(operand, layer.scales, kGateStage, {}, gates);
    for (int unit = 0; unit < layer.hidden; ++unit) {
      operand[layer.inputs + unit] = lstm_cell(&gates[kGates * unit], cells[unit], sigmoid_table());
      if (cells[unit] == INT16_MAX || cells[unit] == INT16_MIN) return true;
    }
  }
  return false;
}

bool ties_a_vote(const Classifier& hd, const Bytes& hidden) {
  const std::size_t bytes = hd.dimensions / 8;
  for (int dimension = 0; dimension < hd.dimensions; ++dimension) {
    std::size_t ones = 0;
    for (std::size_t feature = 0; feature < hidden.size(); ++feature) {
      const unsigned bound =
          hd.positions[feature * bytes + dimension / 8] ^ hd.levels[hidden[feature] * bytes + dimension / 8];
      ones += bound >> (dimension % 8) & 1U;
    }
    if (2 * ones == hidden.size()) return true;
  }
  return false;
}

// On the first frame, whose features also fill its window.
Corners value_corners(const RandomCase& drawn) {
  const Network& network = drawn.network;
  Reference reference(network);
  const std::vector<Bytes> tensors = reference.tensors(drawn.clip.front());
  const std::vector<Bytes> features(network.window, tensors.back());
  const auto hidden = reference.window(features).hidden;
  bool clamped_cell = false;
  for (std::size_t layer = 0; layer < network.lstm.size(); ++layer)
    clamped_cell |= clamps_a_cell(network.lstm[layer], layer == 0 ? features : hidden[layer - 1]);
  const auto saturated = [](const Bytes& values) {
    return 4 * std::ranges::count(values, 255) > std::ssize(values);
  };
  return {{"every tensor alive", std::ranges::all_of(tensors, alive) && alive(hidden.back().back())},
          {"saturated tensor", std::ranges::any_of(tensors, saturated)},
          {"saturated LSTM cell", clamped_cell},
          {"tied vote", ties_a_vote(network.classifier, hidden.back().back())}};
}

Corners graph_corners(const Design& design, const Network& network) {
  const auto any_layer = [&](auto holds) { return std::ranges::any_of(network.layers, holds); };
  const auto any_convolution = [&](auto holds) {
    return any_layer(
        [&](const Layer& layer) { return layer.kind == LayerKind::kConvolution && holds(layer); });
  };
  const auto rows_of = [&](const Layer& layer) { return KernelRows(design, network.geometry(layer)); };
  const auto input_of = [&](const Layer& layer) { return network.tensor(layer.input).shape; };
  return {
      {"outputs no multiple of the units", any_convolution([&](const Layer& layer) {
         return layer.output.shape.channels % design.nnpe.units != 0;
       })},
      {"inputs no multiple of the lanes", any_convolution([&](const Layer& layer) {
         return input_of(layer).channels % design.nnpe.lanes != 0;
       })},
      {"vectors shortened by a bank", any_convolution([&](const Layer& layer) {
         const int step =
             BufferShape(design).step_lanes(input_of(layer).channels % BufferShape::kBankBytes != 0);
         return step < design.nnpe.lanes && layer.window.width * input_of(layer).channels > step;
       })},
      {"1x1 image", any_layer([&](const Layer& layer) { return input_of(layer).pixels() == 1; })},
      {"max pool", any_layer([](const Layer& layer) { return layer.kind == LayerKind::kMaxPool; })},
      {"average pool", any_layer([](const Layer& layer) { return layer.kind == LayerKind::kAveragePool; })},
      {"average without its padding", any_layer([](const Layer& layer) { return !layer.counts_padding; })},
      {"groups", any_layer([](const Layer& layer) { return layer.groups > 1; })},
      {"dilation", any_layer([](const Layer& layer) { return layer.window.reach_x() > layer.window.width; })},
      {"gather", any_layer([](const Layer& layer) { return layer.kind == LayerKind::kGather; })},
      {"concatenation", any_layer([](const Layer& layer) { return !layer.further_inputs.empty(); })},
      {"sparse weights", design.nnpe.sparse},
      {"residual from the frame", any_layer([](const Layer& layer) { return layer.residual == 0; })},
      {"residual from far back",
       any_layer([](const Layer& layer) { return layer.residual && layer.input - *layer.residual > 2; })},
      {"window of 1", network.window == 1},
      {"int8 lanes", design.lane.type == LaneType::kInt8},
      {"shared multipliers", design.lane.units_per_multiplier > 1 && design.nnpe.units > 1},
      {"fp32 lanes", design.lane.type == LaneType::kFp32},
      {"offset lanes", design.lane.type == LaneType::kOffset},
      {"packed kernel rows",
       any_convolution([&](const Layer& layer) { return rows_of(layer).packed() > 1; })},
      {"held weights, and a last block of one pixel", any_convolution([&](const Layer& layer) {
         return rows_of(layer).steps() > 1 && layer.output.shape.pixels() % design.nnpe.held_pixels == 1;
       })},
      {"kept projections", design.lstm.keep_projections && network.window > 1},
      {"resident LSTM weights", design.lstm_resident(0)}};
}

Corners memory_corners(const Design& design, const Network& network) {
  const Program program = compile(network, design, false);
  const auto any_header = [&](auto holds) {
    return std::ranges::any_of(program.cnn,
                               [&](const Descriptor& task) { return holds(task.get<Header>()); });
  };
  const auto any_task = [&](std::int64_t NnpeTask::*flag) {
    return std::ranges::any_of(program.cnn,
                               [&](const Descriptor& task) { return task.get<NnpeTask>().*flag != 0; });
  };
  const Placement placement = place_tensors(network, design);
  const auto any_feed = [&](Feed feed) {
    return std::ranges::any_of(placement.layers,
                               [&](const LayerPlan& plan) { return plan.tiling.feed == feed; });
  };
  const auto crosses_a_page = [](Address address, std::int64_t bytes) {
    return address % 4096 + bytes > 4096;
  };
  return {
      {"spill", any_header([&](const Header& header) {
         return header.store_bytes > 0 && program.tasks[header.tag].layer + 1 < std::ssize(network.layers);
       })},
      {"resident CNN weights", !program.cnn_tables.empty()},
      {"several tiles", any_header([](const Header& header) { return header.store_address % 1024 != 0; })},
      {"a load for each kernel row", any_feed(Feed::kStrips)},
      {"a load for each piece", any_feed(Feed::kEachPiece)},
      {"carried sums", any_task(&NnpeTask::suspends)},
      {"activation table", any_task(&NnpeTask::tabulates)},
      {"product", any_task(&NnpeTask::multiplies)},
      {"broadcast", any_task(&NnpeTask::broadcasts)},
      {"load across 4 KiB", any_header([&](const Header& header) {
         return crosses_a_page(header.load0_address, header.load0_beats * design.bus_bytes());
       })},
      {"store across 4 KiB", any_header([&](const Header& header) {
         return crosses_a_page(header.store_address, header.store_bytes);
       })}};
}

Corners run_corners(const RandomCase& drawn, const CaseReport& report) {
  const int classes = drawn.network.classifier.classes + std::min(drawn.training_frames, 1);
  return {{"tied distances", report.tied_for_best},
          {"one class", classes == 1},
          {"full exemplar memory", classes == drawn.design.hd.max_classes},
          {"training", drawn.training_frames > 0},
          {"training with its own encoder", drawn.training_frames > 0 && !drawn.design.hd.shared_encoder},
          {"serial encoder", drawn.design.hd.encoder_bits < 8},
          {"too fast a camera", report.dropped_frames > 0 && !report.reported_a_fault}};
}

Corners disturbance_corners(const RandomCase& drawn, const CaseReport& report) {
  return {{"plain memory", drawn.plain_memory},
          {"bus error", drawn.faults.fail_burst.has_value()},
          {"damaged descriptor", drawn.faults.damage_descriptor.has_value()},
          {"illegal descriptor", drawn.faults.illegal_descriptor.has_value()},
          {"reset", drawn.faults.reset_at.has_value()},
          {"mix of model and RTL", report.mixed}};
}

}  // namespace

Corners corners_of(const RandomCase& drawn, const CaseReport& report) {
  Corners all;
  std::vector<Corners> kinds{disturbance_corners(drawn, report)};
  if (drawn.design.stream.enabled) {
    kinds.insert(kinds.begin(), stream_corners(drawn));
  } else {
    kinds.insert(kinds.begin(), {value_corners(drawn), graph_corners(drawn.design, drawn.network),
                                 memory_corners(drawn.design, drawn.network), run_corners(drawn, report)});
  }
  for (const Corners& some : kinds) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

}  // namespace hydrate
