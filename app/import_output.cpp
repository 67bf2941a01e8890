#include "app/import_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/json.hpp"
#include "app/table.hpp"
#include "model/import/data_set.hpp"
#include "model/import/weight_memory.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kSkippedShown = 10;
constexpr double kNotableClipping = 0.05;

const char* method_name(const LayerReport& report) {
  constexpr std::array kNames{"none", "unchanged", "fitted", "rounded"};
  return kNames.at(static_cast<std::size_t>(report.method));
}

std::int64_t weights_of(const Layer& layer) {
  return std::ssize(layer.weights) + std::ssize(layer.cell.weights);
}

double shrinkage(const WeightMemory& memory) {
  return memory.bytes > 0 ? static_cast<double>(memory.float_bytes) / static_cast<double>(memory.bytes) : 1;
}

std::vector<std::string> notes_of(const Imported& imported, const Network& cnn) {
  std::vector<std::string> notes = cnn.notes;
  notes.insert(notes.end(), imported.calibration.notes.begin(), imported.calibration.notes.end());
  for (std::size_t index = 0; index < cnn.layers.size(); ++index) {
    if (const double clipped = imported.layers[index].clipped; clipped > kNotableClipping)
      notes.push_back(
          fmt::format("Layer {} clips {:.0f}% of its values.", cnn.layers[index].name, 100 * clipped));
  }
  return notes;
}

Json layers_json(const Imported& imported, const Network& cnn) {
  Json layers = Json::array();
  for (const Layer& layer : cnn.layers) {
    const LayerReport& report = imported.layers[layers.size()];
    layers.push_back({{"name", layer.name},
                      {"weights", weights_of(layer)},
                      {"method", method_name(report)},
                      {"pruned", report.pruned},
                      {"step", layer.output.step},
                      {"zero_point", layer.output.zero_point},
                      {"clipped", report.clipped},
                      {"error", report.error}});
  }
  return layers;
}

Json input_json(const Imported& imported) {
  const Shape& frame = imported.network.frame.shape;
  Json input{{"height", frame.height}, {"width", frame.width}, {"channels", frame.channels}};
  if (!imported.network.takes_pictures) return input;
  const auto per_channel = [&](const auto& values) {
    return std::vector(values.begin(), values.begin() + frame.channels);
  };
  const PhotoSize photo = photo_size(imported.network);
  input.update({{"photo_height", photo.height},
                {"photo_width", photo.width},
                {"mean", per_channel(imported.input.mean)},
                {"std", per_channel(imported.input.spread)},
                {"assumed", imported.input.is_assumed}});
  return input;
}

std::string line(std::string_view heading, const std::string& text) {
  return fmt::format("{:<13}{}\n", heading, printable(text));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string layers_text(const Imported& imported, const Network& cnn) {
  Table table{2, {"Layer", "Weights are", "Weights", "Step", "Clipped %", "Error %"}};
  for (const Layer& layer : cnn.layers) {
    const LayerReport& report = imported.layers[table.rows.size()];
    const bool has_weights = report.method != WeightMethod::kNone;
    table.rows.push_back(
        {layer.name,
         has_weights ? fmt::format("{}{}", method_name(report), report.pruned ? ", pruned" : "") : "",
         has_weights ? grouped(static_cast<double>(weights_of(layer))) : "",
         fmt::format("{:.3g}", layer.output.step), fmt::format("{:.3f}", 100 * report.clipped),
         fmt::format("{:.1f}", 100 * report.error)});
  }
  return table.text() +
         paragraph(
             "A layer's error is that of its output against the float network's (RMS), earlier layers' "
             "included. It is measured on the calibration data; other data errs more.");
}

std::string input_text(const Imported& imported) {
  const Shape& frame = imported.network.frame.shape;
  if (!imported.network.takes_pictures) {
    const Floats ends = real_values(imported.network.frame, Bytes{0, 255});
    return line("Input", fmt::format("{} from {:.3g} to {:.3g}", counted(frame.elements(), "number"), ends[0],
                                     ends[1]));
  }
  const PhotoSize photo = photo_size(imported.network);
  return line("Input", fmt::format("the centre {}x{} of photos scaled to {}x{}", frame.width, frame.height,
                                   photo.width, photo.height)) +
         line("",
              fmt::format("colours from 0 to 1, with {}", describe_colours(imported.input, frame.channels))) +
         (imported.input.is_assumed ? line("", "that is assumed; --mean, --std and --input-scale change it")
                                    : "");
}

std::string calibration_text(const Calibration& calibration) {
  const std::int64_t samples = std::ssize(calibration.samples) - calibration.mirrored;
  std::string text =
      line("Calibration", fmt::format("{} from {}", counted(samples, "sample"), calibration.source.string()));
  if (calibration.clips > 0) {
    text += line("", fmt::format("among them {} of {}", counted(samples - calibration.stills, "frame"),
                                 counted(calibration.clips, "clip")));
  }
  if (calibration.mirrored > 0) text += line("", "and " + counted(calibration.mirrored, "mirror image"));
  if (calibration.unused > 0) {
    text += line("", fmt::format("that is the limit for this network; {} more are not used",
                                 grouped(static_cast<double>(calibration.unused))));
  } else if (calibration.is_scant()) {
    text += line("", fmt::format("that is scant: expect lost accuracy with fewer than {} varied ones",
                                 kAdvisedCalibrationInputs));
  }
  for (std::size_t i = 0; i < std::min(calibration.skipped.size(), kSkippedShown); ++i)
    text += line(i == 0 ? "Skipped" : "", calibration.skipped[i]);
  if (calibration.skipped.size() > kSkippedShown)
    text +=
        line("", fmt::format("and {} more, which --json lists", calibration.skipped.size() - kSkippedShown));
  return text;
}

std::string memory_text(const WeightMemory& memory) {
  std::string text =
      line("Memory", fmt::format("{} bytes of weights and scales, {:.1f}x less than in fp32",
                                 grouped(static_cast<double>(memory.bytes)), shrinkage(memory)));
  if (memory.pruned_weights == 0) return text;
  return text + line("", fmt::format("with nnpe.sparse, which streams the pruned layers' {} at 3 bits",
                                     counted(memory.pruned_weights, "weight")));
}

}  // namespace

std::string import_json(const Imported& imported, const std::filesystem::path& output, double seconds) {
  const auto& [network, reports, input, calibration, accuracy] = imported;
  const Network cnn = cnn_alone(network);
  const WeightMemory memory = weight_memory(cnn.layers, reports);
  Json origin{{"cnn", network.origin.cnn}};
  if (network.is_video_pipeline())
    origin.update({{"lstm", network.origin.lstm}, {"exemplars", network.origin.exemplars}});
  Json summary{{"output", output.string()},
               {"origin", origin},
               {"video_pipeline", network.is_video_pipeline()},
               {"weights", memory.weights},
               {"pruned_weights", memory.pruned_weights},
               {"weight_bytes", memory.bytes},
               {"fp32_weight_bytes", memory.float_bytes},
               {"input", input_json(imported)},
               {"calibration",
                {{"source", calibration.source.string()},
                 {"samples", calibration.samples.size()},
                 {"clips", calibration.clips},
                 {"mirrored", calibration.mirrored},
                 {"scant", calibration.is_scant()},
                 {"unused", calibration.unused},
                 {"skipped", calibration.skipped}}},
               {"layers", layers_json(imported, cnn)},
               {"host_nodes", network.host_nodes},
               {"notes", notes_of(imported, cnn)},
               {"host_seconds", seconds}};
  if (accuracy) {
    summary["check"] = {{"samples", accuracy->samples},
                        {"float_top1", accuracy->float_top1},
                        {"quantised_top1", accuracy->quantised_top1},
                        {"agreement", accuracy->agreement}};
  }
  return dumped(summary);
}

std::string import_text(const Imported& imported, const std::filesystem::path& output, double seconds) {
  const auto& [network, reports, input, calibration, accuracy] = imported;
  const Network cnn = cnn_alone(network);
  const WeightMemory memory = weight_memory(cnn.layers, reports);
  std::string text = layers_text(imported, cnn) + '\n';
  text +=
      line("Network", fmt::format("{}: {}, {}", network.origin.cnn, counted(std::ssize(cnn.layers), "layer"),
                                  counted(memory.weights, "power-of-two weight")));
  if (!network.host_nodes.empty())
    text += line("On the host", fmt::to_string(fmt::join(network.host_nodes, ", ")));
  if (network.is_video_pipeline()) {
    text += line("LSTM and HD",
                 fmt::format("on {} features; seeded, not trained: the classes have no meaning yet",
                             network.features()));
    if (!network.own_classifier.empty())
      text += line("", "the CNN's own classifier is kept for 'hydrate eval' and --cnn-alone");
  }
  text += memory_text(memory) + input_text(imported) + calibration_text(calibration);
  if (accuracy) {
    text += line("Top-1", fmt::format("float {:.2f}%, quantised {:.2f}% on {}; the two agree on {:.2f}%",
                                      100 * accuracy->float_top1, 100 * accuracy->quantised_top1,
                                      counted(accuracy->samples, "sample"), 100 * accuracy->agreement));
  }
  text += line("Written", fmt::format("{}, after {:.0f} s", output.string(), seconds));
  for (const std::string& note : notes_of(imported, cnn)) text += paragraph(printable(note));
  return text;
}

}  // namespace hydrate
