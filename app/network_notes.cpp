#include "app/network_notes.hpp"

#include <fmt/format.h>

namespace hydrate {

std::vector<PartOrigin> origins_of(const Network& network) {
  const auto& [cnn, lstm, exemplars] = network.origin;
  std::vector<PartOrigin> parts;
  if (!network.layers.empty() || network.forecasts())
    parts.push_back({"cnn", network.is_video_pipeline() ? "CNN" : "weights", cnn});
  if (network.is_video_pipeline()) parts.push_back({"lstm", "LSTM", lstm});
  if (network.has_classifier()) parts.push_back({"exemplars", "exemplars", exemplars});
  return parts;
}

std::string origins_text(const Network& network) {
  std::vector<std::string> parts;
  for (const PartOrigin& part : origins_of(network))
    parts.push_back(fmt::format("{}: {}", part.title, part.origin));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::optional<PhotoSize> taught_camera(const Network& network) {
  return network.is_video_pipeline() && network.origin.exemplars != kSeeded ? network.photo : std::nullopt;
}

std::string camera_note(const Network& network, const Design& design) {
  const std::optional<PhotoSize> taught = taught_camera(network);
  if (!taught || *taught == PhotoSize{design.camera.width, design.camera.height}) return "";
  return fmt::format(
      "The network has learnt from a camera of {}x{} pixels. With the {}x{} of design {} it sees another "
      "part of each picture.",
      taught->width, taught->height, design.camera.width, design.camera.height, design.name);
}

std::vector<std::string> notes_on_network(const Network& network) {
  std::vector<std::string> notes = network.notes;
  if (!network.host_nodes.empty()) {
    notes.push_back(fmt::format("Left to the host, and so in no figure and no output here: {}.",
                                fmt::join(network.host_nodes, ", ")));
  }
  return notes;
}

}  // namespace hydrate
