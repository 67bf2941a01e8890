#include "model/network/description.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <limits>

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/spelling.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/resnet.hpp"
#include "model/network/validate.hpp"

namespace hydrate {

namespace {

constexpr int kVersion = 1;

void refuse_unknown_keys(const toml::table& table, const std::string& prefix = "") {
  static const std::vector<std::string> keys{
      "version",       "frame.height",  "frame.width",       "resnet.stem_channels",
      "resnet.blocks", "resnet.widths", "resnet.bottleneck", "resnet.stride_in_3x3",
      "lstm.hidden",   "lstm.window",   "hd.classes"};
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    if (const auto* section = node.as_table()) {
      refuse_unknown_keys(*section, key + ".");
    } else {
      refuse("line {}: unknown key '{}'; did you mean '{}'?", node.source().begin.line, key,
             nearest(key, keys));
    }
  }
}

class Description {
 public:
  explicit Description(std::string_view text) {
    try {
      table_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
      refuse("line {}: {}", error.source().begin.line, error.description());
    }
    if (const int version = count("version"); version != kVersion) {
      refuse("its format is version {}, and this hydrate reads version {}", version, kVersion);
    }
    refuse_unknown_keys(table_);
  }

  int count(std::string_view key) const { return count_in(at(key), key); }

  std::vector<int> counts(std::string_view key) const {
    const auto* list = at(key).as_array();
    if (list == nullptr || list->empty()) refuse_value(at(key), key, "a list of positive whole numbers");
    std::vector<int> values;
    for (const toml::node& node : *list) values.push_back(count_in(node, key));
    return values;
  }

  bool flag(std::string_view key) const {
    const auto value = at(key).value_exact<bool>();
    if (!value) refuse_value(at(key), key, "true or false");
    return *value;
  }

 private:
  const toml::node& at(std::string_view key) const {
    const toml::node* node = table_.at_path(key).node();
    if (node == nullptr) refuse("the key '{}' is missing", key);
    return *node;
  }

  [[noreturn]] static void refuse_value(const toml::node& node, std::string_view key, std::string_view kind) {
    refuse("line {}: '{}' takes {}", node.source().begin.line, key, kind);
  }

  static int count_in(const toml::node& node, std::string_view key) {
    const std::int64_t value = node.value_exact<std::int64_t>().value_or(0);
    if (value < 1 || value > std::numeric_limits<int>::max()) {
      refuse_value(node, key, "positive whole numbers below 2^31");
    }
    return static_cast<int>(value);
  }

  toml::table table_;
};

}  // namespace

Network read_description(const std::filesystem::path& path, int hd_dimensions) {
  const std::string text = read_file(path);
  return naming_file(path, [&] {
    const Description given(text);
    Network network = resnet_outline({.height = given.count("frame.height"),
                                      .width = given.count("frame.width"),
                                      .stem_channels = given.count("resnet.stem_channels"),
                                      .blocks = given.counts("resnet.blocks"),
                                      .widths = given.counts("resnet.widths"),
                                      .bottleneck = given.flag("resnet.bottleneck"),
                                      .stride_in_3x3 = given.flag("resnet.stride_in_3x3")});
    const std::vector<int> hidden = given.counts("lstm.hidden");
    const int window = given.count("lstm.window");
    add_head_outline(network, hidden, window, hd_dimensions, given.count("hd.classes"));
    network.name = path.stem();
    validate(network);
    return network;
  });
}

}  // namespace hydrate
