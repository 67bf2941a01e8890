// What the report comes to, in a few sentences.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/report/bottleneck.hpp"
#include "app/report/paper_claims.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

constexpr double kSame = 0.005;

// "2.10x lower". A gain above 1 is the better, which for most figures is the lower.
std::string change(const Ranged& gain, bool higher_is_better = false) {
  if (std::abs(gain.value - 1) < kSame) return "the same";
  const bool better = gain.value > 1;
  return fmt::format("{}x {}", figure(better ? gain.value : 1 / gain.value),
                     better == higher_is_better ? "higher" : "lower");
}

const char* linking_word(const Ranged& gain) { return std::abs(gain.value - 1) < kSame ? " as " : " than "; }

// "2.10x lower power x latency (1.50x to 3.20x)"
std::string ranged_change(const Ranged& gain, const char* what) {
  std::string text = change(gain) + ' ' + what;
  if (std::abs(gain.value - 1) < kSame) return text;
  if (gain.least < 1 && gain.most > 1) return text + " (not clearly: its range includes 1x)";
  const Ranged shown = gain.value > 1 ? gain : Ranged{1 / gain.value, 1 / gain.most, 1 / gain.least};
  return fmt::format("{} ({}x to {}x)", text, figure(shown.least), figure(shown.most));
}

bool cameras_differ(const Entry& one, const Entry& other) {
  return one.stated.camera.fps != other.stated.camera.fps;
}

// "zu19eg at 30.0 fps"
std::string at_its_rate(const Entry& entry) {
  return fmt::format("{} at {} fps", entry.name(), figure(entry.summary.fps()));
}

std::string gain_sentence(const Comparison& comparison, const Gain& gain) {
  const Entry& design = comparison.entries[gain.design];
  const Entry& baseline = comparison.entries[gain.baseline];
  const bool differ = cameras_differ(design, baseline);
  std::string sentence = fmt::format(
      "Against {}, {} has {} latency, {} {}frame rate, {} and {}.", baseline.label(), design.label(),
      change(gain.latency), change(gain.frame_rate, true), differ ? "attainable " : "",
      ranged_change(gain.power_latency, "power x latency"), ranged_change(gain.energy, "energy a frame"));
  if (differ)
    sentence += fmt::format(" But their cameras differ: power and energy are of {} and of {}.",
                            at_its_rate(design), at_its_rate(baseline));
  return sentence;
}

std::string camera_caution(const std::vector<Entry>& entries) {
  if (std::ranges::none_of(entries,
                           [&](const Entry& entry) { return cameras_differ(entry, entries.front()); }))
    return "";
  std::vector<std::string> rates;
  for (const Entry& entry : entries) {
    if (entry.listed) rates.push_back(at_its_rate(entry));
  }
  return fmt::format(
      "The designs differ in camera.fps, so their power and energy do not compare: {}. --set camera.fps=N "
      "gives them one rate.",
      fmt::join(rates, ", "));
}

std::vector<HeadlineCard> cards_of(const Comparison& comparison, const Summary& summary, const Gain* gain) {
  const auto card = [&](const char* label, const Ranged& ranged, const char* unit, Ranged Gain::*ratio) {
    HeadlineCard made{label, figure(ranged.value), unit};
    if (ranged.least < ranged.most) made.range = figure(ranged.least) + " to " + figure(ranged.most);
    if (!gain) return made;
    const std::string words = change(gain->*ratio, ratio == &Gain::frame_rate);
    const Entry& baseline = comparison.entries[gain->baseline];
    made.change = words + linking_word(gain->*ratio) + baseline.label();
    if (ratio != &Gain::latency && ratio != &Gain::frame_rate &&
        cameras_differ(comparison.entries[gain->design], baseline))
      made.change +=
          fmt::format(", at {} against {} fps", figure(summary.fps()), figure(baseline.summary.fps()));
    return made;
  };
  return {card("Latency", {summary.latency_ms}, "ms", &Gain::latency),
          card("Frame rate", {summary.max_fps}, "fps", &Gain::frame_rate),
          card("Accelerator power", summary.watts(kAccelerator), "W", &Gain::power),
          card("Power x latency", summary.power_latency_mj(), "mJ", &Gain::power_latency),
          card("Energy a frame", summary.energy_per_frame_mj(), "mJ", &Gain::energy)};
}

// Of the design, against the same with fp32 and with int8 lanes.
std::string mac_finding(const Comparison& comparison, std::size_t design) {
  std::vector<std::string> clauses;
  for (const Gain& gain : comparison.gains_against(Against::kMac)) {
    if (gain.design != design || clauses.size() == 2) continue;
    clauses.push_back(ranged_change(gain.power_latency, "power x latency") +
                      linking_word(gain.power_latency) + comparison.entries[gain.baseline].label());
  }
  if (clauses.empty()) return "";
  return fmt::format("{} has {}.", comparison.entries[design].name(), fmt::join(clauses, ", and "));
}

std::string fabric_finding(const Comparison& comparison, std::size_t design) {
  const std::vector<Gain> gains = comparison.gains_against(Against::kFpga);
  const auto own = std::ranges::find_if(
      gains, [&](const Gain& gain) { return gain.design == design || gain.baseline == design; });
  return gains.empty() ? "" : gain_sentence(comparison, own == gains.end() ? gains.front() : *own);
}

std::string paper_finding(const Comparison& comparison) {
  const std::vector<Claim> claims = paper_claims(comparison);
  if (claims.empty()) return "";
  const auto count = [&](std::string_view verdict) {
    return std::ranges::count(claims, verdict, &Claim::verdict);
  };
  return fmt::format(
      "Of {} of its figures, the model reproduces {} and does not reproduce {}; {} rest on the paper's own "
      "inputs.",
      claims.size(), count("reproduced"), count("not reproduced"), count("assumed"));
}

}  // namespace

std::vector<std::string> cautions_on(const Comparison& comparison) {
  std::vector<std::string> cautions = comparison.notes;
  const auto add = [&](const std::string& caution) {
    if (!caution.empty() && std::ranges::count(cautions, caution) == 0) cautions.push_back(caution);
  };
  const auto add_list = [&](const char* heading, const std::function<bool(const Entry&)>& applies) {
    std::vector<std::string> names;
    for (const Entry& entry : comparison.entries) {
      if (applies(entry)) names.push_back(entry.name());
    }
    if (!names.empty()) add(fmt::format("{}: {}.", heading, fmt::join(names, ", ")));
  };
  add_list("Does not fit its technology", [](const Entry& entry) { return !entry.fits(); });
  add_list("Drops frames, since it cannot keep up with its camera", &Entry::drops_frames);
  add(camera_caution(comparison.entries));
  add_list("Estimated from published figures, without RTL",
           [](const Entry& entry) { return has_estimates(entry.stated); });
  add_list("Assumed, since a result of the paper's is its input", &Entry::assumed);
  for (const Entry& entry : comparison.entries) {
    if (entry.stated.stream.enabled) {
      add("Timing is exact, but power is an estimate with a range. A stream's energy is the same whatever "
          "its values, and its "
          "latency is that of a whole batch, from memory to memory.");
      continue;
    }
    add(fmt::format(
        "Timing is exact, but power is an estimate with a range. No values were computed, so it assumes that "
        "{:g}% of activations and {:g}% of weights are not zero.",
        100 * entry.stated.data.activation_density, 100 * entry.stated.data.weight_density));
  }
  std::set<std::string> stale;
  for (const Entry& entry : comparison.entries) {
    if (!entry.summary.stale_fits.empty()) stale.insert(entry.summary.technology.name);
  }
  if (!stale.empty())
    add(fmt::format("Fitted coefficients are older than the RTL: those of {}.", fmt::join(stale, ", ")));
  return cautions;
}

ReportSection conclusion_section(const Comparison& comparison) {
  const std::size_t lead = comparison.lead();
  const Entry& entry = comparison.entries[lead];
  const Summary& summary = entry.summary;
  const auto first = std::ranges::find(comparison.gains, lead, &Gain::design);
  const Gain* gain = first == comparison.gains.end() ? nullptr : &*first;

  ReportSection section{.title = "Conclusion",
                        .cards = cards_of(comparison, summary, gain),
                        .cautions = cautions_on(comparison)};
  section.lead =
      gain && gain->against == Against::kBaseline
          ? gain_sentence(comparison, *gain)
          : fmt::format(
                "Design {} {} a frame in {} ms, and up to {} frames a second, with an "
                "accelerator that draws {} W.",
                entry.label(), summary.one_at_a_time ? "computes" : "classifies", figure(summary.latency_ms),
                figure(summary.max_fps), figure(summary.power.watts(kAccelerator)));
  section.findings = {{"Bottleneck", find_bottleneck(entry).sentence},
                      {shifts(entry.stated.lane.type) ? "Non-MAC against MAC" : "Against fp32",
                       mac_finding(comparison, lead)},
                      {"ASIC against FPGA", fabric_finding(comparison, lead)},
                      {"The paper", paper_finding(comparison)}};
  std::erase_if(section.findings, [](const Remark& finding) { return finding.text.empty(); });
  return section;
}

ReportSection bottleneck_section(const Comparison& comparison) {
  ReportSection section{.title = "Bottlenecks"};
  for (const Entry& entry : comparison.entries)
    section.findings.push_back({entry.label(), find_bottleneck(entry).sentence});
  return section;
}

}  // namespace hydrate
