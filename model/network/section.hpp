// A table of a TOML description, whose refusals name the line and the key.
#pragma once

#include <toml++/toml.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hydrate {

class Section {
 public:
  // `prefix` stands before its keys in messages.
  explicit Section(const toml::table& table, std::string prefix = "")
      : table_(table), prefix_(std::move(prefix)) {}

  void allow_only(const std::vector<std::string>& keys) const;
  bool has(std::string_view key) const { return table_.contains(key); }
  std::string place() const;

  // Each refuses a missing key, unless it has a value for that.
  Section section(std::string_view key, const std::vector<std::string>& keys) const;
  std::vector<Section> sections(std::string_view key) const;
  int count(std::string_view key, std::optional<int> otherwise = {}) const;
  std::vector<int> counts(std::string_view key) const;
  bool flag(std::string_view key, std::optional<bool> otherwise = {}) const;
  std::string text(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;  // a list, or one alone
  std::string choice(std::string_view key, const std::vector<std::string>& choices) const;

  // [height, width], or one number for both.
  using Pair = std::array<int, 2>;
  Pair pair(std::string_view key, std::optional<Pair> otherwise = {}, int least = 1) const;

 private:
  const toml::node& at(std::string_view key) const;
  int whole_in(const toml::node& node, std::string_view key, int least = 1) const;
  std::string text_in(const toml::node& node, std::string_view key) const;
  [[noreturn]] void refuse_value(const toml::node& node, std::string_view key, std::string_view kind) const;

  const toml::table& table_;
  std::string prefix_;
};

}  // namespace hydrate
