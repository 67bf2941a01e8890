#include "model/network/labelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/network/limits.hpp"

namespace hydrate {
namespace {

std::string folded(std::string_view name) {
  if (const auto number = decimal_number(name)) return fmt::to_string(*number);
  std::string lower(name);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

int number_among(const std::vector<std::string>& names, const std::string& label, const std::string& place) {
  if (const auto found = find_class(names, label)) return *found;
  const double number = decimal_number(label).value_or(-1);
  const bool is_a_place = number >= 0 && number == std::floor(number) && number < std::size(names);
  if (is_a_place && names[static_cast<int>(number)].empty()) return static_cast<int>(number);
  if (std::ranges::all_of(names, &std::string::empty)) {
    refuse("{}: label '{}' is not a class number from 0 to {}, and the network's classes have no names",
           place, label, std::ssize(names) - 1);
  }
  refuse("{}: the network has no class '{}'; the nearest is '{}'. --without leaves a class out", place, label,
         nearest(label, names));
}

}  // namespace

void Labelling::add_label(const std::string& name, const std::string& place) {
  const auto [entry, is_new] = seen_.try_emplace(name, Sighting{static_cast<int>(class_names.size()), place});
  if (is_new) class_names.push_back(name);
  if (class_names.size() > limits::kClasses) refuse("{}: there are over {} classes", place, limits::kClasses);
  labels.push_back(entry->second.label);
}

std::vector<std::string> Labelling::names_in_use() const {
  std::vector<std::string> names;
  std::map<std::string, std::string> spellings;
  for (const int label : std::set(labels.begin(), labels.end())) {
    const std::string& name = names.emplace_back(class_names[label]);
    if (const auto [other, is_new] = spellings.emplace(folded(name), name); !is_new) {
      refuse("{}: the class '{}' is also spelt '{}'; use one spelling, or names that differ by more",
             seen_.at(name).place, name, other->second);
    }
  }
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair{decimal_number(name).value_or(HUGE_VAL), name};
  });
  return names;
}

void Labelling::adopt_classes(const std::vector<std::string>& names) {
  std::vector<int> numbers(class_names.size(), -1);
  for (int& label : labels) {
    if (numbers[label] < 0)
      numbers[label] = number_among(names, class_names[label], seen_[class_names[label]].place);
    label = numbers[label];
  }
  class_names = names;
}

std::optional<int> find_class(const std::vector<std::string>& names, std::string_view name) {
  if (const auto exact = std::ranges::find(names, name); exact != names.end()) return exact - names.begin();
  const std::string wanted = folded(name);
  if (std::ranges::count(names, wanted, folded) != 1) return std::nullopt;
  return std::ranges::find(names, wanted, folded) - names.begin();
}

}  // namespace hydrate
