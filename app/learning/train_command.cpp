#include <fmt/format.h>

#include "app/learning/lesson.hpp"
#include "app/learning/stream_commands.hpp"

namespace hydrate {
namespace {

void describe_layers(Printout& out, const training::Trained& trained) {
  Table table{1, {"Layer", "weights learnt", "theta 1", "theta 2", "levels", "bits"}};
  for (const auto& [name, weights, theta1, theta2, levels, bits] : trained.layers) {
    table.rows.push_back({name, grouped(static_cast<double>(weights)), fmt::format("{:.3f}", theta1),
                          fmt::format("{:.3f}", theta2), std::to_string(levels), std::to_string(bits)});
    out.json["layers"].push_back({{"name", name},
                                  {"weights", weights},
                                  {"theta", {theta1, theta2}},
                                  {"levels", levels},
                                  {"bits", bits}});
  }
  out.json["mean_bits"] = trained.mean_bits();
  out.add(table);
}

void describe_accuracies(Printout& out, const training::Accuracies& accuracies, const Lesson& lesson,
                         const Material& check, const LearningOptions& options) {
  const bool is_all_float = options.teacher || options.training.whole;
  out.json["check"] = {{"samples", check.size()},
                       {"teacher_accuracy", accuracies.teacher},
                       {"teacher_has_float_cnn", is_all_float},
                       {"student_accuracy", accuracies.student},
                       {"accuracy", accuracies.hd}};
  out.add({1,
           {fmt::format("On {} {}", counted(lesson.network, check),
                        options.hold_out ? "held out" : "of " + check.data.source.string()),
            "accuracy"},
           {{is_all_float ? "Teacher: float CNN, float LSTM" : "Teacher: 4-bit CNN, float LSTM",
             percent(accuracies.teacher)},
            {"Student: 4-bit, linear classifier", percent(accuracies.student)},
            {"Student: 4-bit, HD classifier, bit-exact", percent(accuracies.hd)}}});
}

}  // namespace

Outcome train_command(const SharedOptions& shared, const LearningOptions& options, const Progress& progress) {
  if (const Design design = shared.stated_design(options.design); design.stream.enabled)
    return train_stream(shared, options, design, progress);
  refuse_options(options, {"--horizon"}, "a video pipeline");
  Printout out;
  const std::filesystem::path file = options.output.value_or("");
  const NetworkOutput output(file, shared);
  training::Request request = training_request(options, progress);
  const Lesson lesson = prepare_lesson(shared, options, true, progress,
                                       [&](const Network& network) { check_trainable(network, request); });
  request.camera = lesson.camera();
  request.enrolment = lesson.enrolment;
  training::Trained trained = train(lesson.network, lesson.material, lesson.check, request, progress);
  Origin& origin = trained.network.origin;
  origin.lstm = origin.exemplars = lesson.source();
  if (request.settings.whole)
    origin.cnn = origin.cnn == kSeeded ? origin.lstm : origin.cnn + ", then " + origin.lstm;
  output.save(trained.network);
  std::filesystem::remove(trained.checkpoint);

  const std::vector<double>& losses = trained.run.effort.losses;
  out.describe(lesson, trained.network, trained.enrolment);
  out.json.update({{"output", file.string()},
                   {"whole", request.settings.whole},
                   {"tracked_features", trained.tracked},
                   {"teacher_loss", losses[0]},
                   {"distillation_loss", losses[1]}});
  out.describe(trained.run.effort, trained.epochs, request.settings.whole ? "CNN and LSTM" : "the LSTM");
  if (trained.tracked > 0)
    out.add("Trackers",
            fmt::format("{} of the first layer's units are built to follow the ranges of {} features",
                        2 * trained.tracked, trained.tracked));
  out.add("Last losses", fmt::format("teacher {:.3f} nats, distillation {:.3f} nats", losses[0], losses[1]));
  if (request.settings.whole) {
    out.json["feature_error"] = trained.feature_error;
    out.add("Features",
            fmt::format("the student's are {:.2f} steps RMS from the bit-exact ones", trained.feature_error));
  }
  out.add("Wrote", file.string());
  describe_layers(out, trained);
  if (trained.accuracies && lesson.check)
    describe_accuracies(out, *trained.accuracies, lesson, *lesson.check, options);
  return out.finish(shared);
}

}  // namespace hydrate
