#include <fmt/format.h>

#include <cmath>

#include "app/learning/confusion.hpp"
#include "app/learning/lesson.hpp"
#include "app/learning/stream_commands.hpp"
#include "app/network_notes.hpp"
#include "app/write_together.hpp"
#include "model/base/files.hpp"
#include "model/compiler/folding.hpp"
#include "model/import/accuracy.hpp"

namespace hydrate {
namespace {

std::vector<std::string> notes_of(const Network& network, const DataSet& data) {
  std::vector<std::string> notes = notes_on_network(network);
  notes.insert(notes.end(), data.notes.begin(), data.notes.end());
  if (is_untaught(network))
    notes.emplace_back("The network is seeded, not trained, so this accuracy is chance.");
  if (!network.has_classifier() && !network.further_outputs.empty())
    notes.push_back(
        fmt::format("Of the network's outputs, that of layer {} is scored.", network.layers.back().name));
  return notes;
}

Table sample_table(const DataSet& data, std::span<const int> found, const Confusion& confusion) {
  Table table{3, {"sample", "label", "class"}};
  for (std::int64_t index = 0; index < data.size(); ++index)
    table.rows.push_back(
        {data.name_of(index), confusion.name(data.labels[index]), confusion.name(found[index])});
  return table;
}

}  // namespace

Outcome eval_command(const SharedOptions& shared, const LearningOptions& options, const Progress& progress) {
  Printout out;
  const Design design = shared.stated_design(options.design);
  NetworkRequest request = shared.network_request(design, true);
  request.cuts_dimensions = options.names_design;
  const Network network = part_to_score(open_network(request, progress));
  if (network.forecasts()) return eval_forecaster(shared, options, design, network, progress);
  refuse_options(options, {"--horizon", "--hold-out"}, "a classifier");
  folded(design, network);  // refuses a stream that would not give this accuracy
  const std::vector<std::string> names = class_names_of(network);
  DataSet data = read_chosen(options.data[0], network, DataUse::kTest, options.choices);
  data.adopt_classes(names);
  data.note_clipping(network);
  const Material material = checked(std::move(data), network, progress);
  if (options.folder) const ScratchFolder is_writable(*options.folder);
  const PhotoSize designs{design.camera.width, design.camera.height};
  const PhotoSize camera = options.names_design ? designs : taught_camera(network).value_or(designs);
  const std::vector<int> found = classes_from(network, features_of(network, material, camera, progress));
  const Confusion confusion(material.data, found);
  const double accuracy = agreement(found, material.data.labels);
  const auto samples = static_cast<double>(material.size());
  const double standard_error = std::sqrt(accuracy * (1 - accuracy) / samples);
  const Table by_sample = sample_table(material.data, found, confusion);

  out.notes = notes_of(network, material.data);
  if (const std::string note = camera_note(network, design); options.names_design && !note.empty())
    out.notes.push_back(note);
  if (network.classifier.dimensions > design.hd.dimensions) {
    out.notes.push_back(fmt::format("All {} dimensions are scored; with --design, only those that it holds.",
                                    network.classifier.dimensions));
  }
  out.json = {{"network", network.name},
              {"data", material.data.source.string()},
              {"classes", names.size()},
              {"samples", material.size()},
              {"accuracy", accuracy},
              {"standard_error", standard_error},
              {"per_class", confusion.classes_json()},
              {"confusion", confusion.matrix_json()},
              {"mistakes", Json::array()}};
  for (const Table::Row& row : by_sample.rows) {
    if (row[1] != row[2])
      out.json["mistakes"].push_back({{"sample", row[0]}, {"label", row[1]}, {"class", row[2]}});
  }
  out.add("Network", fmt::format("{}, with {} classes, through the bit-exact integer model", network.name,
                                 names.size()));
  out.add("Data", material.data.source.string());
  out.add("Top-1",
          fmt::format("{:.2f}%: {} of {} (standard error {:.2f} points)", 100 * accuracy,
                      grouped(accuracy * samples), counted(network, material), 100 * standard_error));
  confusion.print(out);
  if (options.folder) {
    auto files = confusion.files();
    files["samples.csv"] = by_sample.csv();
    write_together(*options.folder, files);
    out.add("Wrote", options.folder->string());
  }
  return out.finish(shared);
}

}  // namespace hydrate
