#include "model/compiler/folding.hpp"

#include <bit>
#include <set>

#include "model/base/error.hpp"
#include "model/compiler/stage_lowering.hpp"
#include "model/design/stage_fields.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

constexpr int kWidest = 1024;                 // units, and lanes in each
constexpr std::int64_t kMostLanes = 1 << 17;  // in all, for the counters
constexpr std::int64_t kMostBytes = 1 << 28;  // of a stage's parameters, or of a batch
constexpr std::int64_t kMostRows = 1 << 24;   // of a memory
constexpr int kLeastSharedLanes = 8;

class Folder {
 public:
  Folder(Design& design, const Network& network)
      : design_(design), stream_(design.stream), stages_(design.stream.stages), network_(network) {}

  void fold() {
    stages_.clear();
    network_.forecasts() ? add_forecaster() : add_chain();
    if (std::ssize(stages_) > kMostStages)
      fail(fmt::format("it has {} layers, and a stream at most {}", stages_.size(), kMostStages));
    const auto weighing =
        std::ranges::count_if(stages_, [](auto& stage) { return stage.ending != Ending::kMaxima; });
    if (!stream_.units.empty() && std::ssize(stream_.units) != weighing) {
      fail(fmt::format(
          "it has {} layers with weights, and stream.units lists {}; leave that and stream.lanes empty to "
          "fold for stream.target_fps",
          weighing, stream_.units.size()));
    }
    for (std::size_t index = 0; StreamStage & stage : stages_) {
      if (stage.ending != Ending::kMaxima)
        stream_.units.empty() ? choose_folding(stage) : take_folding(stage, index++);
      if (stream_.units.empty()) require_rate(stage);
      check_sizes(stage);
    }
    check_totals();
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    refuse("network '{}' does not suit the stream of design '{}': {}", network_.name, design_.name, cause);
  }

  void add_forecaster() {
    if (design_.lane.type != LaneType::kFixed) fail("a forecaster needs lane.type = \"fixed\"");
    const int bits = stream_.value_bits(), hidden = network_.forecaster.hidden;
    const Shape& frame = network_.frame.shape;
    stages_ = {{"lstm", 0, Ending::kCells, frame, {frame.height, 1, hidden}, {}, bits, bits},
               {"dense",
                1,
                Ending::kRounded,
                {1, 1, hidden},
                {1, 1, network_.forecaster.outputs},
                {},
                bits,
                static_cast<int>(round_up(bits, 8))}};
    for (StreamStage& stage : stages_)
      stage.sum_bits = 2 * bits + std::bit_width<unsigned>(StageSizes{design_, stage}.operands());
  }

  // Whatever takes each value on its own before the first convolution, or after the last, is left to the
  // host.
  void add_chain() {
    if (network_.is_video_pipeline() || network_.has_classifier())
      fail("a stream has no HD classifier, and no LSTM of a video pipeline");
    if (design_.lane.type == LaneType::kFixed && stream_.value_bits() <= 8)
      fail("its bytes need fixed lanes of at least 9 bits");
    if (!network_.further_outputs.empty()) fail("it has several outputs");
    std::vector<int> weighing;
    for (int index = 0; index < network_.last_tensor(); ++index) {
      const Layer& layer = network_.layers[index];
      if (layer.input != index || layer.residual || !layer.further_inputs.empty() ||
          layer.kind >= LayerKind::kLstm)
        fail(layer.name + " is no link of a chain of convolutions and max pools");
      if (layer.kind == LayerKind::kConvolution) weighing.push_back(index);
    }
    if (weighing.empty()) fail("it has no convolution or dense layer");
    for (int index = 0; index < network_.last_tensor(); ++index) {
      if (index >= weighing.front() && index <= weighing.back()) {
        add_stage(index, index == weighing.back());
      } else if (network_.layers[index].window != Window{}) {
        fail(network_.layers[index].name + " pools, and must stand between two layers with weights");
      }
    }
  }

  void add_stage(int index, bool is_last) {
    const Layer& layer = network_.layers[index];
    const bool pools = layer.kind == LayerKind::kMaxPool;
    if (!pools && layer.kind != LayerKind::kConvolution)
      fail(layer.name + " is neither a convolution nor a max pool");
    if (layer.groups > 1 || layer.window.dilation_x > 1 || layer.window.dilation_y > 1)
      fail(layer.name + " has groups or a dilation");
    const Geometry geometry = network_.geometry(layer);
    StreamStage stage{layer.name, index, Ending::kMaxima, geometry.input, geometry.output, geometry.window};
    stage.input_bits = stage.output_bits = stages_.empty() ? stream_.input_bits : stream_.activation_bits;
    if (!pools) {
      stage.tap_scales = tap_scale_count(precision_of(design_).scales, geometry);
      stage.sum_bits = sum_bits(stage, geometry.weights_per_output());
      stage.output_bits = is_last ? static_cast<int>(round_up(stage.sum_bits, 8)) : stream_.activation_bits;
      stage.ending = is_last                                   ? Ending::kSums
                     : stage.output_bits <= kMostThresholdBits ? Ending::kThresholds
                                                               : Ending::kScaled;
    }
    take_input_as_it_comes(stage, pools);
    stages_.push_back(std::move(stage));
  }

  // The host can hand a dense layer its frame as one pixel. A later layer gets the pixels of the one before
  // it.
  void take_input_as_it_comes(StreamStage& stage, bool pools) const {
    constexpr std::int64_t kMostFlatBits = 1 << 15;
    const Shape& in = stage.input;
    const bool is_dense = !pools && stage.output.pixels() == 1 &&
                          stage.window.pad_top + stage.window.pad_left == 0 &&
                          stage.window.height == in.height && stage.window.width == in.width;
    if (is_dense) {
      const Shape flat{1, 1, static_cast<int>(in.elements())};
      stage.input = !stages_.empty()                                    ? stages_.back().output
                    : flat.channels * stage.input_bits <= kMostFlatBits ? flat
                                                                        : in;
      stage.window = {stage.input.height, stage.input.width};
    } else if (!stages_.empty() && in != stages_.back().output) {
      fail(stage.name + " reads its input in another shape");
    }
  }

  // With room for a threshold that no sum reaches.
  int sum_bits(const StreamStage& stage, std::int64_t weights) const {
    const LaneType type = design_.lane.type;
    const int activation = type == LaneType::kOffset ? 255 : (1 << stage.input_bits) - 1;
    const int weight = shifts(type)                               ? kLargestWeight
                       : has_signs(type) && stage.tap_scales == 0 ? 1
                                                                  : INT8_MAX;
    const int bits = std::bit_width<std::uint64_t>(weights * activation * weight + 1) + 1;
    if (bits > 32) fail(stage.name + " has sums of over 32 bits");
    return bits;
  }

  // What is wrong with the stage's folding, if anything.
  std::string objection(const StreamStage& stage) const {
    constexpr int kMostExactFloatLanes = 512;  // whose sum stays below 2^24
    if (static_cast<int>(design_.lane.type) < kSharedLaneTypes &&
        (stage.lanes < kLeastSharedLanes || !std::has_single_bit<unsigned>(stage.lanes)))
      return fmt::format("a power of two from {} for its {} lanes", kLeastSharedLanes, design_.lane_name());
    if (design_.lane.type == LaneType::kFp32 && stage.lanes > kMostExactFloatLanes)
      return fmt::format("at most {} fp32 lanes", kMostExactFloatLanes);
    if (stage.ending == Ending::kCells && stage.units % kGates != 0)
      return "units in fours, one for each gate";
    if (const int most = design_.bus.width_bits / stage.output_bits;
        &stage == &stages_.back() && stage.units > most)
      return fmt::format("at most {} units, whose results share a beat of the bus", most);
    return "";
  }

  void take_folding(StreamStage& stage, std::size_t index) const {
    stage.units = stream_.units[index];
    stage.lanes = stream_.lanes[index];
    if (const std::string needed = objection(stage); !needed.empty()) {
      fail(fmt::format("{} needs {}, and stream.units and stream.lanes give it {} x {}", stage.name, needed,
                       stage.units, stage.lanes));
    }
  }

  // The narrowest width for each number of passes.
  static std::set<int> widths(int count, int multiple) {
    std::set<int> all;
    for (int passes = 1; passes <= count; ++passes)
      all.insert(
          static_cast<int>(std::min<std::int64_t>(round_up(ceil_div(count, passes), multiple), kWidest)));
    return all;
  }

  double cycles_allowed() const { return design_.clock_mhz * 1e6 / stream_.target_fps; }

  // The smallest that keeps up, or else the fastest. A unit's accumulator and ending count as two lanes.
  void choose_folding(StreamStage& stage) const {
    const StageSizes sizes{design_, stage};
    std::set<int> lane_counts = widths(sizes.operands(), 1);
    for (int lanes = kLeastSharedLanes; lanes <= kWidest; lanes *= 2) lane_counts.insert(lanes);
    std::tuple<double, int, int, int> best{std::numeric_limits<double>::infinity(), 0, 1, 1};
    for (const int units : widths(sizes.sums(), sizes.recurs() ? kGates : 1)) {
      for (const int lanes : lane_counts) {
        stage.units = units;
        stage.lanes = lanes;
        if (!objection(stage).empty()) continue;
        best = std::min(best, {std::max<double>(sizes.frame_cycles(), cycles_allowed()), units * (lanes + 2),
                               units, lanes});
      }
    }
    std::tie(std::ignore, std::ignore, stage.units, stage.lanes) = best;
  }

  void require_rate(const StreamStage& stage) const {
    const std::int64_t cycles = StageSizes{design_, stage}.frame_cycles();
    if (static_cast<double>(cycles) <= cycles_allowed()) return;
    fail(fmt::format(
        "{} takes at least {} cycles a frame, which allows a stream.target_fps of {:.0f}, not {:.0f}",
        stage.name, cycles, std::floor(design_.clock_mhz * 1e6 / static_cast<double>(cycles)),
        stream_.target_fps));
  }

  void check_sizes(const StreamStage& stage) const {
    const StageSizes sizes{design_, stage};
    for (const auto& [name, value] : stage_fields(design_, stage)) {
      if (value >> kStageFieldBits != 0)
        fail(fmt::format("{} has {} as its {}, which has {} bits", stage.name, value, name, kStageFieldBits));
    }
    if (sizes.parameter_bytes() > kMostBytes || sizes.pixel_steps() > kMostRows ||
        std::int64_t{sizes.ring_rows()} * stage.input.width > kMostRows)
      fail(stage.name + " needs more memory than a stage can address");
  }

  void check_totals() const {
    constexpr std::int64_t kMostStored = (1 << 26) - 1;  // by one descriptor
    std::int64_t lanes = 0;
    for (const StreamStage& stage : stages_) lanes += StageSizes{design_, stage}.lanes();
    if (lanes > kMostLanes)
      fail(fmt::format("it would take {} lanes, and a stream has at most {}", lanes, kMostLanes));
    const StreamEnds ends(design_);
    const std::int64_t most = std::min(kMostBytes / ends.frame_bytes, kMostStored / ends.result_bytes);
    if (stream_.batch > most) fail(fmt::format("its frames allow a stream.batch of at most {}", most));
  }

  Design& design_;
  const Design::Stream& stream_;
  std::vector<StreamStage>& stages_;
  const Network& network_;
};

}  // namespace

Design folded(Design design, const Network& network) {
  if (!design.stream.enabled || !design.stream.stages.empty()) return design;
  Folder(design, network).fold();
  if (!has_values(network)) return design;
  for (std::size_t index = 0; index < design.stream.stages.size(); ++index) {
    StreamStage& stage = design.stream.stages[index];
    if (stage.ending == Ending::kMaxima) continue;
    const StageParameters parameters = lower_stage(design, network, index).parameters;
    if (timing_needs_weights(design)) stage.step_cycles = booth_step_cycles({design, stage}, parameters);
  }
  return design;
}

void require_foldable(Design design, const Network& network) { Folder(design, network).fold(); }

Precision precision_of(const Design& design) {
  using enum Precision::Weights;
  const LaneType type = design.lane.type;
  return {type == LaneType::kBinary    ? kBinary
          : type == LaneType::kTernary ? kTernary
          : shifts(type)               ? kPowersOfTwo
                                       : kBytes,
          static_cast<Precision::Scales>(design.stream.scales), design.stream.input_bits,
          design.stream.activation_bits};
}

}  // namespace hydrate
