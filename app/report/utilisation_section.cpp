#include <fmt/core.h>

#include "app/report/bottleneck.hpp"
#include "app/report/sections.hpp"
#include "app/stream_output.hpp"
#include "app/work_table.hpp"

namespace hydrate {
namespace {

using namespace drawing;

constexpr std::array kStallColours{kPurple, kYellow, kVermilion, kInk, kOrange};
static_assert(kStallColours.size() == kStallCauses.size());

RowChart time_chart() {
  RowChart chart{.panels = {{"Time a frame (ms)"}, {"Lanes used (%)", false, 100.0}, {"Stalls a frame (µs)"}},
                 .legend = {{"lanes apply weights", {.fill = kBlue}},
                            {"unfilled vectors", {.fill = kSky}},
                            {"busy without lanes", {.fill = kGrey}}}};
  for (std::size_t cause = 0; cause < kStallCauses.size(); ++cause)
    chart.legend.push_back({fmt::format("{} stall", kStallCauses[cause]), {.fill = kStallColours[cause]}});
  return chart;
}

void add_row(RowChart& chart, const Design& design, const Work& work, const TimeSplit& split) {
  const auto ms = [&](double cycles) { return design.milliseconds(cycles); };
  RowCell time{figure(ms(work.cycles())),
               {{ms(split.filled), kBlue}, {ms(split.unfilled), kSky}, {ms(split.laneless), kGrey}}};
  RowCell stalls{figure(1e3 * ms(work.stall_cycles()))};
  for (std::size_t cause = 0; cause < kStallCauses.size(); ++cause) {
    time.bar.push_back({ms(split.stalls[cause]), kStallColours[cause]});
    stalls.bar.push_back({1e3 * ms(split.stalls[cause]), kStallColours[cause]});
  }
  const double used = 100 * work.lane_utilisation.value_or(0);
  chart.labels.push_back(work.name);
  chart.panels[0].cells.push_back(time);
  chart.panels[1].cells.push_back({work.lane_utilisation ? grouped(used) : "", {{used, kBlue}}});
  chart.panels[2].cells.push_back(stalls);
}

RowChart engine_chart(const Entry& entry) {
  const Summary& summary = entry.summary;
  RowChart chart = time_chart();
  chart.panels[0].reference = 1e3 / summary.max_fps;
  chart.legend.push_back({"shortest frame period", kReferenceLine});
  for (int engine = 0; engine < summary.design.engines(); ++engine) {
    if (summary.uses(engine))
      add_row(chart, summary.design, summary.engines[engine], split_time(entry, engine));
  }
  return chart;
}

RowChart layer_chart(const Entry& entry) {
  RowChart chart = time_chart();
  chart.row_height = kLineHeight;
  for (std::size_t i = 0; i < entry.layer_engines.size(); ++i) {
    const Work& layer = entry.summary.layers[i];
    if (entry.layer_engines[i] == Design::kNnpeEngine || entry.summary.one_at_a_time)
      add_row(chart, entry.summary.design, layer, split_time(layer));
  }
  return chart;
}

}  // namespace

ReportSection utilisation_section(const Comparison& comparison) {
  ReportSection section{.title = "Utilisation and stalls",
                        .lead =
                            "Every cycle of an engine's work is busy, or stalled by one cause. Lanes used is "
                            "the share of lane-cycles "
                            "that apply a weight, over both. ",
                        .on_terminal = false};
  const bool in_turn = comparison.one_at_a_time();
  section.lead += in_turn ? "The engines take turns, so their sum sets the frame rate."
                          : "The engines run at the same time, so the longest sets the frame rate.";
  for (const auto& [entry, is_lead, folded] : shown_entries(comparison)) {
    const std::string& name = entry.name();
    section.figures.push_back(
        {{"engines " + name, entry.label() + ": by engine", folded}, drawn(engine_chart(entry))});
    section.figures.push_back(
        {{"layers " + name, entry.label() + (in_turn ? ": by layer" : ": the NNPE, by layer"), !is_lead},
         drawn(layer_chart(entry))});
    section.tables.push_back(
        {{"layers " + name, entry.label() + ": a frame by layer, with stalls in cycles", true},
         work_table("Layer", entry.summary.layers, entry.summary.design)});
    if (entry.stated.stream.enabled)
      section.tables.push_back({{"stages " + name, entry.label() + ": the stream's stages", true},
                                stage_table(entry.summary.design)});
  }
  return section;
}

}  // namespace hydrate
