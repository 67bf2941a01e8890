#include "model/training/training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/base/error.hpp"
#include "model/import/accuracy.hpp"
#include "model/import/rounding.hpp"
#include "model/learning/scores.hpp"
#include "model/network/metadata.hpp"
#include "model/network/reference.hpp"
#include "model/network/scaling.hpp"
#include "model/training/component.hpp"
#include "model/training/trackers.hpp"

namespace hydrate::training {
namespace {

constexpr int kUsualBatch = 32, kUsualEpochs = 6;

void describe_features(Job& job, std::span<const Steps> features) {
  std::vector<double> sums(job.network.features());
  double count = 0, squares = 0;
  for (const Steps& steps : features) {
    for (const Bytes& step : steps) {
      for (std::size_t i = 0; i < step.size(); ++i) {
        sums[i] += step[i];
        squares += step[i] * step[i];
      }
      ++count;
    }
  }
  for (const double sum : sums) {
    job.centre.push_back(static_cast<float>(sum / count));
    squares -= sum * sum / count;
  }
  job.spread = std::sqrt(std::max(squares / (count * std::size(sums)), 1.0));
}

std::string subject_of(const Network& network, const Material& material, const Request& request) {
  std::string text =
      fmt::format("{} {}x{} {} {}", digest_of_cnn(network), request.camera.width, request.camera.height,
                  request.teacher ? request.teacher->digest : "", fmt::join(material.data.labels, ","));
  text += write_metadata({.lstm = network.lstm, .window = network.window, .spacing = network.spacing});
  for (const Clip& clip : material.clips) text += clip.digest;
  return text;
}

LayerBits bits_of(const std::string& name, const TrainedLayer& layer) {
  unsigned sizes = 0;
  for (const std::int8_t weight : layer.weights) sizes |= std::abs(weight);
  const int levels = sizes == 0 ? 1 : static_cast<int>(std::bit_width(sizes)) - std::countr_zero(sizes);
  return {name,         std::ssize(layer.weights),
          layer.theta1, layer.theta2,
          levels,       1 + static_cast<int>(std::bit_width(levels - 1U))};
}

void adopt(TrainedLayer& from, auto& layer) {
  layer.weights = std::move(from.weights);
  layer.scales.resize(from.gains.size());
  std::ranges::transform(from.gains, from.offsets, layer.scales.begin(), channel_scale);
}

void adopt_weights(Trained& trained, const Trackers& trackers) {
  Network& network = trained.network;
  for (std::size_t index = 0; index < trained.run.cnn.size(); ++index) {
    if (network.layers[index].weights.empty()) continue;
    trained.layers.push_back(bits_of(network.layers[index].name, trained.run.cnn[index]));
    adopt(trained.run.cnn[index], network.layers[index]);
  }
  std::vector<TrainedLayer>& lstm = trained.run.lstm;
  for (std::size_t index = 0; index < lstm.size(); ++index)
    trained.layers.push_back(bits_of(fmt::format("lstm{}", index), lstm[index]));
  add_trackers(network, trackers, lstm);
  for (std::size_t index = 0; index < lstm.size(); ++index) adopt(lstm[index], network.lstm[index]);
  trained.tracked = std::ssize(trackers.features);
}

double feature_error(const Network& network, ByteView frames, std::span<const float> student) {
  Reference reference(network);
  const ByteView first = frames.first(network.frame.shape.elements());
  const Bytes exact = reference.tensors(Bytes(first.begin(), first.end())).back();
  double squares = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) squares += std::pow(student[i] - exact[i], 2);
  return std::sqrt(squares / std::size(exact));
}

// A clip's windows add their scores.
double accuracy_of(std::span<const float> scores, const Examples& examples, const Labelling& labelling) {
  const std::size_t classes = labelling.class_names.size();
  std::vector<Floats> sums(labelling.labels.size(), Floats(classes));
  for (std::size_t i = 0; i < scores.size(); ++i)
    sums[examples.clips_of_windows()[i / classes]][i % classes] += scores[i];
  std::vector<int> found(sums.size());
  std::ranges::transform(sums, found.begin(),
                         [](const Floats& sum) { return std::ranges::max_element(sum) - sum.begin(); });
  return agreement(found, labelling.labels);
}

}  // namespace

double Trained::mean_bits() const {
  double sum = 0;
  for (const LayerBits& layer : layers) sum += layer.bits;
  return sum / std::size(layers);
}

void check_trainable(const Network& network, const Request& request) {
  if (!network.is_video_pipeline()) {
    refuse(
        "{}: is no video pipeline, and so has no LSTM to train; with a stream as its --design, its own "
        "layers learn, "
        "and 'hydrate enroll' teaches any network classes",
        network.name);
  }
  if (request.settings.whole && std::ranges::count(network.layers, LayerKind::kLstm, &Layer::kind) > 0)
    refuse("--whole: {} has an LSTM layer within its CNN, which cannot be trained", network.name);
  if (request.teacher) {
    const Network& cnn = request.teacher->network.outline;
    if (cnn.frame.shape != network.frame.shape || cnn.features() != network.features())
      refuse("--teacher: {} has another frame or other features than {}", cnn.name, network.name);
  }
  require_component();
}

Trained train(const Network& network, const Material& material, const std::optional<Material>& check,
              const Request& request, const Progress& progress) {
  const Examples::Source source{network, request.camera, request.settings.whole, request.teacher};
  const Examples examples(source, material, progress);
  std::optional<Examples> checks;
  if (check) checks.emplace(source, *check, progress);

  Job job{plan_for(request.settings, kUsualBatch, kUsualEpochs, material.size(),
                   subject_of(network, material, request), progress),
          network,
          static_cast<int>(material.data.class_names.size()),
          {material.data.labels.begin(), material.data.labels.end()}};
  job.examples = [&](auto clips, int epoch) { return examples.drawn(clips, epoch, request.settings.seed); };
  job.checks = checks ? std::ssize(checks->clips_of_windows()) : 0;
  job.check = [&](auto windows) { return checks->windows(windows); };
  describe_features(job, examples.features());
  job.trackers = choose_trackers(network, examples.features(), request.settings.trackers);
  for (const Layer& layer : network.layers) {
    job.pruned.push_back(request.settings.whole &&
                         network.geometry(layer).input.channels / layer.groups % kPruningGroup == 0 &&
                         is_pruned(Floats(layer.weights.begin(), layer.weights.end())));
  }
  Trained trained{.network = network,
                  .epochs = job.plan.settings.epochs,
                  .run = learn(job),
                  .checkpoint = job.plan.checkpoint};
  adopt_weights(trained, job.trackers);
  Network& student = trained.network;
  if (request.settings.whole) {
    student.own_classifier.clear();  // it was made for the features as they were
    const std::vector<std::int64_t> first{0};
    trained.feature_error =
        feature_error(student, job.examples(first, 0).inputs, trained.run.student_features);
  }
  trained.enrolment =
      enrol(classifier_inputs(student, features_of(student, material, request.camera, progress)),
            material.data, request.enrolment);
  student.classifier = trained.enrolment.classifier;
  if (!check) return trained;
  trained.accuracies = {
      accuracy_of(trained.run.teacher_scores, *checks, check->data),
      accuracy_of(trained.run.student_scores, *checks, check->data),
      agreement(classes_from(student, features_of(student, *check, request.camera, progress)),
                check->data.labels)};
  return trained;
}

}  // namespace hydrate::training
