#include "app/explore/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace hydrate {
namespace {

bool has_key(const std::vector<Setting>& settings, const std::string& key) {
  return std::ranges::find(settings, key, &Setting::key) != settings.end();
}

std::string label_of(const Setting& setting) {
  return names_a_file(setting.key) ? setting.shown : setting.key + " = " + value_as_toml(setting);
}

}  // namespace

bool names_a_file(const std::string& key) {
  return key == "design" || key == "technology" || key == "network";
}

const Setting& in_force(const std::vector<Setting>& settings, const std::string& key) {
  const auto last =
      std::find_if(settings.rbegin(), settings.rend(), [&](auto& each) { return each.key == key; });
  if (last == settings.rend()) throw std::logic_error("a sweep's point has no " + key);
  return *last;
}

const std::string& text_of(const Setting& setting) { return std::get<std::string>(setting.value); }

std::string value_as_toml(const Setting& setting) {
  if (const auto* number = std::get_if<double>(&setting.value)) return fmt::to_string(*number);
  if (const auto* truth = std::get_if<bool>(&setting.value)) return fmt::to_string(*truth);
  if (const auto* list = std::get_if<std::vector<double>>(&setting.value))
    return fmt::format("[{}]", fmt::join(*list, ","));
  return toml_string(text_of(setting));
}

bool SweepAxis::sets(const std::string& key) const {
  return std::ranges::any_of(choices, [&](auto& choice) { return has_key(choice, key); });
}

PointIndex Sweep::space() const {
  PointIndex points = 1;
  for (const SweepAxis& axis : axes) points *= std::ssize(axis.choices);
  return points;
}

std::int64_t Sweep::fronts() const { return front_of(space() - 1) + 1; }

std::vector<int> Sweep::choices_of(PointIndex point) const {
  std::vector<int> choices(axes.size());
  for (auto axis = std::ssize(axes) - 1; axis >= 0; --axis) {
    choices[axis] = static_cast<int>(point % std::ssize(axes[axis].choices));
    point /= std::ssize(axes[axis].choices);
  }
  return choices;
}

PointIndex Sweep::point_of(const std::vector<int>& choices) const {
  PointIndex point = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    point = point * std::ssize(axes[axis].choices) + choices[axis];
  return point;
}

std::int64_t Sweep::front_of(PointIndex point) const {
  const std::vector<int> choices = choices_of(point);
  std::int64_t front = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis].splits_fronts) front = front * std::ssize(axes[axis].choices) + choices[axis];
  }
  return front;
}

std::vector<Setting> Sweep::settings_at(PointIndex point) const {
  std::vector<Setting> own = fixed;
  for (std::size_t axis = 0; const int choice : choices_of(point)) {
    const std::vector<Setting>& chosen = axes[axis++].choices[choice];
    own.insert(own.end(), chosen.begin(), chosen.end());
  }
  std::vector<Setting> all = bases.at(text_of(in_force(own, "design")));
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

std::vector<std::string> Sweep::network_options(PointIndex point) const {
  std::vector<std::string> options{"--network", text_of(in_force(settings_at(point), "network"))};
  for (const std::string& size : sizes) options.insert(options.end(), {"--size", size});
  if (cnn_alone) options.emplace_back("--cnn-alone");
  return options;
}

std::vector<Setting> Sweep::files(const std::string& key) const {
  std::vector<Setting> found;
  // Gives whether these settings have the key.
  const auto take = [&](const std::vector<Setting>& settings) {
    if (!has_key(settings, key)) return false;
    const Setting& setting = in_force(settings, key);
    if (std::ranges::find(found, text_of(setting), text_of) == found.end()) found.push_back(setting);
    return true;
  };
  for (const SweepAxis& axis : axes) {
    if (std::ranges::count_if(axis.choices, take) == std::ssize(axis.choices)) return found;
  }
  if (take(fixed)) return found;
  for (const auto& [file, base] : bases) take(base);
  return found;
}

std::vector<std::string> Sweep::varied_keys() const {
  std::vector<std::string> keys;
  for (const SweepAxis& axis : axes) {
    for (const std::vector<Setting>& choice : axis.choices) {
      for (const Setting& setting : choice) {
        if (!names_a_file(setting.key) && std::ranges::find(keys, setting.key) == keys.end())
          keys.push_back(setting.key);
      }
    }
  }
  return keys;
}

SweepPoint Sweep::describe(PointIndex point) const {
  const std::vector<Setting> settings = settings_at(point);
  // The names of two designs may be the same, unlike their files.
  const bool is_renamed = bases.size() == 1 && has_key(fixed, "name");
  SweepPoint described{
      .design = is_renamed ? text_of(in_force(settings, "name")) : in_force(settings, "design").shown,
      .technology = in_force(settings, "technology").shown,
      .network = in_force(settings, "network").shown};
  for (const std::string& key : varied_keys())
    described.settings.emplace_back(key, value_as_toml(in_force(settings, key)));
  std::vector<std::string> labels;
  for (std::size_t index = 0; const int choice : choices_of(point)) {
    const SweepAxis& axis = axes[index++];
    if (!axis.splits_fronts) continue;
    for (const Setting& setting : axis.choices[choice]) labels.push_back(label_of(setting));
  }
  described.front = fmt::to_string(fmt::join(labels, ", "));
  return described;
}

}  // namespace hydrate
