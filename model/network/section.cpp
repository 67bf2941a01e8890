#include "model/network/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"

namespace hydrate {

void Section::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [name, node] : table_) {
    if (std::ranges::count(keys, name.str()) > 0) continue;
    if (name == "layers")
      refuse("line {}: 'layers' belongs above the file's first [table]", node.source().begin.line);
    refuse("line {0}: unknown key '{1}{2}'; did you mean '{1}{3}'? The keys here are {4}",
           node.source().begin.line, prefix_, name.str(), nearest(name.str(), keys), fmt::join(keys, ", "));
  }
}

std::string Section::place() const { return fmt::format("line {}", table_.source().begin.line); }

Section Section::section(std::string_view key, const std::vector<std::string>& keys) const {
  const toml::table* table = at(key).as_table();
  if (table == nullptr) refuse_value(at(key), key, fmt::format("a table of {}", fmt::join(keys, ", ")));
  Section inner(*table, fmt::format("{}{}.", prefix_, key));
  inner.allow_only(keys);
  return inner;
}

std::vector<Section> Section::sections(std::string_view key) const {
  if (!at(key).is_array_of_tables()) refuse_value(at(key), key, "a list of tables");
  std::vector<Section> list;
  for (const toml::node& node : *at(key).as_array()) list.emplace_back(*node.as_table());
  return list;
}

int Section::count(std::string_view key, std::optional<int> otherwise) const {
  return otherwise && !has(key) ? *otherwise : whole_in(at(key), key);
}

std::vector<int> Section::counts(std::string_view key) const {
  const auto* list = at(key).as_array();
  if (list == nullptr || list->empty()) refuse_value(at(key), key, "a list of positive whole numbers");
  std::vector<int> values;
  for (const toml::node& node : *list) values.push_back(whole_in(node, key));
  return values;
}

bool Section::flag(std::string_view key, std::optional<bool> otherwise) const {
  if (otherwise && !has(key)) return *otherwise;
  const auto value = at(key).value_exact<bool>();
  if (!value) refuse_value(at(key), key, "true or false");
  return *value;
}

std::string Section::text(std::string_view key) const { return text_in(at(key), key); }

std::vector<std::string> Section::texts(std::string_view key) const {
  const auto* list = at(key).as_array();
  if (list == nullptr || list->empty()) return {text(key)};
  std::vector<std::string> values;
  for (const toml::node& node : *list) values.push_back(text_in(node, key));
  return values;
}

std::string Section::choice(std::string_view key, const std::vector<std::string>& choices) const {
  std::string chosen = text(key);
  if (std::ranges::count(choices, chosen) == 0)
    refuse_value(at(key), key, fmt::format("one of {}", fmt::join(choices, ", ")));
  return chosen;
}

Section::Pair Section::pair(std::string_view key, std::optional<Pair> otherwise, int least) const {
  if (otherwise && !has(key)) return *otherwise;
  const auto* list = at(key).as_array();
  if (list == nullptr) return {whole_in(at(key), key, least), whole_in(at(key), key, least)};
  if (list->size() != 2) refuse_value(*list, key, "one number, or [height, width]");
  return {whole_in(list->front(), key, least), whole_in(list->back(), key, least)};
}

const toml::node& Section::at(std::string_view key) const {
  const toml::node* node = table_.get(key);
  if (node == nullptr) refuse("{}: the key '{}{}' is missing", place(), prefix_, key);
  return *node;
}

int Section::whole_in(const toml::node& node, std::string_view key, int least) const {
  const std::int64_t value = node.value_exact<std::int64_t>().value_or(-1);
  if (value < least || value > std::numeric_limits<int>::max())
    refuse_value(node, key, least > 0 ? "positive whole numbers below 2^31" : "whole numbers below 2^31");
  return static_cast<int>(value);
}

std::string Section::text_in(const toml::node& node, std::string_view key) const {
  std::string value = node.value_exact<std::string>().value_or("");
  if (value.empty()) refuse_value(node, key, "text in quotes");
  return value;
}

void Section::refuse_value(const toml::node& node, std::string_view key, std::string_view kind) const {
  const auto* text = node.as_string();
  refuse("line {}: '{}{}' takes {}{}", node.source().begin.line, prefix_, key, kind,
         text == nullptr ? "" : fmt::format(", not the text '{}'", text->get()));
}

}  // namespace hydrate
