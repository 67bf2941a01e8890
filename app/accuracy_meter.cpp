#include "app/accuracy_meter.hpp"

#include <fmt/format.h>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/import/accuracy.hpp"
#include "model/learning/scores.hpp"
#include "model/network/graph.hpp"

namespace hydrate {

AccuracyMeter::AccuracyMeter(const NetworkRequest& request, const std::filesystem::path& data,
                             const Progress& progress)
    : network_(open_network(request, progress)) {
  if (network_.forecasts())
    refuse("{}: is a forecaster, which has no accuracy; 'hydrate eval' gives its error",
           request.name_or_file);
  if (is_untaught(network_)) {
    refuse("the network {} has seeded {}, and so no accuracy; 'hydrate train' and 'hydrate enroll' teach it",
           request.name_or_file, network_.has_classifier() ? "exemplars" : "weights");
  }
  if (plain_name(std::filesystem::path(request.name_or_file).extension().string()) == "onnx")
    refuse("{}: is not calibrated, and so loses accuracy; 'hydrate import' it first", request.name_or_file);
  DataSet labelled = read_data_set(data, network_, DataUse::kTest);
  labelled.adopt_classes(class_names_of(network_));
  labelled.note_clipping(network_);
  material_ = checked(std::move(labelled), network_, progress);
}

double AccuracyMeter::on(const Design& design, const Progress& progress) const {
  const PhotoSize size = picture_size(network_, {design.camera.width, design.camera.height});
  const std::tuple key{size.width, size.height,
                       std::min(design.hd.dimensions, network_.classifier.dimensions)};
  const std::scoped_lock lock(mutex_);
  if (known_.contains(key)) return known_.at(key);
  std::vector<Steps>& inputs = inputs_[{size.width, size.height}];
  if (inputs.empty()) inputs = classifier_inputs(network_, features_of(network_, material_, size, progress));
  Network head{.window = 1, .classifier = network_.classifier};
  cut_dimensions(head, design.hd.dimensions);
  return known_[key] = agreement(classes_from(head, inputs), material_.data.labels);
}

std::vector<std::string> AccuracyMeter::notes() const {
  std::vector<std::string> notes = material_.data.notes;
  notes.push_back(
      fmt::format("The accuracy of {} is its top-1 on the {} samples of {}, through the bit-exact model, on "
                  "any lanes that hold its values.",
                  network_.name, material_.size(), material_.data.source.filename().string()));
  if (network_.has_classifier())
    notes.back() +=
        fmt::format(" A design uses at most its {} HD dimensions.", network_.classifier.dimensions);
  return notes;
}

}  // namespace hydrate
