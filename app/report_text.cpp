#include <fmt/format.h>

#include <algorithm>

#include "app/paper_claims.hpp"
#include "app/report_output.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

constexpr double kBoundByMemory = 0.75;  // of its peak; latency and row misses take much of the rest

struct Section {
  std::string title;
  Table table;
  std::vector<std::string> remarks;
};

std::string label(const Entry& entry) {
  return entry.summary.design.name + (entry.assumed ? " (assumed)" : "");
}

Section design_section(const Comparison& comparison) {
  Section section{"Designs on the network " + comparison.network,
                  {2,
                   {"Design", "Technology", "MHz", "latency ms", "max fps", "accelerator W", "range W",
                    "system W", "power x latency mJ", "mJ a frame"}}};
  if (!comparison.settings.empty()) {
    section.remarks.push_back(fmt::format("Set in every design: {}.", fmt::join(comparison.settings, "; ")));
  }
  for (const Entry& entry : comparison.entries) {
    const Summary& summary = entry.summary;
    section.table.rows.push_back(
        {label(entry), summary.technology.name, fmt::format("{}", summary.design.clock_mhz),
         figure(summary.latency_ms), figure(summary.max_fps), figure(summary.power.accelerator_w()),
         figure(summary.least_accelerator_w()) + "-" + figure(summary.most_accelerator_w()),
         figure(summary.power.system_w()), figure(summary.power_latency_mj()),
         figure(summary.power.energy_per_frame_mj())});
    std::string remark = entry.note.empty() ? "" : " " + entry.note;
    if (summary.memory_load() > kBoundByMemory) {
      remark += fmt::format(
          " It moves {} MB a frame, {:.0f}% of what its bus and DRAM can, so memory holds it back.",
          figure(summary.dram_bytes() / 1e6), 100 * summary.memory_load());
    }
    if (!summary.shortages.empty()) {
      remark += fmt::format(" By estimate it does not fit: it needs {}.", fmt::join(summary.shortages, ", "));
    }
    if (!remark.empty()) section.remarks.push_back("Design " + summary.design.name + ":" + remark);
  }
  section.remarks.insert(section.remarks.end(), comparison.notes.begin(), comparison.notes.end());
  section.remarks.emplace_back(
      "Power is estimated from counted activity and published energies. System power adds DRAM and the "
      "processor; "
      "energy a frame is the accelerator's and DRAM's.");
  return section;
}

Section gain_section(const Comparison& comparison) {
  Section section{"Baseline over design: above 1x, the design is the better",
                  {2, {"Design", "Baseline", "latency", "power", "power x latency", "energy a frame"}}};
  for (const Gain& gain : comparison.gains) {
    section.table.rows.push_back({label(comparison.entries[gain.design]),
                                  label(comparison.entries[gain.baseline]), figure(gain.latency) + "x",
                                  figure(gain.power) + "x", figure(gain.power_latency) + "x",
                                  figure(gain.energy) + "x"});
  }
  return section;
}

Section paper_section(const Comparison& comparison) {
  Section section{"Beside the paper", {1, {"Figure", "paper", "model"}}};
  for (const Claim& claim : paper_claims(comparison)) {
    const std::string unit = claim.unit == "x" ? claim.unit : " " + claim.unit;
    section.table.rows.push_back({claim.what + (claim.assumed ? " (assumed)" : ""),
                                  fmt::format("{}{}{}", claim.paper_is_least ? ">" : "", claim.paper, unit),
                                  figure(claim.model) + unit});
    section.remarks.push_back(claim.what + ". " + claim.gap);
  }
  section.remarks.emplace_back(
      "The paper gives totals and few sizes. The rest were inferred from those totals, so agreement in time "
      "is not "
      "a validation.");
  return section;
}

std::vector<Section> sections(const Comparison& comparison) {
  std::vector all{design_section(comparison), gain_section(comparison), paper_section(comparison)};
  std::erase_if(all, [](const Section& section) { return section.table.rows.empty(); });
  return all;
}

}  // namespace

std::string report_text(const Comparison& comparison) {
  std::string text;
  for (const auto& [title, table, remarks] : sections(comparison)) {
    text += fmt::format("{}{}\n\n{}{}", text.empty() ? "" : "\n", printable(title), table.text(),
                        remarks.empty() ? "" : "\n");
    for (const std::string& remark : remarks) text += paragraph("- " + remark);
  }
  return text;
}

std::string report_markdown(const Comparison& comparison) {
  std::string text = "# Report by hydrate " HYDRATE_VERSION "\n";
  for (const auto& [title, table, remarks] : sections(comparison)) {
    text +=
        fmt::format("\n## {}\n\n{}{}", markdown_text(title), table.markdown(), remarks.empty() ? "" : "\n");
    for (const std::string& remark : remarks) text += "- " + markdown_text(remark) + '\n';
  }
  return text;
}

std::string report_csv(const Comparison& comparison) {
  Table table{.header = {"design", "technology", "assumed", "fits", "clock_mhz", "latency_ms",
                         "worst_latency_ms", "max_fps", "accelerator_power_w", "system_power_w",
                         "power_latency_mj", "energy_per_frame_mj", "baseline", "latency_ratio",
                         "power_ratio", "power_latency_ratio", "energy_ratio"}};
  for (std::size_t i = 0; i < comparison.entries.size(); ++i) {
    const Summary& summary = comparison.entries[i].summary;
    Table::Row row{summary.design.name, summary.technology.name,
                   fmt::to_string(comparison.entries[i].assumed), fmt::to_string(summary.shortages.empty())};
    const auto add = [&](std::initializer_list<double> values) {
      for (const double value : values) row.push_back(fmt::format("{:.6g}", value));
    };
    add({summary.design.clock_mhz, summary.latency_ms, summary.worst_latency_ms, summary.max_fps,
         summary.power.accelerator_w(), summary.power.system_w(), summary.power_latency_mj(),
         summary.power.energy_per_frame_mj()});
    const auto& gains = comparison.gains;
    const auto gain = std::find_if(gains.begin(), gains.end(), [&](auto& g) { return g.design == i; });
    if (gain != gains.end()) {
      row.push_back(comparison.entries[gain->baseline].summary.design.name);
      add({gain->latency, gain->power, gain->power_latency, gain->energy});
    }
    row.resize(table.header.size());
    table.rows.push_back(row);
  }
  return table.csv();
}

}  // namespace hydrate
