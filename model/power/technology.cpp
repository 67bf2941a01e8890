#include "model/power/technology.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "model/base/error.hpp"
#include "model/power/stream_events.hpp"
#include "model/power/technology_keys.hpp"

namespace hydrate {
namespace {

constexpr double kMostSpread = 100;

std::string file_of(const Setting& setting) { return setting.place.substr(0, setting.place.rfind(':')); }

class TechnologyReader {
 public:
  TechnologyReader(const std::string& name_or_file, bool whole) : whole_(whole) {
    const auto all = read_settings("technologies", name_or_file);
    technology_.cost.is_fpga = names_an_fpga(all);
    known_ = coefficient_keys(technology_.is_fpga());
    for (const Setting& setting : all) {
      if (setting.key.ends_with("_fit.command")) fitted_files_.insert(file_of(setting));
    }
    for (const Setting& setting : all) sort(setting);
  }

  Technology read() {
    const SettingsByKey sources = apply_settings(keys(), plain_);
    describe_coefficients();
    if (whole_ && technology_.cost.coefficients.empty()) {
      refuse("{}: the table [parts] is missing: extend a technology that has one", sources.at("name").place);
    }
    if (sources.contains("device.luts")) add_device();
    return std::move(technology_);
  }

 private:
  static bool names_an_fpga(const std::vector<Setting>& all) {
    const auto kind = std::find_if(all.rbegin(), all.rend(), [](auto& s) { return s.key == "kind"; });
    const auto* word = kind == all.rend() ? nullptr : std::get_if<std::string>(&kind->value);
    return word && *word == "fpga";
  }

  bool is_coefficient(const std::string& key) const {
    return std::ranges::find(known_, key, &CoefficientKey::name) != known_.end();
  }

  // KEY = { value, spread, source } has arrived as three settings.
  void sort(Setting setting) {
    if (setting.key.starts_with("parts.")) return add_part(setting);
    const std::string owner = setting.key.substr(0, setting.key.rfind('.'));
    const std::string field = setting.key.substr(owner.size());
    if (field == ".value") setting.key = owner;
    if (field != ".spread" && field != ".source") return plain_.push_back(std::move(setting));
    if (!is_coefficient(owner)) {
      setting.key = owner;  // to be refused as unknown
      return plain_.push_back(std::move(setting));
    }
    const auto* number = std::get_if<double>(&setting.value);
    const auto* text = std::get_if<std::string>(&setting.value);
    if (field == ".source") {
      if (!text) refuse("{}: {} must be text, not {}", setting.place, setting.key, setting.shown);
      sources_by_file_[{owner, file_of(setting)}] = *text;
    } else if (number && *number >= 1 && *number <= kMostSpread) {
      spreads_[owner] = *number;
    } else {
      refuse("{}: {} must be a factor from 1 to {}, not {}", setting.place, setting.key, kMostSpread,
             setting.shown);
    }
  }

  void add_part(const Setting& setting) {
    const auto* list = std::get_if<std::vector<double>>(&setting.value);
    if (!list) refuse("{}: {} must be a list of numbers, not {}", setting.place, setting.key, setting.shown);
    const std::string key = setting.key.substr(setting.key.find('.') + 1);
    check_part_coefficients(key, *list, setting.place);
    std::vector<double>& kept = technology_.cost.coefficients[key];
    if (!fitted_files_.contains(file_of(setting))) check_against_replaced(setting, kept);
    kept = *list;
  }

  std::vector<Key> keys() {
    const Choice kind{{"asic", "fpga"}, [](int) {}, [this] { return int{technology_.is_fpga()}; }};
    std::vector<Key> keys{{"name", &technology_.name, {}, "what results call the technology"},
                          {"kind", kind, {}, "\"fpga\" or \"asic\"; or extend a shipped technology"}};
    const auto given = [&](const std::string& name) {
      return std::ranges::find(plain_, name, &Setting::key) != plain_.end();
    };
    for (auto [name, text] : {std::pair{"parts_fit.command", &technology_.parts_fit.command},
                              {"parts_fit.rtl_digest", &technology_.parts_fit.rtl_digest},
                              {"energy_fit.command", &technology_.energy_fit.command},
                              {"energy_fit.rtl_digest", &technology_.energy_fit.rtl_digest},
                              {"stream_fit.command", &technology_.stream_fit.command},
                              {"stream_fit.rtl_digest", &technology_.stream_fit.rtl_digest},
                              {"device.part", &part_}}) {
      if (given(name)) keys.push_back({name, text, {}, ""});
    }
    for (const auto& [name, range, meaning] : known_) {
      if ((whole_ && !name.starts_with(kStreamEvent)) || given(name))
        keys.push_back({name, &technology_.coefficients[name].value, range, meaning});
    }
    return keys;
  }

  // Goes through the files again, now that every value is known to be a number.
  void describe_coefficients() {
    Coefficients so_far;
    SettingsByKey unanchored;  // whose values replace none but 0
    for (const Setting& setting : plain_) {
      if (!technology_.coefficients.contains(setting.key)) continue;
      const auto source = sources_by_file_.find({setting.key, file_of(setting)});
      const Coefficient given{.value = std::get<double>(setting.value),
                              .spread = spreads_.contains(setting.key) ? spreads_.at(setting.key) : 1,
                              .source = source == sources_by_file_.end() ? setting.place : source->second};
      // A fit to another cell library may be far from the one that it extends.
      if (!fitted_files_.contains(file_of(setting))) check_against_replaced(setting, so_far[setting.key]);
      unanchored.erase(setting.key);
      if (so_far[setting.key].value == 0) unanchored[setting.key] = setting;
      so_far[setting.key] = given;
    }
    technology_.coefficients = std::move(so_far);
    for (const auto& [key, setting] : unanchored) check_against_neighbours(setting, technology_.coefficients);
  }

  void add_device() {
    const auto count = [&](const char* key) { return static_cast<int>(technology_.value(key)); };
    technology_.device = {part_,
                          count("device.luts"),
                          count("device.flip_flops"),
                          count("device.dsps"),
                          count("device.block_rams"),
                          count("device.ultra_rams")};
  }

  bool whole_;
  Technology technology_;
  std::vector<CoefficientKey> known_;
  std::vector<Setting> plain_;
  std::map<std::string, double> spreads_;
  std::map<std::pair<std::string, std::string>, std::string> sources_by_file_;  // by key and file
  std::set<std::string> fitted_files_;
  std::string part_;
};

}  // namespace

const Coefficient& Technology::at(const std::string& key) const {
  const auto found = coefficients.find(key);
  if (found == coefficients.end()) refuse("the technology {} has no {}", name, key);
  return found->second;
}

Technology open_technology(const std::string& name_or_file) {
  return TechnologyReader(name_or_file, true).read();
}

Technology open_partial_technology(const std::string& name_or_file) {
  return TechnologyReader(name_or_file, false).read();
}

}  // namespace hydrate
