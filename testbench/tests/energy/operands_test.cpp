#include <bit>
#include <catch2/catch.hpp>
#include <random>

#include "app/simulation.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/control/lane_steps.hpp"
#include "model/power/logic_events.hpp"

using namespace hydrate;

namespace {

struct Sample {
  Geometry geometry;
  std::vector<std::int8_t> weights;
  Bytes input;
};

Sample random_layer(const Geometry& geometry) {
  std::mt19937 random(5);
  Sample layer{geometry, std::vector<std::int8_t>(geometry.output.channels * geometry.weights_per_output()),
               Bytes(geometry.input.elements())};
  for (std::int8_t& weight : layer.weights) weight = decode_weight(random() % 16);
  for (std::uint8_t& value : layer.input) value = random() % 2 == 0 ? 0 : random() % 64;
  return layer;
}

struct PlainStep {
  int group, pixel, row, vector;
};

// In the sequencer's order.
std::vector<PlainStep> every_step(const Design& design, const Geometry& geometry) {
  const auto& [in, out, window, pad_value, groups] = geometry;
  const Design::Nnpe& nnpe = design.nnpe;
  std::vector<PlainStep> steps;
  for (int group = 0; group < out.channels; group += nnpe.units) {
    for (int block = 0; block < out.pixels(); block += nnpe.held_pixels) {
      for (int row = 0; row < window.height; ++row) {
        for (int vector = 0; vector < window.width * in.channels; vector += nnpe.lanes) {
          for (int pixel = block; pixel < std::min<int>(block + nnpe.held_pixels, out.pixels()); ++pixel)
            steps.push_back({group, pixel, row, vector});
        }
      }
    }
  }
  return steps;
}

// Keeps what each of the int8 lanes last saw.
Operands count_every_step(const Design& design, const Sample& layer) {
  const auto& [in, out, window, pad_value, groups] = layer.geometry;
  const int units = design.nnpe.units, lanes = design.nnpe.lanes, span = window.width * in.channels;
  std::vector<std::array<int, 2>> last(units * lanes);
  Operands sums;
  double ops = 0;
  bool first = true;
  for (const auto [group, pixel, row, vector] : every_step(design, layer.geometry)) {
    for (int index = 0; index < units * lanes; ++index) {
      const int place = vector + index % lanes, channel = group + index / lanes;
      const int y = pixel / out.width * window.stride_y - window.pad_top + row;
      const int x = pixel % out.width * window.stride_x - window.pad_left + place / in.channels;
      const bool inside = y >= 0 && y < in.height && x >= 0 && x < in.width;
      const int value = place >= span ? 0
                        : inside      ? layer.input[(y * in.width + x) * in.channels + place % in.channels]
                                      : pad_value;
      const int weight = place >= span ? 0 : layer.weights[(channel * window.height + row) * span + place];
      const auto [old_value, old_weight] = std::exchange(last[index], {value, weight});
      if (first) continue;
      ops += place < span;
      sums.activation_density += value != 0;
      sums.activation_flips += std::popcount<std::uint8_t>(value ^ old_value);
      sums.weight_flips += std::popcount<std::uint8_t>(weight ^ old_weight);
      sums.product_flips += std::popcount<std::uint16_t>((value * weight) ^ (old_value * old_weight));
    }
    first = false;
  }
  return {.activation_density = sums.activation_density / ops,
          .activation_flips = sums.activation_flips / ops,
          .weight_flips = sums.weight_flips / ops,
          .product_flips = sums.product_flips / ops};
}

double count_of(const std::vector<LogicEvent>& events, const std::string& key) {
  const auto found = std::ranges::find(events, key, &LogicEvent::coefficient);
  return found == events.end() ? 0 : found->count;
}

}  // namespace

TEST_CASE("the sampler agrees with a count of every step") {
  const Design design =
      open_design("small", {"lane.type=int8", GENERATE("nnpe.held_pixels=1", "nnpe.held_pixels=7")});
  const Sample layer = random_layer({{21, 19, 8}, {11, 10, 12}, {3, 3, 2, 2, 1, 1}, 77});
  const Operands counted = count_every_step(design, layer);
  const auto [pairs, tolerance] =
      GENERATE(std::pair{std::int64_t{1} << 30, 1e-9}, std::pair{kSampledPairs, 0.04});

  OperandTally tally;
  tally_convolution(tally, design, layer.geometry, layer.weights, layer.input, pairs);
  const Operands sampled = tally.means();
  CHECK(sampled.activation_density == Approx(counted.activation_density).epsilon(tolerance));
  CHECK(sampled.activation_flips == Approx(counted.activation_flips).epsilon(tolerance));
  CHECK(sampled.weight_flips == Approx(counted.weight_flips).margin(3 * tolerance));
  CHECK(sampled.product_flips == Approx(counted.product_flips).epsilon(tolerance));
}

TEST_CASE("a run describes the operands of each layer with weights, and only with values") {
  const Design design = open_design("small");
  const Network network = open_network({"small", design.hd.dimensions});
  const bool with_values = GENERATE(false, true);
  const RunRequest request{.simulator = with_values ? Simulator::kTlm : Simulator::kTiming, .frames = 1};
  for (const TaskActivity& task : simulate(design, network, request).measurement.tasks) {
    CAPTURE(task.name);
    REQUIRE(task.operands.has_value() == (with_values && task.activity.lane_ops > 0));
    if (task.operands) CHECK((task.operands->product_flips > 0 && task.operands->product_flips < 16));
  }
}

TEST_CASE("without values, sparser data flips fewer bits") {
  const auto flips = [](const std::string& setting, const Activity& activity, const std::string& kind) {
    return count_of(logic_events(open_design("small", {setting}), Design::kNnpeEngine, activity, {}),
                    "logic.shift." + kind + "_flip_pj");
  };
  const Activity long_sums{.busy_cycles = 900, .lane_ops = 57'600, .data_write_bytes = 400};
  for (const std::string key : {"activation", "weight"}) {
    const auto at = [&](const char* density, const std::string& kind) {
      return flips("data." + key + "_density=" + density, long_sums, kind);
    };
    for (const std::string& kind : {key, std::string("product"), std::string("sum")}) {
      CAPTURE(key, kind);
      CHECK(at("0", kind) == 0);
      CHECK(at("0.2", kind) > 0);
      CHECK(at("0.2", kind) < at("0.8", kind));
    }
  }
  const Activity one_step_sums{.busy_cycles = 900, .lane_ops = 57'600, .data_write_bytes = 3600};
  CHECK(flips("data.weight_density=0.9", one_step_sums, "weight") == 0);
}
