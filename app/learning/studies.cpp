#include "app/learning/studies.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/base/error.hpp"
#include "model/import/accuracy.hpp"
#include "model/learning/damage.hpp"
#include "model/learning/scores.hpp"
#include "model/network/limits.hpp"

namespace hydrate {
namespace {

// Enrols classifiers on the clean training data, and scores them on the other.
class Bench {
 public:
  explicit Bench(const StudyInputs& study)
      : study_(study), learnt_(inputs(study.lesson.network, study.lesson.material)) {}

  std::vector<Steps> inputs(const Network& network, const Material& material, double noise = 0,
                            Caching caching = Caching::kKept) const {
    return classifier_inputs(
        network, features_of(network, material, study_.lesson.camera(), study_.progress, noise, caching));
  }

  // One for each repeat.
  std::vector<Classifier> classifiers(int dimensions, std::optional<int> passes = {}) const {
    std::vector<Classifier> made;
    EnrolSettings settings{dimensions, passes.value_or(study_.lesson.enrolment.passes),
                           study_.lesson.enrolment.seed};
    for (; std::ssize(made) < study_.repeats; ++settings.seed) {
      study_.progress("enrolling", 0, 0);
      made.push_back(enrol(learnt_, study_.lesson.material.data, settings).classifier);
    }
    return made;
  }

  double percent_right(const Classifier& classifier, std::span<const Steps> encoded) const {
    return 100 * agreement(nearest_classes(classifier, encoded), study_.check.data.labels);
  }

  std::vector<double> trials(std::span<const Classifier> classifiers, std::span<const Steps> checked) const {
    std::vector<double> all;
    for (const Classifier& each : classifiers) all.push_back(percent_right(each, encodings(each, checked)));
    return all;
  }

 private:
  const StudyInputs& study_;
  std::vector<Steps> learnt_;
};

StudyResult accuracies(std::vector<Curve> curves, std::vector<std::string> notes) {
  return {{{"accuracy", "%", std::move(curves)}}, std::move(notes)};
}

StudyResult study_dimensions(const StudyInputs& study) {
  for (const double value : study.values) {
    if (std::fmod(value, 8) != 0) refuse("--values: {} dimensions are not a multiple of 8", value);
  }
  const Bench bench(study);
  const std::vector<Steps> clean = bench.inputs(study.lesson.network, study.check);
  Curve bundled{"bundled"}, retrained{"retrained"};
  for (const double value : study.values) {
    bundled.trials.push_back(bench.trials(bench.classifiers(static_cast<int>(value), 0), clean));
    retrained.trials.push_back(bench.trials(bench.classifiers(static_cast<int>(value)), clean));
  }
  return accuracies({bundled, retrained},
                    {"The paper varied D from 256 to 8192, and did best from 4096 on."});
}

StudyResult study_noise(const StudyInputs& study) {
  const Bench bench(study);
  std::vector<std::vector<Steps>> noisy;
  for (const double value : study.values)
    noisy.push_back(bench.inputs(study.lesson.network, study.check, value));
  std::vector<Curve> curves;
  const int own = study.lesson.enrolment.dimensions;
  for (const int dimensions : {own / 4, own / 2, own, 2 * own}) {
    if (dimensions % 8 != 0 || dimensions > limits::kDimensions) continue;
    Curve& curve = curves.emplace_back(Curve{fmt::format("D = {}", dimensions)});
    const std::vector<Classifier> classifiers = bench.classifiers(dimensions);
    for (const auto& inputs : noisy) curve.trials.push_back(bench.trials(classifiers, inputs));
  }
  return accuracies(curves,
                    {"The paper says that doubling D makes up for 68 dB more input noise, and does not say "
                     "from what level. A deviation of 8 is a peak signal-to-noise ratio of 30 dB; each "
                     "doubling takes 6 dB. The repeats share their noise."});
}

StudyResult study_flips(const StudyInputs& study) {
  const Bench bench(study);
  const std::vector<Steps> clean = bench.inputs(study.lesson.network, study.check);
  const std::vector<std::vector<double>> empty(study.values.size());
  Curve in_vector{"in the encoded vector", empty}, in_exemplars{"in the exemplars", empty};
  Dice dice(study.lesson.enrolment.seed);
  for (const Classifier& classifier : bench.classifiers(study.lesson.enrolment.dimensions)) {
    const std::vector<Steps> encoded = encodings(classifier, clean);
    for (std::size_t index = 0; index < study.values.size(); ++index) {
      std::vector<Steps> flipped = encoded;
      for (Steps& steps : flipped) {
        for (Bytes& step : steps) flip_bits(step, study.values[index], dice);
      }
      in_vector.trials[index].push_back(bench.percent_right(classifier, flipped));
      Classifier damaged = classifier;
      flip_bits(damaged.exemplars, study.values[index], dice);
      in_exemplars.trials[index].push_back(bench.percent_right(damaged, encoded));
    }
  }
  return accuracies(
      {in_vector, in_exemplars},
      {"The paper claims tolerance of up to 30% flips in the encoded vector. Each step's vector has "
       "flips of its own, while an exemplar's stay."});
}

StudyResult study_weight_flips(const StudyInputs& study) {
  const Network& network = study.lesson.network;
  if (network.layers.empty()) refuse("the network {} has no weights to flip", network.name);
  const Bench bench(study);
  const std::vector<Classifier> classifiers = bench.classifiers(study.lesson.enrolment.dimensions);
  std::vector<Curve> curves{{network.is_video_pipeline() ? "in the CNN" : "in the weights"}};
  if (network.is_video_pipeline()) curves.push_back({"in the LSTM"});
  Dice dice(study.lesson.enrolment.seed);
  for (const double rate : study.values) {
    Network damaged = network;
    for (Layer& layer : damaged.layers) {
      for (auto* weights : {&layer.weights, &layer.cell.weights}) flip_weight_bits(*weights, rate, dice);
    }
    curves[0].trials.push_back(
        bench.trials(classifiers, bench.inputs(damaged, study.check, 0, Caching::kNone)));
    if (!network.is_video_pipeline()) continue;
    damaged.layers = network.layers;
    for (LstmLayer& layer : damaged.lstm) flip_weight_bits(layer.weights, rate, dice);
    curves[1].trials.push_back(bench.trials(classifiers, bench.inputs(damaged, study.check)));
  }
  const auto clean = bench.trials(classifiers, bench.inputs(network, study.check));
  return accuracies(
      curves,
      {fmt::format("Without flips the accuracy is {:.1f}%. The repeats share one set of flips at each rate.",
                   std::reduce(clean.begin(), clean.end()) / std::size(clean))});
}

StudyResult study_lambda(const StudyInputs& study) {
  struct Row {
    double lambda, bits, hd_accuracy;
  };
  constexpr std::array<Row, 5> kTable1{
      {{0, 3.3, 66.7}, {8e-5, 3.06, 66.3}, {1e-4, 3.03, 66.03}, {2e-4, 2.79, 63.9}, {4e-4, 2.68, 58.44}}};
  const std::vector<std::vector<double>> empty(study.values.size());
  Curve teacher{"teacher", empty}, student{"student, linear", empty}, hd{"student, HD", empty},
      bits{"ours", empty};
  Curve papers_hd{"paper, HD, 101 classes", empty, true}, papers_bits{"paper", empty, true};
  std::vector<std::filesystem::path> checkpoints;  // from which an interrupted study resumes
  training::Request request = study.training;
  request.camera = study.lesson.camera();
  request.enrolment = study.lesson.enrolment;
  for (std::size_t index = 0; index < study.values.size(); ++index) {
    request.settings.bit_weight = study.values[index];
    for (int repeat = 0; repeat < study.repeats; ++repeat) {
      request.settings.seed = request.enrolment.seed = study.lesson.enrolment.seed + repeat;
      const training::Trained trained =
          train(study.lesson.network, study.lesson.material, study.lesson.check, request, study.progress);
      checkpoints.push_back(trained.checkpoint);
      const training::Accuracies found = trained.accuracies.value_or(training::Accuracies{});
      teacher.trials[index].push_back(100 * found.teacher);
      student.trials[index].push_back(100 * found.student);
      hd.trials[index].push_back(100 * found.hd);
      bits.trials[index].push_back(trained.mean_bits());
    }
    if (const auto* row = std::ranges::find(kTable1, study.values[index], &Row::lambda);
        row != kTable1.end()) {
      papers_hd.trials[index] = {row->hd_accuracy};
      papers_bits.trials[index] = {row->bits};
    }
  }
  for (const auto& checkpoint : checkpoints) std::filesystem::remove(checkpoint);
  return {{{"bits", "mean of the layers", {bits, papers_bits}},
           {"accuracy", "%", {teacher, student, hd, papers_hd}}},
          {"The paper's Table 1 is for all of ResNet-50 and the LSTM, trained from scratch on UCF101. Its "
           "bits, like ours, count a sign and the exponents, and no code for zero."}};
}

}  // namespace

const std::vector<Study>& studies() {
  static const std::vector<Study> kAll{
      {"dimensions",
       "Dimensions",
       true,
       {256, 512, 1024, 2048, 4096, 8192},
       8,
       limits::kDimensions,
       study_dimensions},
      {"noise", "Input noise (deviation in steps of 1/255)", false, {0, 8, 16, 32}, 0, 255, study_noise},
      {"flips", "Share of bits flipped", false, {0, 0.1, 0.2, 0.3, 0.4, 0.45, 0.5}, 0, 1, study_flips},
      {"weight-flips",
       "Share of weights' bits flipped",
       true,
       {1e-5, 1e-4, 3e-4, 1e-3},
       1e-12,
       1,
       study_weight_flips},
      {"lambda", "Weight of the bit loss", false, {0, 8e-5, 1e-4, 2e-4, 4e-4}, 0, 1000, study_lambda, true}};
  return kAll;
}

}  // namespace hydrate
