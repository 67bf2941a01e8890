#include "model/network/metadata.hpp"

#include <nlohmann/json.hpp>

#include "model/base/error.hpp"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& text, const std::optional<Value>& value) {
    if (value) text = *value;
  }
  static void from_json(const json& text, std::optional<Value>& value) {
    if (!text.is_null()) value = text.get<Value>();
  }
};

namespace hydrate {

// These members' names are the file's keys: renaming one takes a new version of the format. An absent key has
// its member's default.
NLOHMANN_JSON_SERIALIZE_ENUM(LayerKind, {{LayerKind::kConvolution, "convolution"},
                                         {LayerKind::kAveragePool, "average_pool"},
                                         {LayerKind::kMultiply, "multiply"},
                                         {LayerKind::kMaxPool, "max_pool"},
                                         {LayerKind::kGather, "gather"},
                                         {LayerKind::kConcat, "concat"},
                                         {LayerKind::kLstm, "lstm"},
                                         {LayerKind::kConstant, "constant"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, height, width, channels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Window, height, width, stride_y, stride_x, pad_top, pad_left,
                                                dilation_y, dilation_x)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tensor, shape, step, zero_point)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourScale, gain, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LstmLayer, inputs, hidden)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ActivationTable, step, zero_point)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sources, rows, columns, channels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Layer, name, kind, input, residual, window, output, relu,
                                                residual_multiplier, input_view, groups, counts_padding,
                                                table, further_inputs, sources, cell, reversed, wide_weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Forecaster, hidden, outputs, horizon, centres, step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Classifier, dimensions, classes, class_names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, cnn, lstm, exemplars)

// Under names that no whole number has, for the check in read_metadata.
void to_json(nlohmann::json& to, const InputScale& scale) {
  to = {{"slope", scale.gain}, {"intercept", scale.offset}};
}
void from_json(const nlohmann::json& from, InputScale& scale) {
  scale = {from.at("slope"), from.at("intercept")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhotoSize, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Network, name, origin, frame, colours, layers, lstm, window,
                                                classifier, takes_pictures, photo, further_outputs,
                                                own_classifier, host_nodes, notes, input_scaling, input_names,
                                                spacing, forecaster)

using nlohmann::json;

std::string write_metadata(const Network& network) {
  // Names may come from file names, which need not be UTF-8.
  return json(network).dump(-1, ' ', false, json::error_handler_t::replace);
}

Network read_metadata(std::string_view text) {
  constexpr int kDeepest = 8;
  bool is_real = false;
  const auto check = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth > kDeepest) refuse("its metadata is nested too deeply");
    if (event == json::parse_event_t::key)
      is_real = parsed == "step" || parsed == "slope" || parsed == "intercept";
    // Narrowing a large one would be undefined.
    if (parsed.is_number_float() && !is_real)
      refuse("its metadata has {} in place of a whole number", parsed.dump());
    return true;
  };
  try {
    const json given = json::parse(text, check);
    auto network = given.get<Network>();
    // Reading skips unknown keys and narrows numbers silently. Writing it back shows both.
    for (const json& change : json::diff(given, json(network))) {
      if (change["op"] != "add")
        refuse("its metadata has an unknown key or an impossible value at {}", change["path"].dump());
    }
    return network;
  } catch (const json::exception& error) {
    refuse("its metadata is malformed: {}", error.what());
  }
}

}  // namespace hydrate
