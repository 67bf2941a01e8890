#include "model/import/quantiser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/base/error.hpp"
#include "model/import/equaliser.hpp"
#include "model/import/parallel.hpp"
#include "model/import/rounding.hpp"
#include "model/import/staircase.hpp"
#include "model/import/tied_ranges.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/graph.hpp"
#include "model/network/moves.hpp"
#include "model/network/scaling.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

constexpr float kLargestGain = 2;  // of the output stage
constexpr float kLargestResidualRatio = 63;
// The share of its residual's error that a convolution tries to cancel. What it cannot cancel counts as
// spread to restore, which amplifies noise; a half has three quarters of the benefit and a quarter of that
// harm.
constexpr float kResidualCorrection = 0.5F;
constexpr float kHeadroomWithoutData = 2;
constexpr float kInputHeadroom = 1.25F;
// Two classes that are both clipped would tie, and no generated input scores as high as a real one.
constexpr float kScoreHeadroom = 1.25F, kScoreHeadroomWithoutData = 5;

constexpr std::int64_t kMostValuesHeld = 470'000'000;  // of three bytes each
constexpr int kFewestSamples = 2, kMostSamples = 2048;
constexpr std::int64_t kValuesToCompare = 1 << 22;

std::vector<BFloat16> narrowed(const Floats& values) { return {values.begin(), values.end()}; }

// Makes the weights of some columns take the raw bytes of a tensor in place of its values.
void take_bytes(const Tensor& tensor, int first, int count, Affine& affine) {
  for (int out = 0; out < affine.weights.rows; ++out) {
    double sum = 0;
    for (float& weight : affine.weights.row(out).subspan(first, count)) sum += weight *= tensor.step;
    affine.bias[out] -= static_cast<float>(sum * tensor.zero_point);
  }
}

// Runs the float and the quantised network side by side over all the samples, a layer at a time.
class Quantiser {
 public:
  Quantiser(const FloatNetwork& trained, std::span<const Sample> samples, const QuantiseOptions& options)
      : trained_(trained),
        options_(options),
        network_(trained.outline),
        samples_(std::ssize(samples)),
        headroom_(options.samples_are_real ? 1 : kHeadroomWithoutData),
        owners_(range_owners(network_)),
        last_uses_(last_uses(network_)),
        ranges_(tied_ranges(trained, samples, headroom_)),
        floats_(owners_.size()),
        bytes_(samples_, std::vector<Bytes>(owners_.size())) {
    for (const Sample& sample : samples)
      floats_[0].push_back(narrowed(float_frame_of_sample(trained, sample)));
    if (!ranges_[0])
      ranges_[0] = measured_range("the input", Histogram(floats_[0]), std::max(headroom_, kInputHeadroom));
    take_range(0, network_.frame);
    if (network_.takes_pictures) network_.colours = colour_scales(trained.input, *ranges_[0]);
    for (std::int64_t s = 0; s < samples_; ++s) bytes_[s][0] = frame_of_sample(network_, samples[s]);
  }

  void quantise_layer(int index) {
    Layer& layer = network_.layers[index];
    reports_.emplace_back();
    run_float(index);
    const std::vector<BFloat16> activation = activation_by_code(index);
    const std::optional<Staircase> stairs = staircase_of(trained_, index);
    if (stairs) {
      std::optional<ByteRange>& range = ranges_[owners_[index + 1]];
      range = range.value_or(stairs->output_range());
      take_range(index + 1, layer.output);
      place_thresholds(network_, index, *stairs, fit_lines(index));
    } else {
      choose_ranges(index, activation);
      if (layer.table) fill_table(index);
      if (layer.has_output_stage()) scale_output_stage(index);
    }
    if (layer.kind == LayerKind::kLstm) fit_lstm(index);
    if (layer.kind == LayerKind::kConstant)
      layer.values = nearest_bytes(layer.output, trained_.layers[index].values);
    if (layer.relu || layer.table) apply(activation, floats_[index + 1]);
    run_quantised(index);
    if (layer.kind == LayerKind::kLstm) clear_row_padding(index);
    compare(index);
    release_unneeded(index);
  }

  Quantised finish() && {
    std::vector<Bytes> kept;
    kept.reserve(bytes_.size());
    for (auto& tensors : bytes_) kept.push_back(std::move(tensors[features()]));
    validate(network_);
    return {std::move(network_), std::move(reports_), std::move(kept)};
  }

 private:
  TensorId features() const { return options_.features.value_or(network_.last_tensor()); }

  Floats widened(TensorId id, std::int64_t sample) const {
    return {floats_[id][sample].begin(), floats_[id][sample].end()};
  }

  // Stops short of the ReLU and the activation.
  void run_float(int index) {
    floats_[index + 1].resize(samples_);
    parallel_for(samples_, [&](std::int64_t s) {
      std::vector<Floats> tensors(index + 1);
      for (const TensorId id : tensors_read(network_.layers[index])) tensors[id] = widened(id, s);
      floats_[index + 1][s] = narrowed(float_layer(trained_, index, tensors));
    });
  }

  std::vector<BFloat16> activation_by_code(int index) const {
    Floats values(BFloat16::kCodes);
    for (int code = 0; code < BFloat16::kCodes; ++code) values[code] = BFloat16::of_code(code);
    activate(trained_, index, values);
    return narrowed(values);
  }

  void apply(const std::vector<BFloat16>& activation, FloatValues& values) const {
    parallel_for(samples_, [&](std::int64_t s) {
      for (BFloat16& value : values[s]) value = activation[value.code()];
    });
  }

  ByteRange measured_range(std::string_view place, const Histogram& histogram, float headroom,
                           const std::function<float(float)>& activation = {}) const {
    const std::optional<ByteRange> range = histogram.least_error_range(activation);
    if (!range) refuse("{}: the float values of {} overflow, or are no numbers", network_.name, place);
    return {headroom * range->step, range->zero_point};
  }

  ByteRange output_range(int index, std::string_view place, const Histogram& histogram) const {
    const Layer& layer = network_.layers[index];
    const auto is_kin = [&](TensorId id) { return owners_[id] == owners_[index + 1]; };
    if (layer.table || std::ranges::none_of(outputs_of(network_), is_kin))
      return measured_range(place, histogram, headroom_);
    const float headroom = options_.samples_are_real ? kScoreHeadroom : kScoreHeadroomWithoutData;
    ByteRange range = measured_range(place, histogram, headroom);
    // Scores may all have had one sign, so the room is shared between the two ends.
    if (!layer.relu)
      range.zero_point = static_cast<std::uint8_t>(128 + (range.zero_point - 128.0) / headroom);
    const std::optional<ByteRange> bound =
        range_behind_staircase(trained_, network_, index, owners_[layer.input]);
    return bound && bound->step < range.step ? *bound : range;
  }

  void take_range(TensorId id, Tensor& tensor) const {
    const ByteRange range = ranges_[owners_[id]].value_or(ByteRange{});
    tensor = {tensor.shape, range.step, range.zero_point};
  }

  // What one step of the layer's sum is worth. For a convolution it is an estimate.
  float sum_step(int index) const {
    const Layer& layer = network_.layers[index];
    const float step = network_.tensor(layer.input).step;
    if (layer.kind == LayerKind::kMultiply) return step * network_.tensor(layer.residual.value_or(0)).step;
    if (layer.kind == LayerKind::kAveragePool) return step / static_cast<float>(fewest_averaged(layer));
    float largest = 0;
    for (const float weight : trained_.layers[index].weights.values)
      largest = std::max(largest, std::abs(weight));
    return step * largest / kLargestWeight;
  }

  static int fewest_averaged(const Layer& layer) {
    return layer.counts_padding ? layer.window.height * layer.window.width : 1;
  }

  // The output stage can amplify only so much.
  ByteRange within_reach(int index, ByteRange range) const {
    const Layer& layer = network_.layers[index];
    if (!layer.has_output_stage()) return range;
    range.step = std::max(range.step, sum_step(index) / kLargestGain);
    if (layer.residual && layer.kind != LayerKind::kMultiply)
      range.step = std::max(range.step, network_.tensor(*layer.residual).step / kLargestResidualRatio);
    return range;
  }

  void choose_ranges(int index, const std::vector<BFloat16>& activation) {
    Layer& layer = network_.layers[index];
    const std::string place = "layer " + layer.name;
    const TensorId owner = owners_[index + 1];
    const Histogram histogram = layer.keeps_range() ? Histogram() : Histogram(floats_[index + 1]);
    const ByteRange own = output_range(index, place, histogram.mapped(activation));
    if (!ranges_[owner]) ranges_[owner] = layer.table ? own : within_reach(index, own);
    take_range(index + 1, layer.output);
    if (!layer.table) return;
    const ByteRange stage =
        within_reach(index, measured_range(place, histogram, headroom_, activation_of(trained_, index)));
    layer.table = {stage.step, stage.zero_point};
  }

  // The range in which values leave the output stage.
  static Tensor stage_of(const Layer& layer) {
    return layer.table ? Tensor{layer.output.shape, layer.table->step, layer.table->zero_point}
                       : layer.output;
  }

  void fill_table(int index) {
    Layer& layer = network_.layers[index];
    Bytes every_byte(256);
    std::iota(every_byte.begin(), every_byte.end(), 0);
    const Tensor stage = stage_of(layer);
    Floats values = real_values(stage, every_byte);
    activate(trained_, index, values);
    layer.table = {stage.step, stage.zero_point, nearest_bytes(layer.output, values)};
  }

  void scale_output_stage(int index) {
    Layer& layer = network_.layers[index];
    const float step = stage_of(layer).step;
    if (layer.residual && layer.kind != LayerKind::kMultiply) {
      const float ratio = network_.tensor(*layer.residual).step / step;
      layer.residual_multiplier = residual_multiplier(std::min(ratio, kLargestResidualRatio));
    }
    for (const Line& line : fit_lines(index))
      layer.scales.push_back(channel_scale(line.gain / step, line.offset / step));
  }

  std::vector<Line> fit_lines(int index) {
    const Layer& layer = network_.layers[index];
    if (layer.kind == LayerKind::kConvolution) return fit_convolution(index);
    return layer.kind == LayerKind::kAveragePool ? averaging_lines(layer)
                                                 : std::vector<Line>{{sum_step(index), 0}};
  }

  // The padding is in the sum, as zero points, whether it counts or not.
  std::vector<Line> averaging_lines(const Layer& layer) const {
    const Tensor& input = network_.tensor(layer.input);
    const int area = layer.window.height * layer.window.width;
    std::vector<Line> lines;
    for (int count = fewest_averaged(layer); count <= area; ++count) {
      const double gain = double{input.step} / count;
      lines.push_back({gain, -gain * area * input.zero_point});
    }
    return lines;
  }

  // Takes the residual's part from a convolution's targets.
  void subtract_residual(TensorId id, std::int64_t sample, std::int64_t first,
                         std::span<float> targets) const {
    const Tensor& residual = network_.tensor(id);
    const std::int64_t size = residual.shape.elements();
    for (std::int64_t done = 0; done < std::ssize(targets); done += size) {
      const std::uint8_t* bytes = &bytes_[sample][id][first % size];
      const BFloat16* exact = &floats_[id][sample][first % size];
      for (std::int64_t i = 0; i < std::min(size, std::ssize(targets)); ++i) {
        const float error = residual.step * static_cast<float>(bytes[i] - residual.zero_point) - exact[i];
        targets[done + i] -= exact[i] + kResidualCorrection * error;
      }
    }
  }

  std::vector<Line> fit_convolution(int index) {
    Layer& layer = network_.layers[index];
    Examples examples{network_.geometry(layer)};
    for (const auto& tensors : bytes_) examples.inputs.emplace_back(tensors[layer.input]);
    examples.read_targets = [&](std::int64_t sample, std::int64_t first, std::span<float> targets) {
      std::copy_n(&floats_[index + 1][sample][first], targets.size(), targets.begin());
      if (layer.residual) subtract_residual(*layer.residual, sample, first, targets);
    };
    Affine affine = static_cast<const Affine&>(trained_.layers[index]);
    take_bytes(network_.tensor(layer.input), 0, affine.weights.columns, affine);

    LayerReport& report = reports_[index];
    report.pruned = options_.prune && examples.geometry.input.channels / layer.groups % kPruningGroup == 0;
    FittedWeights fitted = fit_weights(examples, affine, {report.pruned, options_.refit});
    report.method = fitted.method;
    layer.weights = std::move(fitted.weights);
    return std::move(fitted.lines);
  }

  // Each step's quantised input, and then the float network's hidden state before it.
  Bytes lstm_operands(int index, std::int64_t sample) const {
    const Layer& layer = network_.layers[index];
    const ByteView input = bytes_[sample][layer.input];
    const Bytes states = nearest_bytes(layer.output, widened(index + 1, sample));
    const std::int64_t steps = layer.output.shape.height, width = layer.cell.inputs + layer.cell.hidden;
    Bytes operands(steps * width, kHiddenZeroPoint);
    for (int step = 0; step < steps; ++step) {
      const std::int64_t row = row_of_step(layer, step);
      auto* state =
          std::copy_n(&input[row * std::ssize(input) / steps], layer.cell.inputs, &operands[row * width]);
      if (step == 0) continue;
      const std::int64_t before = row_of_step(layer, step - 1);
      std::copy_n(&states[before * layer.output.shape.channels], layer.cell.hidden, state);
    }
    return operands;
  }

  // Fits the gates as a matrix with an example for each step.
  void fit_lstm(int index) {
    Layer& layer = network_.layers[index];
    LstmLayer& cell = layer.cell;
    std::vector<Bytes> operands(samples_);
    FloatValues gates(samples_);
    parallel_for(samples_, [&](std::int64_t s) {
      operands[s] = lstm_operands(index, s);
      gates[s] = narrowed(float_steps(layer, trained_.layers[index], widened(layer.input, s)).gates.values);
    });
    const int steps = layer.output.shape.height;
    const Examples examples{{{steps, 1, cell.inputs + cell.hidden}, {steps, 1, kGates * cell.hidden}},
                            {operands.begin(), operands.end()},
                            [&](std::int64_t sample, std::int64_t first, std::span<float> targets) {
                              std::copy_n(&gates[sample][first], targets.size(), targets.begin());
                            }};
    Affine affine = static_cast<const Affine&>(trained_.layers[index]);
    take_bytes(network_.tensor(layer.input), 0, cell.inputs, affine);
    take_bytes(layer.output, cell.inputs, cell.hidden, affine);

    FittedWeights fitted = fit_weights(examples, affine, {.refit = options_.refit});
    reports_[index].method = fitted.method;
    cell.weights = std::move(fitted.weights);
    for (const Line& line : fitted.lines) {
      const double step = kGateStep[cell.scales.size() % kGates];
      cell.scales.push_back(channel_scale(line.gain / step, line.offset / step));
    }
  }

  void run_quantised(int index) {
    std::optional<Convolution> kernel;
    const auto run = [&](std::int64_t s) {
      bytes_[s][index + 1] = evaluate(network_, network_.layers[index], bytes_[s], kernel);
    };
    run(0);  // prepares the kernel
    parallel_for(samples_ - 1, [&](std::int64_t s) { run(s + 1); });
  }

  // No result depends on the rest of an LSTM's rows, but it would count as an error in the layers that move
  // it.
  void clear_row_padding(int index) {
    const Layer& layer = network_.layers[index];
    const int pitch = layer.output.shape.channels;
    for (auto& tensors : bytes_) {
      for (auto row = tensors[index + 1].begin(); row != tensors[index + 1].end(); row += pitch)
        std::fill(row + layer.cell.hidden, row + pitch, kHiddenZeroPoint);
    }
  }

  void compare(int index) {
    const Tensor& output = network_.layers[index].output;
    double error = 0, size = 0, clipped = 0, count = 0;
    for (std::int64_t s = 0; s < samples_ && count < kValuesToCompare; ++s) {
      const Floats found = real_values(output, bytes_[s][index + 1]), exact = widened(index + 1, s);
      for (std::size_t i = 0; i < exact.size(); ++i, ++count) {
        error += std::pow(found[i] - exact[i], 2);
        size += std::pow(exact[i], 2);
        clipped += is_clipped(output, exact[i]) ? 1 : 0;
      }
    }
    reports_[index].error = size > 0 ? std::sqrt(error / size) : 0;
    reports_[index].clipped = clipped / count;
  }

  void release_unneeded(int index) {
    for (TensorId id = 0; id <= index + 1; ++id) {
      if (last_uses_[id] > index || floats_[id].empty()) continue;
      floats_[id].clear();
      if (id == features()) continue;
      for (auto& tensors : bytes_) tensors[id] = Bytes();
    }
  }

  const FloatNetwork& trained_;
  QuantiseOptions options_;
  Network network_;
  std::int64_t samples_;
  float headroom_;
  std::vector<TensorId> owners_;
  std::vector<int> last_uses_;
  std::vector<std::optional<ByteRange>> ranges_;  // by owner
  std::vector<FloatValues> floats_;               // [tensor][sample]
  std::vector<std::vector<Bytes>> bytes_;         // [sample][tensor]
  std::vector<LayerReport> reports_;
};

}  // namespace

Quantised quantise(FloatNetwork trained, std::span<const Sample> samples, const QuantiseOptions& options,
                   const Progress& progress) {
  const int layers = trained.outline.last_tensor();
  if (options.samples_are_real)
    equalise_channels(trained, samples, options.features.value_or(layers), progress);
  Quantiser quantiser(trained, samples, options);
  for (int index = 0; index < layers; ++index) {
    progress("quantising layers", index, layers);
    quantiser.quantise_layer(index);
  }
  progress("quantising layers", layers, layers);
  return std::move(quantiser).finish();
}

int most_samples(const Network& outline) {
  const std::vector<int> last = last_uses(outline);
  std::int64_t peak = 1;
  for (int index = 0; index < outline.last_tensor(); ++index) {
    const Layer& layer = outline.layers[index];
    std::int64_t held = std::int64_t{kGates} * layer.cell.hidden * layer.output.shape.height;
    for (TensorId id = 0; id <= index + 1; ++id)
      held += last[id] >= index ? outline.tensor(id).shape.elements() : 0;
    peak = std::max(peak, held);
  }
  return static_cast<int>(std::clamp<std::int64_t>(kMostValuesHeld / peak, kFewestSamples, kMostSamples));
}

}  // namespace hydrate
