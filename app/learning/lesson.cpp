#include "app/learning/lesson.hpp"

#include <fmt/format.h>

#include "app/import_command.hpp"
#include "app/network_notes.hpp"
#include "model/base/configs.hpp"
#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/import/fine_classifier.hpp"
#include "model/import/importer.hpp"
#include "model/network/network_file.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

Network starting_network(const SharedOptions& shared, const LearningOptions& options, const Design& design,
                         const Progress& progress) {
  if (!options.names_network && holds_numbers(options.data[0]))
    return {.name = "hd", .window = 1, .takes_pictures = false};
  NetworkRequest request = shared.network_request(design, true);
  request.cuts_dimensions = false;
  return open_network(request, progress);
}

void append(std::vector<std::string>& notes, const std::vector<std::string>& more) {
  for (const std::string& note : more) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

// The smallest first, so that a stray label shows.
std::string class_sizes(const Labelling& data) {
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::pair<std::int64_t, std::string>> sizes;
  for (const std::string& name : data.class_names) sizes.emplace_back(0, name);
  for (const int label : data.labels) ++sizes[label].first;
  std::ranges::stable_sort(sizes, {}, [](const auto& size) { return size.first; });
  std::vector<std::string> named;
  for (const auto& [count, name] : std::span(sizes).first(std::min(sizes.size(), kMostNamed)))
    named.push_back(fmt::format("{} ({})", name, count));
  return fmt::format("The {}classes and their samples: {}.", sizes.size() > kMostNamed ? "smallest " : "",
                     fmt::join(named, ", "));
}

}  // namespace

std::string Lesson::source() const {
  const fs::path path = fs::absolute(material.data.source).lexically_normal();
  return fmt::format("{} of {}", counted(network, material),
                     (path.has_filename() ? path : path.parent_path()).filename().string());
}

Lesson prepare_lesson(const SharedOptions& shared, const LearningOptions& options, bool renews_lstm,
                      const Progress& progress, const std::function<void(const Network&)>& vet) {
  Lesson lesson{shared.stated_design(options.design)};
  if (lesson.design.stream.enabled)
    refuse("design '{}' is a stream, and so has no HD classifier; 'hydrate train' teaches its network",
           lesson.design.name);
  lesson.enrolment = options.enrolment;
  lesson.enrolment.dimensions = lesson.design.hd.dimensions;
  Network& network = lesson.network = starting_network(shared, options, lesson.design, progress);
  if (vet) vet(network);
  if (network.forecasts()) refuse("{}: is a forecaster, which has no classes", network.name);
  if (options.spacing && !network.is_video_pipeline())
    refuse("--spacing: {} is no video pipeline, and so has no window", network.name);

  const bool takes_any_rows = network.layers.empty() && !network.takes_pictures;
  if (takes_any_rows) {
    network.frame.shape = {1, 1, 0};
    network.input_names.clear();
  }

  DataSet data = read_chosen(options.data[0], network, DataUse::kTraining, options.choices);
  data.adopt_classes(data.names_in_use());
  for (const std::string& name : data.class_names) check_class_name(name);
  if (data.class_names.size() < 2) {
    refuse("{}: has only the class '{}'; 'hydrate enroll --add' adds one to a network", data.source.string(),
           data.class_names[0]);
  }
  if (takes_any_rows) {
    network.frame.shape.channels = static_cast<int>(std::get<Floats>(data.samples[0]).size());
    network.input_names = data.input_names;
  }
  if (network.is_video_pipeline()) centre_region(network, lesson.camera().width, lesson.camera().height);
  std::optional<DataSet> check;
  if (options.check) {
    check = read_chosen(*options.check, network, DataUse::kTest, options.choices, false);
    check->adopt_classes(data.class_names);
  }
  lesson.material = checked(std::move(data), network, progress);
  if (check) lesson.check = checked(std::move(*check), network, progress);
  if (options.hold_out)
    std::tie(lesson.material, lesson.check) = hold_out(lesson.material, *options.hold_out);

  if (takes_any_rows) fit_input(network, lesson.material.data.samples);
  if (network.is_video_pipeline() && (options.spacing || renews_lstm || network.origin.lstm == kSeeded)) {
    const bool is_stated = network.spacing > 1 && network.origin.lstm == kSeeded;  // by a description
    network.spacing = options.spacing.value_or(
        is_stated ? network.spacing : spacing_for(lesson.material.clips, network.window));
  }
  const std::string other_camera =
      renews_lstm || network.origin.lstm == kSeeded ? "" : camera_note(network, lesson.design);
  if (network.is_video_pipeline()) network.photo = lesson.camera();
  network.host_nodes.clear();  // the HD classifier takes their place

  if (!takes_any_rows) lesson.material.data.note_clipping(network);
  lesson.notes = lesson.material.data.notes;
  if (!other_camera.empty()) lesson.notes.push_back(other_camera);
  if (!network.layers.empty() && network.origin.cnn == kSeeded && !options.training.whole)
    lesson.notes.emplace_back(
        "The CNN is seeded, so its features say little; 'hydrate import' makes a trained one.");
  if (network.is_video_pipeline() && network.origin.lstm == kSeeded && !renews_lstm)
    lesson.notes.emplace_back("The LSTM is seeded; 'hydrate train' would learn one.");
  if (!lesson.check) return lesson;
  append(lesson.notes, lesson.check->data.notes);
  if (options.check && lesson.check->clips.empty() &&
      fs::equivalent(lesson.check->data.source, lesson.material.data.source))
    lesson.notes.emplace_back("It is checked on the data that it has learnt, so the accuracy is too high.");
  if (const std::int64_t shared_files = count_shared(lesson.material, *lesson.check); shared_files > 0) {
    lesson.notes.push_back(fmt::format(
        "{} of the files to check on are also learnt from, so the accuracy is too high.", shared_files));
  }
  return lesson;
}

training::Request training_request(const LearningOptions& options, const Progress& progress) {
  training::Request request{options.training};
  request.settings.seed = options.enrolment.seed;
  if (!options.teacher) return request;
  FloatNetwork cnn = read_trained(*options.teacher, {}, progress);
  settle_input(cnn);
  if (ends_in_classifier(cnn.outline)) {
    cnn.outline.layers.pop_back();
    cnn.layers.pop_back();
  }
  std::string digests =
      fmt::format("{} {}", fmt::join(cnn.input.mean, " "), fmt::join(cnn.input.spread, " "));
  for (const FloatLayer& layer : cnn.layers) {
    for (const Floats* values : {&layer.weights.values, &layer.bias, &layer.values})
      digests += hash_of({reinterpret_cast<const char*>(values->data()), sizeof(float) * values->size()});
    for (int x = -8; x <= 8 && layer.activation; ++x)
      digests += fmt::to_string(layer.activation(static_cast<float>(x)));
  }
  digests += digest_of_cnn(cnn.outline);
  request.teacher = {std::move(cnn), hash_of(digests)};
  return request;
}

NetworkOutput::NetworkOutput(const fs::path& file, const SharedOptions& shared) : file_(file) {
  std::error_code absent;
  const bool is_renewed = fs::equivalent(file, find_config("networks", shared.network), absent);
  check_output(file);
  if (is_renewed) replaced_digest_ = hash_of_file(file);
}

void NetworkOutput::save(Network& network) const {
  if (replaced_digest_) {
    if (hash_of_file(file_) != *replaced_digest_)
      refuse("{}: something else has changed it meanwhile, and it stays so; run the command again",
             file_.string());
    InputGuard::allow_replacing(file_);
  }
  network.name = file_.stem();
  save_network(network, file_);
}

void Printout::describe(const Lesson& lesson, const Network& taught, const Enrolment& enrolment) {
  const Classifier& hd = taught.classifier;
  json.update({{"network", taught.name},
               {"data", lesson.material.data.source.string()},
               {"samples", lesson.material.size()},
               {"classes", hd.classes},
               {"class_names", hd.class_names},
               {"dimensions", hd.dimensions},
               {"spacing", taught.spacing},
               {"passes", enrolment.passes},
               {"bundled_training_accuracy", enrolment.bundled_accuracy},
               {"training_accuracy", enrolment.accuracy}});
  add("Data", fmt::format("{}, in {} classes", lesson.source(), hd.classes));
  append(notes, {class_sizes(lesson.material.data)});
  if (taught.is_video_pipeline())
    add("Window", fmt::format("{} frames, {} apart", taught.window, taught.spacing));
  add("Exemplars",
      fmt::format(
          "{} dimensions; right on {} of that data when bundled, and {} after retraining (passes: {})",
          hd.dimensions, percent(enrolment.bundled_accuracy), percent(enrolment.accuracy), enrolment.passes));
  append(notes, notes_on_network(taught));
  append(notes, lesson.notes);
  note_misfit(notes, taught, lesson.design);
}

void Printout::describe(const training::Effort& effort, int epochs, const std::string& subject) {
  json.update({{"device", effort.device},
               {"epochs", epochs},
               {"steps", effort.steps},
               {"resumed_steps", effort.resumed_steps}});
  add("Trained",
      fmt::format("{} on the {}: epochs {}, steps {}{}", subject, effort.device, epochs, effort.steps,
                  effort.resumed_steps > 0 ? fmt::format(", resumed after {}", effort.resumed_steps) : ""));
}

Outcome Printout::finish(const SharedOptions& shared, ExitStatus status) {
  json["notes"] = notes;
  json["host_seconds"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  if (shared.json) return {dumped(json), status};
  std::string text = head_.text() + tables_ + (notes.empty() ? "" : "\n");
  for (const std::string& note : notes) text += paragraph("Note: " + note);
  return {text, status};
}

void check_class_name(const std::string& name) {
  try {
    static_cast<void>(Json(name).dump());
  } catch (const Json::type_error&) {
    refuse("the class '{}' has a name that is not UTF-8, which a network file needs", name);
  }
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string counted(const Network& network, const Material& material) {
  const char* kind = network.is_video_pipeline() ? "clip" : network.takes_pictures ? "image" : "row";
  return fmt::format("{} {}{}", grouped(static_cast<double>(material.size())), kind,
                     material.size() == 1 ? "" : "s");
}

void note_misfit(std::vector<std::string>& notes, const Network& network, const Design& design) {
  for (const auto& [key, needed, has] :
       {std::tuple{"hd.max_features", network.classifier_inputs(), design.hd.max_features},
        {"hd.max_classes", network.classifier.classes, design.hd.max_classes}}) {
    if (needed > has)
      notes.push_back(fmt::format("To run on design {}, it needs --set {}={}.", design.name, key, needed));
  }
}

}  // namespace hydrate
