#include "model/network/layer_list.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/network/graph.hpp"
#include "model/network/limits.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

constexpr const char* kInputName = "input";

// Beside name, kind and input.
const std::map<std::string, std::vector<std::string>>& keys_by_kind() {
  static const std::map<std::string, std::vector<std::string>> keys{
      {"conv", {"channels", "kernel", "stride", "padding", "dilation", "groups", "add", "activation"}},
      {"depthwise", {"kernel", "stride", "padding", "dilation", "add", "activation"}},
      {"dense", {"channels", "add", "activation"}},
      {"max_pool", {"kernel", "stride", "padding"}},
      {"average_pool", {"kernel", "stride", "padding"}},
      {"global_pool", {}},
      {"add", {"with", "activation"}},
      {"multiply", {"with", "activation"}},
      {"concat", {"with"}},
      {"upsample", {"factor"}},
      {"lstm", {"hidden", "reversed", "last_step"}}};
  return keys;
}

template <typename Map>
std::vector<std::string> names_in(const Map& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

std::vector<int> multiples(int count, int step, int repeats = 1) {
  std::vector<int> values(count);
  for (int index = 0; index < count; ++index) values[index] = index / repeats * step;
  return values;
}

class LayerList {
 public:
  explicit LayerList(Network& network) : network_(network), previous_(network.last_tensor()) {
    for (TensorId id = 0; id <= previous_; ++id)
      named_[id == 0 ? kInputName : network.layers[id - 1].name] = id;
  }

  void append(const Section& given) {
    const std::string kind = given.choice("kind", names_in(keys_by_kind()));
    std::vector<std::string> keys{"name", "kind", "input"};
    keys.insert(keys.end(), keys_by_kind().at(kind).begin(), keys_by_kind().at(kind).end());
    given.allow_only(keys);

    const std::string name = given.has("name") ? given.text("name") : kind + std::to_string(++unnamed_[kind]);
    if (named_.contains(name)) refuse("{}: the name '{}' is taken", given.place(), name);
    const TensorId input = given.has("input") ? find(given, given.text("input")) : previous_;
    if (kind == "lstm") {
      append_steps(given, name, input);
    } else {
      network_.layers.push_back(layer_of(given, kind, {.name = name, .input = unpadded(input)}));
      check_last(given);
    }
    named_[name] = previous_ = network_.last_tensor();
  }

  void finish() {
    unpadded(previous_);
    network_.further_outputs = unread_tensors(network_);
  }

 private:
  Layer layer_of(const Section& given, const std::string& kind, Layer layer) {
    const Shape in = layer.output.shape = network_.tensor(layer.input).shape;
    if (kind == "upsample") return upsampling(given, std::move(layer));
    if (kind == "concat") return concatenation(given, std::move(layer));

    const bool has_weights = kind == "conv" || kind == "depthwise" || kind == "dense";
    if (!has_weights)
      layer.kind = kind == "max_pool"   ? LayerKind::kMaxPool
                   : kind == "multiply" ? LayerKind::kMultiply
                                        : LayerKind::kAveragePool;
    if (kind == "conv" || kind == "dense") layer.output.shape.channels = given.count("channels");
    layer.groups = kind == "depthwise" ? in.channels : given.count("groups", 1);
    if (kind == "dense" || kind == "global_pool") {
      layer.window = {in.height, in.width};
      layer.output.shape.height = layer.output.shape.width = 1;
    } else if (kind == "add" || kind == "multiply") {
      layer.residual = residual_of(given, "with", layer);
    } else {
      slide_window(given, has_weights, layer);
    }
    if (given.has("add")) layer.residual = residual_of(given, "add", layer);
    const std::string activation = given.has("activation")
                                       ? given.choice("activation", {"relu", "table", "none"})
                                   : has_weights ? "relu"
                                                 : "none";
    layer.relu = activation == "relu";
    if (activation == "table") layer.table.emplace();
    return layer;
  }

  // Unless told otherwise, a convolution is padded by half its reach, and a pool's windows lie side by side.
  static void slide_window(const Section& given, bool is_convolution, Layer& layer) {
    const Section::Pair kernel = given.pair("kernel");
    const Section::Pair stride = given.pair("stride", is_convolution ? Section::Pair{1, 1} : kernel);
    const Section::Pair dilation = given.pair("dilation", Section::Pair{1, 1});
    Section::Pair padding = given.pair("padding", Section::Pair{0, 0}, 0);
    for (int axis = 0; int* side : {&layer.output.shape.height, &layer.output.shape.width}) {
      const std::int64_t reach = std::int64_t{kernel[axis] - 1} * dilation[axis] + 1;
      if (std::max<std::int64_t>(reach, padding[axis]) > limits::kSide)
        refuse("{}: a window may reach over at most {} pixels", given.place(), limits::kSide);
      if (is_convolution && !given.has("padding")) padding[axis] = static_cast<int>((reach - 1) / 2);
      const int padded = *side + 2 * padding[axis];
      if (reach > padded)
        refuse("{}: the kernel reaches over {} pixels, and its padded input has {}", given.place(), reach,
               padded);
      *side = static_cast<int>((padded - reach) / stride[axis++] + 1);
    }
    layer.window = {kernel[0],  kernel[1],  stride[0],   stride[1],
                    padding[0], padding[1], dilation[0], dilation[1]};
  }

  TensorId residual_of(const Section& given, std::string_view key, const Layer& layer) {
    const TensorId id = unpadded(find(given, given.text(key)));
    const Shape& out = layer.output.shape;
    const Shape& own = network_.tensor(id).shape;
    if (own != out && own != Shape{1, 1, out.channels}) {
      refuse("{}: '{}' is {} x {} x {}, but must be {} x {} x {} or have one pixel of as many channels",
             given.place(), given.text(key), own.height, own.width, own.channels, out.height, out.width,
             out.channels);
    }
    if (id != layer.input) return id;
    // The NNPE cannot read one tensor as both.
    network_.layers.push_back(
        {.name = layer.name + ".copy", .kind = LayerKind::kAveragePool, .input = id, .output = {own}});
    return network_.last_tensor();
  }

  Layer concatenation(const Section& given, Layer layer) {
    layer.kind = LayerKind::kConcat;
    Shape& out = layer.output.shape;
    for (const std::string& name : given.texts("with")) {
      layer.further_inputs.push_back(unpadded(find(given, name)));
      const Shape& own = network_.tensor(layer.further_inputs.back()).shape;
      if (own.height != out.height || own.width != out.width)
        refuse("{}: '{}' has {} x {} pixels, and the input {} x {}", given.place(), name, own.height,
               own.width, out.height, out.width);
      out.channels += own.channels;
      if (out.channels > limits::kChannels) break;  // which is refused
    }
    return layer;
  }

  static Layer upsampling(const Section& given, Layer layer) {
    const auto [in_height, in_width, channels] = layer.output.shape;
    const auto [down, across] = given.pair("factor");
    if (down > limits::kSide / in_height || across > limits::kSide / in_width)
      refuse("{}: a side may have at most {} pixels", given.place(), limits::kSide);
    layer.kind = LayerKind::kGather;
    layer.output.shape = {in_height * down, in_width * across, channels};
    layer.sources = {multiples(in_height * down, in_width * channels, down),
                     multiples(in_width * across, channels, across), multiples(channels, 1)};
    return layer;
  }

  // Each pixel is a step.
  void append_steps(const Section& given, const std::string& name, TensorId input) {
    const std::int64_t steps = network_.tensor(input).shape.pixels();
    const int hidden = given.count("hidden");
    if (steps > limits::kSide || hidden > limits::kLstmHidden) {
      refuse("{}: an LSTM has at most {} steps and {} hidden units, not {} and {}", given.place(),
             limits::kSide, limits::kLstmHidden, steps, hidden);
    }
    const TensorId output =
        append_lstm(network_, name, input, static_cast<int>(steps), channels_of(input), hidden);
    const bool reversed = network_.layers.back().reversed = given.flag("reversed", false);
    check_last(given);
    if (given.flag("last_step", false))
      cut_steps(output, ".last", reversed ? 0 : static_cast<int>(steps) - 1, 1);
  }

  // Those that hold values: an LSTM pads its rows.
  int channels_of(TensorId id) const {
    const bool is_lstm = id > 0 && network_.layers[id - 1].kind == LayerKind::kLstm;
    return is_lstm ? network_.layers[id - 1].cell.hidden : network_.tensor(id).shape.channels;
  }

  TensorId unpadded(TensorId id) {
    const Shape shape = network_.tensor(id).shape;
    if (channels_of(id) == shape.channels) return id;
    if (!unpadded_.contains(id)) unpadded_[id] = cut_steps(id, ".values", 0, shape.height);
    return unpadded_[id];
  }

  TensorId cut_steps(TensorId lstm, const char* suffix, int first, int steps) {
    Layer cut{.name = network_.layers[lstm - 1].name + suffix,
              .kind = LayerKind::kGather,
              .input = lstm,
              .output = network_.tensor(lstm)};
    const int pitch = cut.output.shape.channels;
    cut.output.shape = {steps, 1, channels_of(lstm)};
    cut.sources = {multiples(steps, pitch), {first * pitch}, multiples(channels_of(lstm), 1)};
    network_.layers.push_back(std::move(cut));
    return network_.last_tensor();
  }

  TensorId find(const Section& given, const std::string& name) const {
    if (!named_.contains(name))
      refuse("{}: no layer before it is named '{}'; the nearest is '{}'", given.place(), name,
             nearest(name, names_in(named_)));
    return named_.at(name);
  }

  void check_last(const Section& given) const {
    naming_place(given.place(), [&] { validate_last_layer(network_); });
  }

  Network& network_;
  TensorId previous_;
  std::map<std::string, TensorId> named_;
  std::map<std::string, int> unnamed_;  // how many of each kind
  std::map<TensorId, TensorId> unpadded_;
};

}  // namespace

void append_layers(Network& outline, std::span<const Section> layers) {
  LayerList list(outline);
  for (const Section& layer : layers) list.append(layer);
  list.finish();
}

}  // namespace hydrate
