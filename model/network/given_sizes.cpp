#include "model/network/given_sizes.hpp"

#include <fmt/format.h>

#include <charconv>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"

namespace hydrate {

GivenSizes::GivenSizes(const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) {
    const auto equals = assignment.rfind('=');
    const std::string name = trimmed(assignment.substr(0, equals));
    const std::string digits = equals == std::string::npos ? "" : trimmed(assignment.substr(equals + 1));
    int size = 0;
    const char* end = digits.data() + digits.size();
    if (name.empty() || std::from_chars(digits.data(), end, size).ptr != end || size < 1)
      refuse("--size {}: write it as NAME=N, where N is a positive whole number below 2^31", assignment);
    if (!sizes_.emplace(name, size).second) refuse("--size {}: {} is given twice", assignment, name);
  }
}

std::optional<int> GivenSizes::find(const std::string& name) {
  asked_.insert(name);
  const auto found = sizes_.find(name);
  return found == sizes_.end() ? std::nullopt : std::optional(found->second);
}

void GivenSizes::refuse_unused() const {
  for (const auto& [name, size] : sizes_) {
    if (asked_.empty()) refuse("--size {}={}: all of its sizes are fixed", name, size);
    if (!asked_.contains(name))
      refuse("--size {}={}: it has no such size, only {}", name, size, fmt::join(asked_, ", "));
  }
}

}  // namespace hydrate
