#include "model/network/description.hpp"

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/network/given_sizes.hpp"
#include "model/network/layer_list.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/resnet.hpp"
#include "model/network/section.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

namespace {

constexpr int kVersion = 1;

toml::table parsed(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse("line {}: not valid TOML: {}", error.source().begin.line, error.description());
  }
}

Network input_of(const Section& top, GivenSizes& sizes) {
  if (top.has("frame") == top.has("rows")) refuse("it needs one input: either [frame] or [rows]");
  const auto size = [&](const Section& input, const char* key, std::optional<int> otherwise = {}) {
    return sizes.find(key).value_or(input.count(key, otherwise));
  };
  Network network;
  network.window = 1;
  network.takes_pictures = top.has("frame");
  if (network.takes_pictures) {
    const Section frame = top.section("frame", {"height", "width", "channels"});
    network.frame.shape = {size(frame, "height"), size(frame, "width"), frame.count("channels", 3)};
  } else {
    const Section rows = top.section("rows", {"features", "steps"});
    network.frame.shape = {size(rows, "steps", 1), 1, size(rows, "features")};
  }
  sizes.refuse_unused();
  validate_frame(network);
  return network;
}

void add_resnet(Network& network, const Section& top) {
  const Section resnet =
      top.section("resnet", {"stem_channels", "blocks", "widths", "bottleneck", "stride_in_3x3"});
  if (!network.takes_pictures) refuse("{}: a ResNet needs a [frame]", resnet.place());
  network.layers = resnet_outline({.height = network.frame.shape.height,
                                   .width = network.frame.shape.width,
                                   .stem_channels = resnet.count("stem_channels"),
                                   .blocks = resnet.counts("blocks"),
                                   .widths = resnet.counts("widths"),
                                   .bottleneck = resnet.flag("bottleneck"),
                                   .stride_in_3x3 = resnet.flag("stride_in_3x3")})
                       .layers;
  validate(network);
}

void add_head(Network& network, const Section& top, int hd_dimensions) {
  if (top.has("hd")) network.classifier = {hd_dimensions, top.section("hd", {"classes"}).count("classes")};
  if (!top.has("lstm")) return;
  const Section lstm = top.section("lstm", {"hidden", "window", "spacing"});
  if (!network.takes_pictures || network.layers.empty() || !top.has("hd")) {
    refuse(
        "{}: [lstm] makes a video pipeline, which needs [frame], a CNN and [hd]; an LSTM alone is a layer of "
        "kind \"lstm\"",
        lstm.place());
  }
  add_head_outline(network, lstm.counts("hidden"), lstm.count("window"), hd_dimensions,
                   network.classifier.classes);
  network.spacing = lstm.count("spacing", 1);
}

}  // namespace

Network read_description(const std::filesystem::path& path, int hd_dimensions,
                         const std::vector<std::string>& sizes) {
  GivenSizes given(sizes);
  const std::string text = read_file(path);
  return naming_file(path, [&] {
    const toml::table table = parsed(text);
    const Section top(table);
    if (const int version = top.count("version"); version != kVersion)
      refuse("its format is version {}, and this hydrate reads version {}", version, kVersion);
    top.allow_only({"version", "frame", "rows", "resnet", "layers", "lstm", "hd", "forecast"});

    Network network = input_of(top, given);
    if (top.has("resnet")) add_resnet(network, top);
    if (top.has("layers")) append_layers(network, top.sections("layers"));
    add_head(network, top, hd_dimensions);
    if (top.has("forecast")) {
      const Section forecast = top.section("forecast", {"hidden", "horizon"});
      network.forecaster = {forecast.count("hidden"), network.frame.shape.channels, forecast.count("horizon"),
                            true};
    } else if (network.layers.empty() && !network.has_classifier()) {
      refuse("it has no 'layers', [resnet], [hd] or [forecast]");
    }
    network.name = path.stem();
    validate(network);
    return network;
  });
}

}  // namespace hydrate
