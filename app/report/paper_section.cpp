#include <fmt/core.h>

#include "app/power_output.hpp"
#include "app/report/paper_claims.hpp"
#include "app/report/sections.hpp"

namespace hydrate {
namespace {

using namespace drawing;

RowChart claim_chart(const std::vector<Claim>& claims) {
  const LegendItem reproduced{"reproduced", dot_paint(kBlue, true), Symbol::kCircle};
  const LegendItem missed{"not reproduced", dot_paint(kVermilion, true), Symbol::kTriangle};
  const LegendItem assumed{"assumed", dot_paint(kMuted, false), Symbol::kSquare};
  RowChart chart{.legend = {reproduced,
                            missed,
                            assumed,
                            {fmt::format("within {}x of the paper", kClaimTolerance), {.fill = kBand}}}};
  RowPanel panel{"The model's figure over the paper's (times)", true, 1.0,
                 Extent{1 / kClaimTolerance, kClaimTolerance}};
  for (const Claim& claim : claims) {
    const LegendItem& look = claim.assumed ? assumed : claim.agrees() ? reproduced : missed;
    const auto [value, least, most] = claim.model * (1 / claim.paper);
    chart.labels.push_back(claim.what + (claim.paper_is_least ? " (a lower bound)" : ""));
    panel.cells.push_back(
        {.note = figure(value) + "x", .dot = RangedDot{value, least, most, look.paint, look.symbol}});
  }
  chart.panels = {panel};
  return chart;
}

}  // namespace

ReportSection paper_section(const Comparison& comparison) {
  const std::vector<Claim> claims = paper_claims(comparison);
  if (claims.empty()) return {};
  ReportSection section{
      .title = "The paper's claims",
      .lead = fmt::format(
          "A figure is reproduced where ours is within {}x of it either way, or reaches a bound (>). "
          "The range plays no part, so a wide one gains nothing. One that rests on the paper's own "
          "input is assumed, whether or not it agrees.",
          kClaimTolerance)};
  Table table{1, {"Figure", "paper", "model", "range", "verdict"}};
  for (const Claim& claim : claims) {
    const std::string unit = claim.unit == "x" ? claim.unit : " " + claim.unit;
    table.rows.push_back({claim.what,
                          fmt::format("{}{}{}", claim.paper_is_least ? ">" : "", claim.paper, unit),
                          figure(claim.model.value) + unit, range_cell(claim.model), claim.verdict()});
    const bool in_range =
        !claim.agrees() && claim.paper >= claim.model.least && claim.paper <= claim.model.most;
    section.remarks.push_back(
        {claim.what,
         fmt::format("{}{}{}", claim.reason,
                     claim.assumed && !claim.agrees() ? " Even with that input, the figures differ." : "",
                     in_range ? " The paper's figure lies within our range." : "")});
  }
  section.figures.push_back(
      {{"paper", "The model against the paper, on a logarithmic scale"}, drawn(claim_chart(claims))});
  section.tables.push_back({{"paper", "The paper's figures and the model's"}, table});
  return section;
}

}  // namespace hydrate
