#include "app/eval_command.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "app/json.hpp"
#include "app/network_notes.hpp"
#include "app/table.hpp"
#include "model/base/error.hpp"
#include "model/import/accuracy.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

Network open_classifier(const SharedOptions& shared, const Progress& progress) {
  Network network = open_network(
      {.name_or_file = shared.network, .sizes = shared.sizes, .cnn_alone = shared.cnn_alone}, progress);
  if (!network.is_video_pipeline()) return network;
  if (network.own_classifier.empty())
    refuse("{}: is a video pipeline whose CNN has no classifier layer for single pictures", shared.network);
  return cnn_alone(std::move(network));
}

std::vector<std::string> notes_of(const Network& network, const DataSet& data) {
  std::vector<std::string> notes = notes_on_network(network);
  notes.insert(notes.end(), data.notes.begin(), data.notes.end());
  if ((network.has_classifier() ? network.origin.exemplars : network.origin.cnn) == kSeeded)
    notes.emplace_back("The network is seeded, not trained, so this accuracy is chance.");
  if (!network.has_classifier() && !network.further_outputs.empty())
    notes.push_back(
        fmt::format("Of the network's outputs, that of layer {} is scored.", network.layers.back().name));
  return notes;
}

}  // namespace

Outcome eval_command(const SharedOptions& shared, const std::filesystem::path& data,
                     const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const Network network = open_classifier(shared, progress);
  const int classes = count_classes(network);
  DataSet labelled = read_data_set(data, network, classes);
  labelled.note_clipping(network);
  const double accuracy = agreement(classify(network, labelled, progress), labelled.labels);
  const auto samples = static_cast<double>(labelled.size());
  const double standard_error = std::sqrt(accuracy * (1 - accuracy) / samples);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  if (shared.json) {
    return {dumped({{"network", network.name},
                    {"data", labelled.source.string()},
                    {"classes", classes},
                    {"samples", labelled.size()},
                    {"accuracy", accuracy},
                    {"standard_error", standard_error},
                    {"notes", notes_of(network, labelled)},
                    {"host_seconds", taken.count()}})};
  }
  std::string text = fmt::format(
      "Network   {}, with {} classes, through the bit-exact integer model\n"
      "Data      {}\n"
      "Top-1     {:.2f}%: {} of {} samples (standard error {:.2f} points)\n",
      printable(network.name), classes, printable(labelled.source.string()), 100 * accuracy,
      grouped(accuracy * samples), grouped(samples), 100 * standard_error);
  for (const std::string& note : notes_of(network, labelled)) text += paragraph(printable(note));
  return {text};
}

}  // namespace hydrate
