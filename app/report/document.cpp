#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "app/power_output.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kLongestName = 80;

// Lower-case letters, digits and hyphens, which every file system, URL and \input takes.
std::string file_name(const std::string& text, std::set<std::string>& taken) {
  std::string stem;
  for (const unsigned char letter : text.substr(0, kLongestName)) {
    if (std::isalnum(letter) != 0) {
      stem += static_cast<char>(std::tolower(letter));
    } else if (!stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  std::string name = stem;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
  return name;
}

ReportSection reproduction_section(const Report& report) {
  ReportSection section{
      .title = "Reproduce it",
      .lead = "This command gives the report with hydrate " HYDRATE_VERSION ", from the files listed below.",
      .command = report.command,
      .on_terminal = false};
  Table table{3, {"Input", "File", "Digest"}};
  for (const auto& [kind, path, digest] : report.inputs) table.rows.push_back({kind, path, digest});
  section.tables.push_back({{"inputs", "Inputs"}, table});
  section.remarks.push_back(
      {"", "A file's digest is its 64-bit XXH3. The RTL's leaves out comments and white space."});
  for (const std::string& note : refitting_notes(report)) section.remarks.push_back({"", note});
  return section;
}

class Composer {
 public:
  explicit Composer(const Report& report) : report_(report) {}

  ReportDocument compose() {
    name_document();
    for (const Comparison& comparison : report_.comparisons) {
      add(lane_section(comparison), comparison.network);
      add(conclusion_section(comparison), comparison.network);
    }
    if (!report_.settings.empty()) {
      document_.sections.front().cautions.push_back(
          fmt::format("Set in every design: {}.", fmt::join(report_.settings, "; ")));
    }
    for (std::size_t i = 0; i < report_.clouds.size(); ++i) {
      if (i < report_.comparisons.size()) {
        add_body(report_.comparisons[i], report_.clouds[i]);
      } else {
        add(pareto_section(report_.clouds[i], report_.sweep), report_.clouds[i].network);
      }
    }
    document_.sections.push_back(reproduction_section(report_));
    return std::move(document_);
  }

 private:
  void name_document() {
    const Comparison& first = report_.comparisons.front();
    const std::string& lead = first.entries[first.lead()].name();
    const auto others = std::ranges::count(first.entries, true, &Entry::listed) - 1;
    document_.title = first.baseline && others > 0
                          ? lead + " against " + first.entries[*first.baseline].name()
                      : others > 0 ? "HyDRATE: FPGA and ASIC, non-MAC and MAC"
                                   : lead + " and its baselines";
    std::vector<std::string> networks;
    for (const Comparison& comparison : report_.comparisons) networks.push_back(comparison.network);
    document_.subtitle =
        fmt::format("Cycle-exact simulation on the network{} \"{}\", by hydrate " HYDRATE_VERSION,
                    networks.size() > 1 ? "s" : "", fmt::join(networks, "\", \""));
  }

  void add_body(const Comparison& comparison, const PointCloud& cloud) {
    for (ReportSection& section :
         std::vector{timeline_section(comparison), design_section(comparison), bottleneck_section(comparison),
                     gain_section(comparison, Against::kBaseline), pareto_section(cloud, report_.sweep),
                     utilisation_section(comparison), roofline_section(comparison),
                     energy_section(comparison), resource_section(comparison),
                     gain_section(comparison, Against::kMac), gain_section(comparison, Against::kFpga),
                     gain_section(comparison, Against::kPlain), paper_section(comparison)}) {
      add(std::move(section), comparison.network);
    }
  }

  void add(ReportSection section, const std::string& network) {
    if (section.title.empty()) return;
    const bool several = report_.clouds.size() > 1;
    if (several) section.title += ", on " + network;
    const std::string suffix = several ? " on " + network : "";
    for (Exhibit& exhibit : section.figures) exhibit.name = file_name(exhibit.name + suffix, figure_names_);
    for (Exhibit& exhibit : section.tables) exhibit.name = file_name(exhibit.name + suffix, table_names_);
    document_.sections.push_back(std::move(section));
  }

  const Report& report_;
  ReportDocument document_;
  std::set<std::string> figure_names_, table_names_;
};

}  // namespace

DrawAtWidth drawn(drawing::RowChart chart) {
  return [chart = std::move(chart)](double width) { return chart.draw(width); };
}

std::vector<ShownEntry> shown_entries(const Comparison& comparison) {
  const std::size_t lead = comparison.lead();
  const std::size_t baseline = comparison.baseline.value_or(lead);
  std::vector<ShownEntry> shown{{comparison.entries[lead], true}};
  if (baseline != lead) shown.push_back({comparison.entries[baseline]});
  for (std::size_t i = 0; i < comparison.entries.size(); ++i) {
    if (comparison.entries[i].listed && i != lead && i != baseline)
      shown.push_back({comparison.entries[i], false, true});
  }
  return shown;
}

std::string ranged_cell(const Ranged& ranged, const std::string& unit) {
  const std::string value = figure(ranged.value) + unit;
  return figure(ranged.least) == figure(ranged.most) ? value
                                                     : fmt::format("{} ({})", value, range_cell(ranged));
}

drawing::Paint dot_paint(drawing::Colour colour, bool is_sound) {
  return {.fill = is_sound ? colour : drawing::kWhite, .stroke = colour, .width = 1.5};
}

ReportDocument compose_document(const Report& report) { return Composer(report).compose(); }

}  // namespace hydrate
