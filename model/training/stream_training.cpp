#include "model/training/stream_training.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/import/parallel.hpp"
#include "model/learning/enrolment.hpp"
#include "model/learning/scores.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/forecast.hpp"
#include "model/network/metadata.hpp"
#include "model/network/seeding.hpp"
#include "model/network/validate.hpp"
#include "model/training/component.hpp"

namespace hydrate::training {
namespace {

// Assumed, and only tried on a part of the training data.
constexpr int kChainBatch = 128, kChainEpochs = 8, kForecastBatch = 256, kForecastEpochs = 3;
constexpr std::int64_t kCalibrationFrames = 4096;
constexpr double kScoreDeviations = 4;  // that a score's byte spans on either side
constexpr double kStepDeviations = 4;   // of a centred series, that a forecaster sees as one

template <typename Value>
std::string digest_of(const std::vector<Value>& values) {
  return hash_of({reinterpret_cast<const char*>(values.data()), sizeof(Value) * values.size()});
}

// A range for each channel, over all steps.
void fit_channels(Network& outline, std::span<const Sample> samples) {
  const Shape shape = outline.frame.shape;
  std::vector<Sample> steps;
  for (const Sample& sample : samples) {
    const auto& values = std::get<Floats>(sample);
    for (auto step = values.begin(); step != values.end(); step += shape.channels)
      steps.emplace_back(Floats(step, step + shape.channels));
  }
  fit_input(outline, steps);
  outline.frame.shape = shape;
}

Bytes first_inputs(const Network& network, const DataSet& data) {
  const std::int64_t size = network.frame.shape.elements();
  Bytes inputs(data.size() * size);
  parallel_for(data.size(), [&](std::int64_t index) {
    std::vector<Bytes> tensors{frame_of_sample(network, data.sample(network, index))};
    if (std::optional<Convolution> none; network.layers[0].kind != LayerKind::kConvolution)
      tensors.push_back(evaluate(network, network.layers[0], tensors, none));
    std::ranges::copy(tensors.back(), inputs.begin() + index * size);
  });
  return inputs;
}

void adopt(Network& network, ChainResult& result, const Precision& precision, const DataSet& data) {
  for (std::size_t index = 0; Layer & layer : network.layers) {
    layer.weights = std::move(result.layers[index++].weights);
    layer.wide_weights =
        !layer.weights.empty() && (precision.weights == Precision::Weights::kBytes ||
                                   tap_scale_count(precision.scales, network.geometry(layer)) > 0);
  }
  const ChainLayer& last = result.layers.back();
  double reach = 0;
  for (std::size_t channel = 0; channel < last.middles.size(); ++channel)
    reach =
        std::max(reach, std::abs(last.middles[channel]) + kScoreDeviations * std::abs(last.spreads[channel]));
  std::vector<Bytes> frames(std::min(data.size(), kCalibrationFrames));
  for (std::int64_t index = 0; Bytes & frame : frames)
    frame = frame_of_sample(network, data.sample(network, index++ * data.size() / std::ssize(frames)));
  calibrate_chain(network, std::move(frames), precision.activation_bits, reach,
                  [&](int layer, int channel, const seeding::Moments& moments) {
                    const ChainLayer& learnt = result.layers[layer];
                    const double top = &learnt == &last ? 1 : (1 << precision.activation_bits) - 1;
                    // A channel that does not vary needs no steep line.
                    const double variance = moments.variance(channel);
                    const double gain = variance < kLeastVariance ? 0
                                                                  : top * learnt.spreads[channel] /
                                                                        std::sqrt(variance + kLeastVariance);
                    return SumLine{gain, top * learnt.middles[channel] - gain * moments.mean(channel)};
                  });
}

float step_for(Network network, const Windows& windows, std::span<const float> values) {
  const auto [least, most] = std::ranges::minmax(values);
  const double span = network.forecaster.step = most - least;  // in which nothing is clipped
  double squares = 0;
  for (std::int64_t index = 0; index < windows.size(); ++index) {
    for (const ForecastFrame frame(network, windows.history(index)); const float input : frame.inputs())
      squares += input * input;
  }
  const double step =
      kStepDeviations * span *
      std::sqrt(squares / static_cast<double>(windows.size() * network.frame.shape.elements()));
  if (!std::isnormal(static_cast<float>(step)))
    refuse("the series does not vary within a window, or varies beyond what a float holds");
  return static_cast<float>(step);
}

}  // namespace

Network bare_chain(const Network& network) {
  Network chain{.name = network.name,
                .frame = {network.frame.shape},
                .window = 1,
                .takes_pictures = network.takes_pictures,
                .photo = network.photo};
  for (const Layer& layer : network.layers) {
    if (layer.kind != LayerKind::kConvolution && layer.kind != LayerKind::kMaxPool) continue;
    chain.layers.push_back({.name = layer.name,
                            .kind = layer.kind,
                            .input = chain.last_tensor(),
                            .window = layer.window,
                            .output = {layer.output.shape}});
    chain.layers.back().input_view = layer.input_view;
  }
  return chain;
}

Material chain_material(const std::filesystem::path& path, const Network& outline, DataUse use,
                        const DataChoices& choices, const Progress& progress) {
  const std::vector<std::string> classes = class_names_of(outline);
  DataSet data = read_chosen(path, outline, use, choices, use == DataUse::kTraining);
  data.adopt_classes(classes);
  if (outline.takes_pictures && !data.samples.empty() && std::holds_alternative<Floats>(data.samples[0]))
    refuse("{}: its numbers are no colours from 0 to 255, which network '{}' takes", path.string(),
           outline.name);
  return checked(std::move(data), outline, progress);
}

StreamTrained train_chain(Network outline, const Precision& precision, const DataSet& data,
                          const Settings& settings, const Progress& progress) {
  if (!outline.takes_pictures) fit_channels(outline, data.samples);
  outline.input_names = data.input_names;
  quantise_input(outline, precision.input_bits);
  ChainJob job{{},
               outline,
               precision,
               precision.input_bits < 8 ? 1 : 0,
               first_inputs(outline, data),
               {data.labels.begin(), data.labels.end()}};
  const std::string subject =
      fmt::format("{} {} {} {} {} {}", write_metadata(outline), static_cast<int>(precision.weights),
                  static_cast<int>(precision.scales), precision.activation_bits, digest_of(job.inputs),
                  digest_of(job.labels));
  job.plan = plan_for(settings, kChainBatch, kChainEpochs, data.size(), subject, progress);
  if (data.size() / ceil_div(data.size(), job.plan.settings.batch) < 2)
    refuse("batch norm needs at least 2 samples in each --batch");
  ChainResult result = learn(job);
  adopt(outline, result, precision, data);
  validate(outline);
  return {std::move(outline), job.plan.settings.epochs, std::move(result.effort), job.plan.checkpoint};
}

StreamTrained train_forecaster(Network outline, FixedFormat format, const Series& series, std::int64_t rows,
                               const Settings& settings, const Progress& progress) {
  const Windows windows(series, outline, 0, rows);
  Forecaster& forecaster = outline.forecaster;
  forecaster = {forecaster.hidden, forecaster.outputs, forecaster.horizon, true};
  forecaster.step = step_for(outline, windows, std::span(series.values).first(rows * series.columns));
  const std::string subject = fmt::format("{} {} {} {} {}", write_metadata(outline), format.integer_bits,
                                          rows, series.columns, digest_of(series.values));
  const Plan plan = plan_for(settings, kForecastBatch, kForecastEpochs, windows.size(), subject, progress);
  const ForecastJob job{plan, outline, format.real(format.most()), windows.size(),
                        [&](std::span<const std::int64_t> examples) {
                          Floats batch;
                          for (const std::int64_t example : examples) {
                            const ForecastFrame frame(outline, windows.history(example));
                            batch.insert(batch.end(), frame.inputs().begin(), frame.inputs().end());
                            for (int output = 0; const float wanted : windows.wanted(example))
                              batch.push_back(frame.seen(output++, wanted));
                          }
                          return batch;
                        }};
  ForecastResult result = learn(job);
  forecaster = std::move(result.forecaster);
  return {std::move(outline), plan.settings.epochs, std::move(result.effort), plan.checkpoint};
}

}  // namespace hydrate::training
