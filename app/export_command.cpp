#include "app/export_command.hpp"

#include <fmt/format.h>

#include "app/json.hpp"
#include "app/table.hpp"
#include "app/write_together.hpp"
#include "model/base/draft_file.hpp"
#include "model/base/error.hpp"
#include "model/network/validate.hpp"
#include "model/onnx/onnx_writer.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> notes_on(const Network& network) {
  std::vector<std::string> notes = network.notes;
  const auto seeded = [&](bool is_there, const std::string& origin, const char* part) {
    if (is_there && origin == kSeeded) notes.push_back(fmt::format("{} are seeded, not trained.", part));
  };
  seeded(!network.layers.empty(), network.origin.cnn, "The layers' weights");
  seeded(network.is_video_pipeline(), network.origin.lstm, "The LSTM's weights");
  seeded(network.has_classifier(), network.origin.exemplars, "The classes' exemplars");
  if (!network.host_nodes.empty())
    notes.push_back(fmt::format("These run on the host, and are not in the file: {}.",
                                fmt::join(network.host_nodes, ", ")));
  if (!network.input_scaling.empty())
    notes.emplace_back("The scaling of the input is in the metadata, as input_gains and input_offsets.");
  if (!network.own_classifier.empty())
    notes.emplace_back("The CNN's own classifier is no part of the pipeline; --cnn-alone exports it.");
  return notes;
}

const char* element_name(onnx_writer::Element element) {
  using enum onnx_writer::Element;
  if (element == kUint8) return "uint8";
  if (element == kBool) return "bool";
  return element == kInt32 ? "int32" : "int64";
}

Json port_json(const ExportedPort& port) {
  Json json{{"name", port.name}, {"type", element_name(port.type.element)}, {"shape", port.type.shape}};
  if (port.range) json.update({{"step", port.range->step}, {"zero_point", port.range->zero_point}});
  return json;
}

std::string json_of(const ExportOptions& options, const Network& network, const ExportedNetwork& exported) {
  Json outputs = Json::array();
  for (const ExportedPort& port : exported.outputs) outputs.push_back(port_json(port));
  return dumped({{"network", network.name},
                 {"output", options.output.string()},
                 {"bytes", exported.file.size()},
                 {"opset", onnx_writer::kOpset},
                 {"input", port_json(exported.input)},
                 {"outputs", outputs},
                 {"test_data", options.test_data ? Json(options.test_data->string()) : Json()},
                 {"host_nodes", network.host_nodes},
                 {"notes", notes_on(network)}});
}

Table::Row port_row(const char* role, const ExportedPort& port) {
  return {role,
          port.name,
          element_name(port.type.element),
          fmt::format("{}", fmt::join(port.type.shape, " x ")),
          port.range ? fmt::format("{:.6g}", port.range->step) : "",
          port.range ? std::to_string(port.range->zero_point) : ""};
}

std::string text_of(const ExportOptions& options, const Network& network, const ExportedNetwork& exported) {
  Table ports{4, {"", "Name", "Type", "Shape", "Step", "Zero point"}, {port_row("Input", exported.input)}};
  for (const ExportedPort& port : exported.outputs) ports.rows.push_back(port_row("Output", port));
  std::string text =
      printable(fmt::format("Wrote {} to {}: {} bytes, opset {}", network.name, options.output.string(),
                            grouped(static_cast<double>(exported.file.size())), onnx_writer::kOpset)) +
      '\n';
  if (options.test_data)
    text += printable(
                fmt::format("Wrote a generated input, and its outputs, to {}", options.test_data->string())) +
            '\n';
  text += '\n' + ports.text();
  const std::vector<std::string> notes = notes_on(network);
  if (!notes.empty()) text += '\n';
  for (const std::string& note : notes) text += paragraph(printable(note));
  return text;
}

void write_test_data(const fs::path& folder, const Network& network, const ExportedNetwork& exported) {
  const auto files = onnx_test_data(network, exported, generated_inputs(network));
  std::error_code error;
  write_together(folder, files);
  // An earlier export may have had more outputs.
  for (std::size_t stale = exported.outputs.size(); fs::remove(folder / test_output_name(stale), error);)
    ++stale;
}

}  // namespace

Outcome export_command(const SharedOptions& shared, const ExportOptions& options, const Progress& progress) {
  NetworkRequest request = shared.network_request(shared.stated_design(options.design), true);
  request.cuts_dimensions = false;
  const Network network = open_network(request, progress);
  if (network.forecasts())
    refuse("{}: is a forecaster, whose fixed point ONNX has no operators for", request.name_or_file);
  if (!has_values(network))
    refuse("{}: it has sizes but no weights, so there is nothing to export", shared.network);
  const ExportedNetwork exported = export_onnx(network, options.every_layer);
  std::error_code error;  // opening the file names the cause
  if (options.test_data) fs::create_directories(*options.test_data, error);
  DraftFile file(options.output);
  file.write(exported.file);
  if (options.test_data) write_test_data(*options.test_data, network, exported);
  file.publish();
  return {(shared.json ? json_of : text_of)(options, network, exported)};
}

}  // namespace hydrate
