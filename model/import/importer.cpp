#include "model/import/importer.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "model/base/error.hpp"
#include "model/import/quantiser.hpp"
#include "model/import/resnet_reader.hpp"
#include "model/media/clips.hpp"
#include "model/network/catalogue.hpp"
#include "model/network/network_file.hpp"
#include "model/network/resnet.hpp"
#include "model/network/seeded.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

void check_writable(const fs::path& output) {
  std::error_code absent;
  if (!output.has_filename() || (fs::exists(output, absent) && !fs::is_regular_file(output, absent))) {
    refuse("{}: cannot be written: it is not a plain file", output.string());
  }
  if (access((output.parent_path() / ".").c_str(), W_OK) != 0) {
    refuse("{}: cannot be written: {}", output.string(), std::strerror(errno));
  }
}

void check_not_an_input(const fs::path& output, const fs::path& input) {
  if (std::error_code absent; fs::equivalent(output, input, absent)) {
    refuse("{}: is an input, which the network would replace", output.string());
  }
}

std::vector<LabelledImage> checked_labels(const fs::path& table, const FloatNetwork& trained) {
  if (trained.classifier.bias.empty()) {
    refuse("{}: has no classifier layer, so its accuracy cannot be checked", trained.outline.name);
  }
  auto images = read_labels(table, trained.classifier.weights.rows);
  for (const LabelledImage& image : images) {
    const auto frames = open_video(image.file, 1, 1);
    if (frames->next() && frames->next())
      refuse("{}: is a clip, but accuracy is checked on images", image.file.string());
  }
  return images;
}

void add_head(Network& network, const Network& model) {
  std::vector<int> hidden;
  hidden.reserve(model.lstm.size());
  for (const LstmLayer& layer : model.lstm) hidden.push_back(layer.hidden);
  add_head_outline(network, hidden, model.window, model.classifier.dimensions, model.classifier.classes);
}

}  // namespace

Imported import_network(const ImportRequest& request, const Progress& progress) {
  check_writable(request.output);
  const Network head = open_network({.hd_dimensions = request.hd_dimensions, .with_values = false});
  const Checkpoint checkpoint = find_checkpoint(request.source, progress);
  check_not_an_input(request.output, checkpoint.weights);
  const FloatNetwork trained = read_resnet(checkpoint);
  std::vector<LabelledImage> labelled;
  if (request.labels) {
    check_not_an_input(request.output, *request.labels);
    labelled = checked_labels(*request.labels, trained);
  }
  Calibration calibration =
      load_calibration(request.calibration, picture_size_for(trained.input.size), progress);

  Quantised quantised = quantise(trained, calibration.pictures, progress);
  add_head(quantised.network, head);
  seed_head(quantised.network, quantised.features);
  save_network(quantised.network, request.output);

  Imported imported{std::move(quantised.network), trained.input, std::move(calibration),
                    quantised.feature_error, !trained.classifier.bias.empty()};
  if (request.labels) imported.accuracy = measure_accuracy(trained, imported.network, labelled, progress);
  return imported;
}

}  // namespace hydrate
