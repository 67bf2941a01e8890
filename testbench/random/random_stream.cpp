#include "testbench/random/random_stream.hpp"

#include <fmt/format.h>

#include <climits>

#include "model/compiler/folding.hpp"
#include "model/design/stage_sizes.hpp"
#include "model/network/forecast.hpp"
#include "testbench/random/dice.hpp"
#include "testbench/random/random_design.hpp"
#include "testbench/random/random_values.hpp"

namespace hydrate {
namespace {

// The stream's own types come twice as often, and fixed lanes alternate between chains and forecasters.
constexpr std::array kTypes{LaneType::kBinary,  LaneType::kTernary, LaneType::kBooth, LaneType::kFixed,
                            LaneType::kShift,   LaneType::kBinary,  LaneType::kInt8,  LaneType::kFixed,
                            LaneType::kTernary, LaneType::kOffset,  LaneType::kBooth, LaneType::kFp32,
                            LaneType::kFixed};
constexpr std::size_t kFixedChainTurn = 7;

// A window may be padded, skip pixels, and leave the input's last ones out.
void draw_window(Layer& layer, const Shape& in, Dice& dice) {
  Window& window = layer.window;
  for (auto [side, out, kernel, stride, pad] :
       {std::tie(in.height, layer.output.shape.height, window.height, window.stride_y, window.pad_top),
        std::tie(in.width, layer.output.shape.width, window.width, window.stride_x, window.pad_left)}) {
    kernel = dice.between(1, 4);
    stride = dice.one_in(2) ? 1 : dice.between(1, 3);
    pad = dice.one_in(2) ? 0 : dice.below(kernel);
    const int below = dice.one_in(2) ? pad : dice.below(kernel);
    kernel = std::min(kernel, side + pad + below);
    out = std::min(side + pad + below - kernel, side + pad - 1) / stride + 1;
  }
}

void draw_chain(Network& network, Dice& dice) {
  network.frame.shape = {dice.size(1, 14), dice.size(1, 14), dice.one_in(2) ? 1 : 3};
  for (int left = dice.between(1, 5); left > 0; --left) {
    const Shape in = network.tensor(network.last_tensor()).shape;
    const bool pools = !network.layers.empty() && left > 1 && dice.one_in(3);
    Layer layer{.name = fmt::format("layer{}", network.layers.size()),
                .kind = pools ? LayerKind::kMaxPool : LayerKind::kConvolution,
                .input = network.last_tensor(),
                .window = {in.height, in.width},
                .output = {{1, 1, pools ? in.channels : dice.size(1, 70)}}};
    if (pools || !dice.one_in(4)) draw_window(layer, in, dice);
    network.layers.push_back(std::move(layer));
  }
}

void add_folding(Design& design, int most_units, int unit_step, Dice& dice) {
  const bool is_shared = static_cast<int>(design.lane.type) < kSharedLaneTypes;
  const bool is_large = design.lane.type == LaneType::kFp32;
  design.stream.units.push_back(unit_step * dice.size(1, std::min(most_units, is_large ? 2 : 6)));
  design.stream.lanes.push_back(is_shared ? dice.power_of_two(8, is_large ? 8 : 32)
                                          : dice.size(1, has_signs(design.lane.type) ? 80 : 12));
}

}  // namespace

Outline random_stream(Design design, std::uint32_t seed) {
  const std::uint32_t hardware = seed / kSeedsPerHardware,
                      turn = (seed - kStreamSeeds) / kSeedsPerHardware % kTypes.size();
  Dice dice(hardware, Topic::kGraph);
  design.lane = {kTypes[turn], 1, design.lane.tree_fan_in, 1};
  design.nnpe.sparse = false;
  design.nnpe.held_pixels = design.nnpe.packed_rows = 1;
  if (design.lane.type == LaneType::kFp32) {
    design.bus.width_bits = std::max(design.bus.width_bits, 128);
    design.bus.burst_bytes = std::max(design.bus.burst_bytes, design.bus_bytes());
  }
  Design::Stream& stream =
      design.stream = {.enabled = true,
                       .input_bits = dice.size(1, 8),
                       .activation_bits = dice.size(1, 8),
                       .scales = ScaleSpan{has_signs(design.lane.type) ? dice.below(3) : 0},
                       .integer_bits = dice.between(2, 4),
                       .fraction_bits = dice.between(7, 14),
                       .fifo_rows = dice.size(0, 4),
                       .batch = dice.size(1, 9)};
  Network network{.name = "random", .window = 1};
  if (design.lane.type == LaneType::kFixed && turn != kFixedChainTurn) {
    network.takes_pictures = false;
    network.frame.shape = {dice.size(1, 12), 1, dice.size(1, 9)};
    network.forecaster = {dice.size(1, 12), dice.size(1, 9)};
    network.forecaster.centres = network.forecaster.outputs == network.frame.shape.channels;
    add_folding(design, 3, kGates, dice);
  } else {
    draw_chain(network, dice);
    for (const Layer& layer : std::span(network.layers).first(network.layers.size() - 1)) {
      if (layer.kind == LayerKind::kConvolution) add_folding(design, INT_MAX, 1, dice);
    }
  }
  add_folding(design, design.bus.width_bits / 32, 1, dice);  // a group's results share a beat
  design.camera = {std::max(network.frame.shape.width, 8), std::max(network.frame.shape.height, 8)};
  stream.network = network.name;
  return {design, network};
}

void draw_stream_values(RandomCase& drawn, int frames) {
  Network& network = drawn.network;
  Dice dice(drawn.seed, Topic::kValues);
  if (!network.forecasts()) {
    seed_low_bits(network, precision_of(drawn.design), drawn.seed);
    drawn.clip = random_clip(drawn.seed, drawn.design.camera, frames);
    return;
  }
  // Some cases drive weights, inputs and cells to the format's ends.
  const double limit = 1 << (drawn.design.stream.integer_bits - 1);
  seed_forecaster(network, drawn.seed);
  if (dice.one_in(3)) {
    for (Floats* weights : {&network.forecaster.gates, &network.forecaster.dense})
      std::ranges::generate(*weights, [&] {
        return static_cast<float>(std::clamp(dice.around_zero(2 * limit), -limit, limit));
      });
  }
  Floats row(network.frame.shape.channels);
  for (int step = 1; step < frames + network.frame.shape.height; ++step) {
    std::ranges::generate(row, [&, reach = dice.one_in(4) ? 2 * limit : 1] {
      return static_cast<float>(dice.around_zero(reach));
    });
    drawn.table += fmt::format("{:.6f}\n", fmt::join(row, ","));
  }
}

Corners stream_corners(const RandomCase& drawn) {
  const Design design = folded(drawn.design, drawn.network);
  const auto any = [&](auto holds) {
    return std::ranges::any_of(design.stream.stages, [&](const StreamStage& stage) {
      return holds(stage, StageSizes{design, stage});
    });
  };
  const auto ends_in = [&](Ending ending) {
    return any([&](auto& stage, auto /*sizes*/) { return stage.ending == ending; });
  };
  Corners corners;
  for (const char* type : kLaneTypeNames)
    corners.emplace_back(fmt::format("stream of {} lanes", type),
                         type == std::string_view(design.lane_name()));
  corners.insert(
      corners.end(),
      {{"forecaster", ends_in(Ending::kCells)},
       {"thresholds", ends_in(Ending::kThresholds)},
       {"scaled outputs", ends_in(Ending::kScaled)},
       {"pooling stage", ends_in(Ending::kMaxima)},
       {"XNOR lanes", has_signs(design.lane.type) && any([](auto& stage, auto sizes) {
                        return stage.input_bits == 1 && !sizes.pools();
                      })},
       {"scales for taps", any([](auto& stage, auto /*sizes*/) { return stage.tap_scales > 0; })},
       {"padded stage", any([](auto& stage, auto /*sizes*/) { return stage.window.pad_top > 0; })},
       {"skipped rows",
        any([](auto& stage, auto /*sizes*/) { return stage.window.stride_y > stage.window.height; })},
       {"part of a group", any([](auto& stage, auto sizes) { return sizes.sums() % stage.units != 0; })},
       {"FIFO without spare rows", design.stream.fifo_rows == 0}});
  return corners;
}

}  // namespace hydrate
