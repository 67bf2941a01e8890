#include "model/import/importer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/import/accuracy.hpp"
#include "model/import/fine_classifier.hpp"
#include "model/import/host_scaling.hpp"
#include "model/import/loudness_split.hpp"
#include "model/import/parallel.hpp"
#include "model/network/graph.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/network_file.hpp"
#include "model/network/resnet.hpp"
#include "model/network/seeded.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

Network as_video_pipeline(Network cnn, TensorId features, const Network& head) {
  cnn.own_classifier.assign(cnn.layers.begin() + features, cnn.layers.end());
  cnn.layers.resize(features);
  std::vector<int> hidden(head.lstm.size());
  std::ranges::transform(head.lstm, hidden.begin(), &LstmLayer::hidden);
  add_head_outline(cnn, hidden, head.window, head.classifier.dimensions, head.classifier.classes);
  return cnn;
}

DataSet checked_data(const fs::path& path, const Network& outline, bool is_video_pipeline) {
  if (is_video_pipeline && !ends_in_classifier(outline))
    refuse("{}: has no classifier layer, so its accuracy cannot be checked", outline.name);
  DataSet data = read_data_set(path, outline, count_classes(outline));
  parallel_for(std::ssize(data.files), [&](std::int64_t index) { data.sample(outline, index); });
  return data;
}

Accuracy measure_accuracy(const FloatNetwork& trained, const Network& quantised, const DataSet& data,
                          const Progress& progress) {
  const std::vector<int> exact = classify(trained, data, progress),
                         found = classify(quantised, data, progress);
  return {data.size(), agreement(exact, data.labels), agreement(found, data.labels), agreement(exact, found)};
}

}  // namespace

void check_output(const fs::path& output) {
  std::error_code absent;
  if (!output.has_filename() || (fs::exists(output, absent) && !fs::is_regular_file(output, absent))) {
    refuse("{}: cannot be written: it is not a plain file", output.string());
  }
  if (access((output.parent_path() / ".").c_str(), W_OK) != 0) {
    refuse("{}: cannot be written: {}", output.string(), std::strerror(errno));
  }
  InputGuard::check_output(output);
  const std::string kind = plain_name(output.extension().string());
  if (kind == "onnx" || kind == "csv" || kind == "tsv" || kind == "toml")
    refuse("{}: --network would take that name for another kind of file; end it in .hyd", output.string());
}

Imported import_network(FloatNetwork trained, const ImportRequest& request, const Progress& progress) {
  settle_input(trained, request.input);
  move_scaling_to_host(trained);
  const Network& outline = trained.outline;
  QuantiseOptions options{.prune = request.prune};
  const auto last_features = [&] { return outline.last_tensor() - (ends_in_classifier(outline) ? 1 : 0); };
  if (request.head) {
    naming_file(outline.name + " as a video pipeline",
                [&] { validate(as_video_pipeline(outline, last_features(), *request.head)); });
  }
  std::optional<DataSet> labelled;
  if (request.check) labelled = checked_data(*request.check, outline, request.head.has_value());
  Calibration calibration = load_calibration(request.calibration, outline, most_samples(outline), progress);
  check_output(request.output);
  if (!request.keep_layers) split_by_loudness(trained, calibration.samples, progress);
  const TensorId features = last_features();
  if (request.head) options.features = features;
  add_mirror_images(calibration, outline, most_samples(outline));

  const bool is_split = !request.prune && !request.keep_layers && split_classifier(trained);
  if (is_split && !request.head) {
    trained.outline.notes.push_back(
        fmt::format("Layer {} is added, to make the classifier's weights finer. 'hydrate import "
                    "--keep-layers' leaves it out.",
                    outline.layers[features].name));
  }
  Quantised quantised = quantise(trained, calibration.samples, options, progress);
  if (is_split) quantised.layers.back().method = WeightMethod::kRounded;
  Imported imported{std::move(quantised.network), std::move(quantised.layers), trained.input,
                    std::move(calibration)};
  if (labelled) imported.accuracy = measure_accuracy(trained, imported.network, *labelled, progress);
  if (request.head) {
    imported.network = as_video_pipeline(std::move(imported.network), features, *request.head);
    seed_head(imported.network, quantised.features);
  }
  save_network(imported.network, request.output);
  return imported;
}

}  // namespace hydrate
