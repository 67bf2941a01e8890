#include <fmt/format.h>

#include "app/learning/lesson.hpp"
#include "model/base/error.hpp"
#include "model/import/accuracy.hpp"
#include "model/learning/scores.hpp"

namespace hydrate {

Outcome enroll_command(const SharedOptions& shared, const LearningOptions& options,
                       const Progress& progress) {
  if (options.data.size() > 1)
    refuse("enroll takes one folder or table; with --add NAME, it takes several clips");
  if (!options.output) refuse("--output is required (see --help)");
  Printout out;
  const NetworkOutput output(*options.output, shared);
  Lesson lesson = prepare_lesson(shared, options, false, progress);
  Network& network = lesson.network;
  const Enrolment enrolment =
      enrol(classifier_inputs(network, features_of(network, lesson.material, lesson.camera(), progress)),
            lesson.material.data, lesson.enrolment);
  network.classifier = enrolment.classifier;
  network.origin.exemplars = lesson.source();
  output.save(network);

  out.describe(lesson, network, enrolment);
  if (const auto& check = lesson.check) {
    const double accuracy = agreement(
        classes_from(network, features_of(network, *check, lesson.camera(), progress)), check->data.labels);
    out.json["check"] = {{"samples", check->size()}, {"accuracy", accuracy}};
    out.add("Accuracy", fmt::format("{} on {} {}", percent(accuracy), counted(network, *check),
                                    options.hold_out ? "held out" : "of " + check->data.source.string()));
  }
  out.json["output"] = options.output->string();
  out.add("Wrote", options.output->string());
  return out.finish(shared);
}

}  // namespace hydrate
