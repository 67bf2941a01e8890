#include "model/import/loudness_split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "model/import/equaliser.hpp"
#include "model/import/rounding.hpp"
#include "model/import/staircase.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

constexpr double kTolerableError = 0.08;  // that one range for all channels causes in the layers after them
constexpr float kStepsToPeak = 400;       // a range of least error clips the rarest values
constexpr std::size_t kTrialSamples = 8;
constexpr int kClasses = 4;  // each two octaves below the one before

using Readers = std::map<TensorId, std::vector<int>>;

// The outputs of plain convolutions with tables, which only convolutions read whose weights may change.
Readers find_candidates(const FloatNetwork& network) {
  const Network& outline = network.outline;
  Readers candidates;
  for (int index = 0; const Layer& layer : outline.layers) {
    for (const TensorId id : tensors_read(layer)) {
      if (!candidates.contains(id)) continue;
      candidates[id].push_back(index);
      if (layer.kind != LayerKind::kConvolution || id != layer.input ||
          outline.geometry(layer).input.channels % outline.tensor(id).shape.channels != 0 ||
          are_powers_of_two(network.layers[index].weights))
        candidates.erase(id);
    }
    ++index;
    if (layer.kind == LayerKind::kConvolution && layer.table && layer.groups == 1 && !layer.residual &&
        !staircase_of(network, index - 1))
      candidates[index];
  }
  for (const TensorId id : outputs_of(outline)) candidates.erase(id);
  return candidates;
}

// For each candidate, the RMS error that rounding it causes in its readers, over their RMS.
std::map<TensorId, double> rounding_errors(const FloatNetwork& network, const Readers& candidates,
                                           const PerChannel& peaks, std::span<const Sample> samples) {
  std::map<TensorId, double> errors, sizes;
  for (const Sample& sample : samples.first(std::min(samples.size(), kTrialSamples))) {
    std::vector<Floats> tensors = float_tensors(network, float_frame_of_sample(network, sample));
    for (const auto& [id, readers] : candidates) {
      const float step = std::max(std::ranges::max(peaks[id]), 1e-20F) / kStepsToPeak;
      Floats rounded = tensors[id];
      for (float& value : rounded) value = step * std::round(value / step);
      tensors[id].swap(rounded);
      for (const int reader : readers) {
        Floats found = float_layer(network, reader, tensors);
        activate(network, reader, found);
        for (std::size_t i = 0; i < found.size(); ++i) {
          errors[id] += std::pow(found[i] - tensors[reader + 1][i], 2);
          sizes[id] += std::pow(tensors[reader + 1][i], 2);
        }
      }
      tensors[id].swap(rounded);
    }
  }
  for (auto& [id, error] : errors) error = sizes[id] > 0 ? std::sqrt(error / sizes[id]) : 0;
  return errors;
}

struct LoudnessClass {
  std::vector<int> channels;
  float peak = 0;
};

// The loudest first.
std::vector<LoudnessClass> sort_channels(const Floats& peaks) {
  const float loudest = std::ranges::max(peaks);
  std::vector<LoudnessClass> classes(kClasses);
  for (int channel = 0; const float peak : peaks) {
    LoudnessClass& own =
        classes[peak > 0 ? static_cast<int>(std::min(std::log2(loudest / peak) / 2, kClasses - 1.0F)) : 0];
    own.channels.push_back(channel++);
    own.peak = std::max(own.peak, peak);
  }
  std::erase_if(classes, [](const LoudnessClass& each) { return each.channels.empty(); });
  return classes;
}

// Puts the channels of a concatenation back in their order.
Sources restoring(const Shape& shape, const std::vector<LoudnessClass>& classes) {
  Sources sources{.channels = std::vector<int>(shape.channels)};
  for (int row = 0; row < shape.height; ++row) sources.rows.push_back(row * shape.width * shape.channels);
  for (int column = 0; column < shape.width; ++column) sources.columns.push_back(column * shape.channels);
  for (int place = 0; const LoudnessClass& each : classes) {
    for (const int channel : each.channels) sources.channels[channel] = place++;
  }
  return sources;
}

// The layer that writes `id` becomes the gather, and the new ones go before it.
void split(FloatNetwork& network, TensorId id, const std::vector<LoudnessClass>& classes,
           const std::vector<int>& readers) {
  Network& outline = network.outline;
  const Layer whole = outline.layers[id - 1];
  const FloatLayer trained = std::exchange(network.layers[id - 1], {});
  const Shape& shape = whole.output.shape;
  const auto named = [&](const std::string& suffix) {
    std::string name = whole.name + suffix;
    while (std::ranges::count(outline.layers, name, &Layer::name) > 0) name += '_';
    return name;
  };

  std::vector<Layer> parts;
  std::vector<FloatLayer> values;
  Floats gains(shape.channels);
  for (const auto& [channels, peak] : classes) {
    const float gain = classes.front().peak / peak;
    Layer& part = parts.emplace_back(whole);
    part.name = named(fmt::format(".part{}", parts.size()));
    part.output.shape.channels = static_cast<int>(channels.size());
    FloatLayer& own = values.emplace_back();
    own.weights = Matrix(part.output.shape.channels, trained.weights.columns);
    own.activation = [gain, inner = trained.activation](float value) { return gain * inner(value); };
    for (const int channel : channels) {
      std::ranges::copy(trained.weights.row(channel), own.weights[std::ssize(own.bias)]);
      own.bias.push_back(trained.bias[channel]);
      gains[channel] = gain;
    }
  }
  for (const int reader : readers) {
    const Geometry geometry = outline.geometry(outline.layers[reader]);
    apply_gains(geometry, gains, Floats(geometry.output.channels, 1), network.layers[reader]);
  }
  std::vector<TensorId> later_parts(parts.size() - 1);
  std::iota(later_parts.begin(), later_parts.end(), id + 1);
  parts.push_back({.name = named(".joined"),
                   .kind = LayerKind::kConcat,
                   .input = id,
                   .output = {shape},
                   .further_inputs = later_parts});
  values.emplace_back();

  const auto added = static_cast<int>(parts.size());
  const auto move_on = [&](TensorId& read) { read += read >= id ? added : 0; };
  for (Layer& layer : outline.layers) {
    move_on(layer.input);
    if (layer.residual) move_on(*layer.residual);
    std::ranges::for_each(layer.further_inputs, move_on);
  }
  std::ranges::for_each(outline.further_outputs, move_on);
  outline.layers[id - 1] = {.name = whole.name,
                            .kind = LayerKind::kGather,
                            .input = id + added - 1,
                            .output = {shape},
                            .sources = restoring(shape, classes)};
  outline.layers.insert(outline.layers.begin() + id - 1, parts.begin(), parts.end());
  network.layers.insert(network.layers.begin() + id - 1, values.begin(), values.end());
}

}  // namespace

void split_by_loudness(FloatNetwork& network, std::span<const Sample> samples, const Progress& progress) {
  const Readers candidates = find_candidates(network);
  if (candidates.empty()) return;
  const PerChannel peaks = measure_peaks(network, samples, progress);
  const std::map<TensorId, double> errors = rounding_errors(network, candidates, peaks, samples);
  std::vector<std::string> names;
  // From the last, so that the earlier tensors keep their numbers.
  for (auto each = errors.rbegin(); each != errors.rend(); ++each) {
    const auto& [id, error] = *each;
    if (!(error > kTolerableError)) continue;
    const std::vector<LoudnessClass> classes = sort_channels(peaks[id]);
    if (classes.size() < 2) continue;
    names.insert(names.begin(), network.outline.layers[id - 1].name);
    std::vector<int> readers;
    for (int index = id; index < network.outline.last_tensor(); ++index) {
      if (network.outline.layers[index].input == id &&
          network.outline.layers[index].kind == LayerKind::kConvolution)
        readers.push_back(index);
    }
    split(network, id, classes, readers);
  }
  if (names.empty()) return;
  network.outline.notes.push_back(
      fmt::format("These layers are split, so that their quiet channels keep their precision: {}. That costs "
                  "time on the accelerator; 'hydrate import --keep-layers' leaves them whole.",
                  fmt::join(names, ", ")));
}

}  // namespace hydrate
