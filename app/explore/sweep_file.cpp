#include <fmt/format.h>

#include <algorithm>

#include "app/explore/figures.hpp"
#include "app/explore/sweep_axes.hpp"
#include "model/base/configs.hpp"
#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/catalogue/catalogue.hpp"

namespace hydrate {
namespace {

constexpr double kMostPoints = 1e18;  // so that a point's index fits 64 bits
constexpr int kMostBudget = 1'000'000;
constexpr int kMostFronts = 1000;

class SweepReader {
 public:
  explicit SweepReader(const std::filesystem::path& file)
      : file_(file), source_(file), top_(read_toml(file)) {}

  Sweep read() {
    source_.allow_only(top_, {"design", "technology", "network", "size", "cnn_alone", "frames", "objectives",
                              "test_data", "front_for_each", "set", "axes", "constraints", "search"});
    refuse_late_keys();
    sweep_.name = file_.stem();
    source_.read(top_, "frames", sweep_.frames, 1, 10'000);
    source_.read(top_, "cnn_alone", sweep_.cnn_alone);
    if (const toml::node* sizes = top_.get("size")) {
      for (const auto& [name, size] : source_.table(*sizes, "size", "{ height = 720, width = 720 }"))
        sweep_.sizes.push_back(
            fmt::format("{}={}", name.str(), source_.number(size, std::string(name.str()))));
    }
    if (const toml::node* data = top_.get("test_data")) {
      if (!data->is_string()) refuse("{}: test_data must be a path in quotes", source_.place(*data));
      sweep_.test_data = file_.parent_path() / data->value_or(std::string());
    }
    read_space();
    read_bases();
    read_search();
    read_fronts();
    for (const Setting& file : sweep_.files("technology"))
      technologies_.push_back(open_technology(text_of(file)));
    read_objectives();
    read_limits(section("constraints", "[constraints]"), "");
    forget_places();
    return std::move(sweep_);
  }

 private:
  const toml::table& section(const char* name, const char* example) const {
    static const toml::table absent;
    return top_.contains(name) ? source_.table(*top_.get(name), name, example) : absent;
  }

  // In TOML, a key below a table's heading is that table's.
  void refuse_late_keys() const {
    for (const auto& [heading, table] : top_) {
      if (!table.is_table()) continue;
      std::vector keys{"size", "cnn_alone", "frames", "objectives", "test_data", "front_for_each"};
      if (heading != "set" && heading != "axes") keys.insert(keys.end(), {"design", "technology", "network"});
      for (const char* key : keys) {
        const toml::node* node = table.as_table()->get(key);
        if (!node || node->is_array_of_tables()) continue;  // an axis of tables may have any name
        refuse("{}: {} stands under [{}], and belongs above the file's first table", source_.place(*node),
               key, heading.str());
      }
    }
  }

  void read_space() {
    sweep_.fixed = source_.settings(section("set", "[set]"));
    for (const char* key : {"design", "technology", "network"}) {
      if (top_.contains(key)) sweep_.axes.push_back(source_.axis(key, *top_.get(key)));
    }
    for (SweepAxis& axis : source_.axes(section("axes", "[axes]"))) sweep_.axes.push_back(std::move(axis));
    if (sweep_.axes.empty())
      refuse("{}: the space is empty: give a key some values under [axes], such as nnpe.units = [4, 8]",
             file_.string());

    double points = 1;
    for (const SweepAxis& axis : sweep_.axes) {
      refuse_overlap(axis);
      points *= static_cast<double>(axis.choices.size());
    }
    if (points > kMostPoints) {
      refuse(
          "{}: the space is too large: its axes span {:.1e} points, and the most is {:.0e}; fix some keys "
          "under [set], or take fewer values",
          file_.string(), points, kMostPoints);
    }
    for (const auto& [key, name] : {std::pair{"design", kDefaultDesign}, {"network", kDefaultNetwork}})
      sweep_.fixed.insert(sweep_.fixed.begin(), {key, std::string(name), name});
  }

  // A fixed setting may be the default for those of an axis's tables that lack it.
  void refuse_overlap(const SweepAxis& axis) const {
    for (const Setting& setting : sweep_.fixed) {
      const auto overrides = [&](auto& choice) {
        return std::ranges::count(choice, setting.key, &Setting::key) > 0;
      };
      if (std::ranges::all_of(axis.choices, overrides))
        refuse("{}: {} has no effect, since the axis {} sets it too", setting.place, setting.key, axis.name);
    }
    for (const SweepAxis* earlier = sweep_.axes.data(); earlier != &axis; ++earlier) {
      for (const std::vector<Setting>& choice : axis.choices) {
        for (const Setting& setting : choice) {
          if (earlier->sets(setting.key))
            refuse("{}: {} is on two axes, {} and {}", setting.place, setting.key, earlier->name, axis.name);
        }
      }
    }
  }

  void read_bases() {
    for (const Setting& design : sweep_.files("design")) {
      open_design(text_of(design));  // refuses one that is at fault by itself
      std::vector<Setting> base = read_settings("designs", text_of(design), kDefaultDesign);
      base.push_back(located(in_force(base, "technology")));
      sweep_.bases[text_of(design)] = std::move(base);
    }
  }

  void read_search() {
    const toml::table& search = section("search", "[search]");
    source_.allow_only(search, {"budget", "seed", "population"});
    source_.read(search, "budget", sweep_.budget, 1, kMostBudget);
    source_.read(search, "seed", sweep_.seed, 0, 1'000'000'000);
    source_.read(search, "population", sweep_.population, 8, 4096);
    if (sweep_.population % 4 != 0)
      refuse("{}: population must be a multiple of 4", source_.place(*search.get("population")));
  }

  // Points on different networks do different work, so they never compete.
  void read_fronts() {
    std::vector<std::string> names;
    for (SweepAxis& axis : sweep_.axes) {
      axis.splits_fronts = axis.sets("network") && sweep_.files("network").size() > 1;
      names.push_back(axis.name);
    }
    if (const toml::node* wanted = top_.get("front_for_each")) {
      for (const Setting& name : source_.names(*wanted, "front_for_each")) {
        const auto axis = std::ranges::find(sweep_.axes, text_of(name), &SweepAxis::name);
        if (axis == sweep_.axes.end())
          refuse("{}: there is no axis '{}'; the nearest is '{}'", name.place, text_of(name),
                 nearest(text_of(name), names));
        axis->splits_fronts = true;
      }
    }
    if (sweep_.fronts() > std::min(kMostFronts, sweep_.budget)) {
      refuse(
          "{}: networks and front_for_each make {} fronts, and the most is {}, or the budget if that is less",
          file_.string(), sweep_.fronts(), kMostFronts);
    }
  }

  const FigureKind& figure_at(const std::string& name, const std::string& place) const {
    const FigureKind& kind = figure_named(name, place);
    if (kind.source == FigureKind::kTestData && !sweep_.test_data)
      refuse("{}: {} needs labelled data: add test_data = \"PATH\" above the first table", place, name);
    return kind;
  }

  std::int64_t technologies_with(const FigureKind& kind) const {
    return std::ranges::count_if(technologies_,
                                 [&](auto& technology) { return kind.applies_to(technology); });
  }

  void read_objectives() {
    if (!top_.contains("objectives")) {
      sweep_.objectives = {{"latency_ms"}, {"energy_per_frame_mj"}};
      return;
    }
    for (const Setting& name : source_.names(*top_.get("objectives"), "objectives")) {
      const FigureKind& kind = figure_at(text_of(name), name.place);
      if (technologies_with(kind) < std::ssize(technologies_))
        refuse("{}: only {} has {}, so it cannot rank every technology of this sweep", name.place,
               kind.owner(), kind.name);
      if (std::ranges::count(sweep_.objectives, kind.name, &Objective::figure) > 0)
        refuse("{}: objectives has {} twice", name.place, kind.name);
      sweep_.objectives.push_back({kind.name, kind.more_is_better});
    }
  }

  void read_limits(const toml::table& table, const std::string& prefix) {
    if (prefix.empty()) source_.read(table, "fits", sweep_.must_fit);
    for (const auto& [key, node] : table) {
      const std::string name = prefix + std::string(key.str());
      if (name == "fits") continue;
      if ((name == "power_w" || name == "resources") && node.is_table()) {
        read_limits(*node.as_table(), name + '.');
      } else {
        read_limit(figure_at(name, source_.place(node)), node);
      }
    }
  }

  void read_limit(const FigureKind& kind, const toml::node& node) {
    const std::string place = source_.place(node);
    const toml::table& bounds =
        source_.table(node, kind.name, kind.more_is_better ? "{ least = 30 }" : "{ most = 3 }");
    source_.allow_only(bounds, {"least", "most"});
    FigureLimit limit{kind.name};
    if (const toml::node* least = bounds.get("least")) limit.least = source_.number(*least, "least");
    if (const toml::node* most = bounds.get("most")) limit.most = source_.number(*most, "most");
    if (bounds.empty()) refuse("{}: {} needs 'least' or 'most'", place, kind.name);
    if (limit.least && limit.most && *limit.least > *limit.most)
      refuse("{}: no {} is at least {} and at most {}", place, kind.name, *limit.least, *limit.most);
    if (technologies_with(kind) == 0)
      refuse("{}: only {} has {}, and this sweep has none", place, kind.owner(), kind.name);
    sweep_.limits.push_back(limit);
  }

  // A point's reason may name a place, and must read the same from any folder.
  void forget_places() {
    const auto rename = [](std::vector<Setting>& settings, const char* place) {
      for (Setting& setting : settings) setting.place = place;
    };
    for (auto& [file, base] : sweep_.bases) rename(base, "the design");
    rename(sweep_.fixed, "the sweep");
    for (SweepAxis& axis : sweep_.axes) {
      for (std::vector<Setting>& choice : axis.choices) rename(choice, "the sweep");
    }
  }

  std::filesystem::path file_;
  SweepSource source_;
  toml::table top_;
  std::vector<Technology> technologies_;
  Sweep sweep_;
};

}  // namespace

Sweep open_sweep(const std::string& name_or_file) {
  return SweepReader(find_config("sweeps", name_or_file)).read();
}

}  // namespace hydrate
