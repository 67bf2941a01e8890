#include "model/network/metadata.hpp"

#include <nlohmann/json.hpp>

#include "model/base/error.hpp"

template <>
struct nlohmann::adl_serializer<std::optional<hydrate::TensorId>> {
  static void to_json(json& text, const std::optional<hydrate::TensorId>& id) {
    if (id) text = *id;
  }
  static void from_json(const json& text, std::optional<hydrate::TensorId>& id) {
    if (!text.is_null()) id = text.get<hydrate::TensorId>();
  }
};

namespace hydrate {

// These members' names are the file's keys: renaming one takes a new version of the format.
NLOHMANN_JSON_SERIALIZE_ENUM(LayerKind, {{LayerKind::kConvolution, "convolution"},
                                         {LayerKind::kMaxPool, "max_pool"},
                                         {LayerKind::kAveragePool, "average_pool"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, height, width, channels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, height, width, stride_y, stride_x, pad_top, pad_left)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tensor, shape, step, zero_point)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourScale, gain, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layer, name, kind, input, residual, window, output, relu,
                                   residual_multiplier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LstmLayer, inputs, hidden)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Classifier, dimensions, classes, class_names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, cnn, lstm, exemplars)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Network, name, origin, frame, colours, layers, lstm, window, classifier)

using nlohmann::json;

std::string write_metadata(const Network& network) {
  // Names may come from file names, which need not be UTF-8.
  return json(network).dump(-1, ' ', false, json::error_handler_t::replace);
}

Network read_metadata(std::string_view text) {
  constexpr int kDeepest = 8;
  const auto limit_depth = [](int depth, json::parse_event_t /*event*/, json& /*parsed*/) {
    if (depth > kDeepest) refuse("its metadata is nested too deeply");
    return true;
  };
  try {
    const json given = json::parse(text, limit_depth);
    auto network = given.get<Network>();
    // Reading skips unknown keys and narrows numbers silently. Writing it back shows both.
    const json changes = json::diff(given, json(network));
    if (!changes.empty()) {
      refuse("its metadata has an unknown key or an impossible value at {}", changes[0]["path"].dump());
    }
    return network;
  } catch (const json::exception& error) {
    refuse("its metadata is malformed: {}", error.what());
  }
}

}  // namespace hydrate
