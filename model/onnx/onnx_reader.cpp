#include "model/onnx/onnx_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/network/graph.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/validate.hpp"
#include "model/onnx/best_reading.hpp"

namespace hydrate {
namespace {

using namespace onnx_import;

// A file may repeat its numbers, but a small one cannot call for much memory.
constexpr std::int64_t kMostRepeats = 64;
constexpr std::int64_t kFreeValues = 1 << 22;
constexpr std::int64_t kMostPortElements = 1 << 26;

void tidy_layers(Network& network) {
  // An input that is reshaped for the first window is a picture of that shape.
  const Layer& first = network.layers.front();
  if (first.input_view && first.window != Window{} && !is_picture(network.frame.shape))
    network.frame.shape = *first.input_view;
  std::set<std::string> names;
  std::map<std::string, int> repeats;
  for (Layer& layer : network.layers) {
    if (layer.input_view == network.tensor(layer.input).shape) layer.input_view.reset();
    const std::string stem = layer.name;
    while (!names.insert(layer.name).second) layer.name = fmt::format("{}.{}", stem, ++repeats[stem] + 1);
  }
}

void describe(Network& network, const std::filesystem::path& path, const Plan& plan, const Inputs& inputs) {
  network.name = path.stem().string();
  network.window = 1;
  network.takes_pictures =
      inputs.data.size() == 1 && inputs.data.front().batch() == 1 && is_picture(network.frame.shape);
  network.notes = inputs.notes;
  for (const Node* node : plan.on_host) network.host_nodes.push_back(node->title());
  for (const std::string& name : plan.cell_states)
    network.notes.push_back(
        fmt::format("Output {} is left out: an LSTM's cell state stays in its engine.", name));
  std::vector<std::string> unused;
  for (const Node* node : plan.unused) {
    if (node->op != "Constant") unused.push_back(node->title());
  }
  if (!unused.empty())
    network.notes.push_back(
        fmt::format("These nodes lead to no output, and are left out: {}.", fmt::join(unused, ", ")));
}

void fill_layer(const Network& network, const Layer& layer, const Recipe& recipe, FloatLayer& values) {
  if (layer.kind == LayerKind::kConvolution) {
    values.weights = {layer.output.shape.channels,
                      static_cast<int>(network.geometry(layer).weights_per_output())};
  } else if (layer.kind == LayerKind::kLstm) {
    values.weights = {kGates * layer.cell.hidden, layer.cell.inputs + layer.cell.hidden};
  } else if (layer.kind == LayerKind::kConstant) {
    values.values.resize(layer.output.shape.elements());
  }
  values.bias.resize(values.weights.rows);
  if (recipe.only_scales) std::ranges::fill(values.weights.values, 1);
  for (const Fill& fill : recipe.fills) fill(values);
  for (const Floats* numbers : {&values.weights.values, &values.bias, &values.values}) {
    if (!std::ranges::all_of(*numbers, [](float number) { return std::isfinite(number); }))
      refuse("{}: a weight is infinite or no number", layer.name);
  }
}

void fill_layers(FloatNetwork& network, std::vector<Recipe> recipes, std::int64_t stored_numbers) {
  const std::int64_t count = count_weights(network.outline) + count_constants(network.outline);
  if (count > kFreeValues + kMostRepeats * stored_numbers)
    refuse("its layers have {} weights, but it stores only {} numbers", count, stored_numbers);
  // Each recipe goes once it is used, and with it the file's bytes that only it holds.
  for (std::size_t index = 0; index < recipes.size(); ++index)
    fill_layer(network.outline, network.outline.layers[index], std::exchange(recipes[index], {}),
               network.layers[index]);
}

void add_ports(OnnxModel& model, const Translation& translation, bool with_values) {
  std::int64_t count = 0;
  const auto port = [&](const std::string& name, const Signal& signal) {
    count += count_of(signal.dims);
    if (with_values && count > kMostPortElements)
      refuse("its inputs and outputs have over {} elements", kMostPortElements);
    return OnnxPort{name, signal.dims, signal.tensor, with_values ? places_of(signal.factors) : Indices{}};
  };
  for (std::size_t index = 0; const Input& input : translation.inputs.data)
    model.inputs.push_back(port(input.name, translation.frame.inputs[index++]));
  for (std::size_t index = 0; index < translation.outputs.size(); ++index)
    model.outputs.push_back(port(translation.output_names[index], translation.outputs[index]));
}

OnnxModel read_model(std::istream& stream, const std::filesystem::path& path, const OnnxOptions& options) {
  Source source = parse_source(stream, path.parent_path());
  const Plan plan = plan_of(source.graph);
  Translation translation = best_reading(source, plan, options.sizes);
  source.graph.initialisers.clear();
  Draft& draft = translation.draft;

  OnnxModel model{.network = {.outline = std::move(draft.outline)}, .has_weights = draft.absence.empty()};
  Network& outline = model.network.outline;
  tidy_layers(outline);
  describe(outline, path, plan, translation.inputs);
  const auto takes_bytes = [&](const Declaration& input) {
    return input.holds_bytes && input.name == translation.inputs.data.front().name;
  };
  if (std::ranges::any_of(source.graph.inputs, takes_bytes))
    model.network.input = {.mean = {}, .spread = {1 / 255.0, 1 / 255.0, 1 / 255.0}, .is_assumed = false};
  for (const TensorId id : draft.outputs) {
    if (id != outline.last_tensor() && std::ranges::count(outline.further_outputs, id) == 0)
      outline.further_outputs.push_back(id);
  }
  if (model.has_weights) {
    outline.origin.cnn = path.filename().string();
  } else {
    outline.notes.push_back(fmt::format("The model has no weights: {}.", draft.absence));
  }
  validate(outline);

  add_ports(model, translation, options.with_values);
  for (const Recipe& recipe : draft.recipes)
    model.network.layers.emplace_back().activation = recipe.activation;
  if (model.has_weights && options.with_values)
    fill_layers(model.network, std::move(draft.recipes), source.stored_numbers);
  return model;
}

}  // namespace

OnnxModel read_onnx(const std::filesystem::path& path, const OnnxOptions& options) {
  return naming_file(path, [&] {
    std::error_code error;
    static_cast<void>(std::filesystem::file_size(path, error));
    if (error) refuse("cannot be read: {}", error.message());
    InputGuard::note_input(path);
    std::ifstream stream(path, std::ios::binary);
    if (!stream) refuse("cannot be read: {}", std::generic_category().message(errno));
    return read_model(stream, path, options);
  });
}

OnnxModel read_onnx_bytes(std::string_view bytes, const std::filesystem::path& path,
                          const OnnxOptions& options) {
  std::istringstream stream{std::string(bytes)};
  return naming_file(path, [&] { return read_model(stream, path, options); });
}

}  // namespace hydrate
