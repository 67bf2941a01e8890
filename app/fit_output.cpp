#include "app/fit_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/cost_columns.hpp"
#include "app/json.hpp"
#include "app/table.hpp"

namespace hydrate {

std::string fit_output(const std::vector<Design>& designs, const std::vector<Synthesis>& syntheses,
                       const CostModel& model, bool as_json, const std::vector<FittedEnergy>& energies) {
  Table table{.header = {"Design"}};
  for (const CostColumn& column : cost_columns(model.is_fpga)) table.header.emplace_back(column.heading);
  if (!energies.empty()) table.header.emplace_back("logic nJ");
  Json entries = Json::array();
  std::map<std::string, double> worst;
  for (std::size_t index = 0; index < designs.size(); ++index) {
    const Design& design = designs[index];
    const std::string name = design.stream.enabled
                                 ? fmt::format("{} lanes for {}, {}-bit activations", design.lane_name(),
                                               design.stream.network, design.stream.stages.back().input_bits)
                                 : fmt::format("{} x {} {}, {}-bit bus", design.nnpe.units, design.nnpe.lanes,
                                               design.lane_name(), design.bus.width_bits);
    const Cost measured = syntheses[index].total();
    const Cost modelled = model.of(design);
    Table::Row& row = table.rows.emplace_back(Table::Row{name});
    Json& entry = entries.emplace_back(Json{{"design", name}});
    const auto add = [&](const std::string& key, double truth, double estimate) {
      const double error = estimate == truth ? 0 : estimate / truth - 1;
      row.push_back(truth >= 1000 ? grouped(truth) : fmt::format("{:.4g}", truth));
      if (error != 0) row.back() += fmt::format(" {:+.1f}%", 100 * error);
      entry["synthesis"][key] = truth;
      entry["model"][key] = estimate;
      worst[key] = std::max(worst[key], std::abs(error));
    };
    for (const auto& [heading, key, quantity] : cost_columns(model.is_fpga))
      add(key, measured.*quantity, modelled.*quantity);
    if (!energies.empty()) add("logic_nj", energies[index].gates_pj / 1e3, energies[index].model_pj / 1e3);
  }
  if (as_json) return dumped({{"designs", entries}, {"worst_error", worst}});
  return "Synthesis, and the cost model's error unless it is exact\n\n" + table.text();
}

}  // namespace hydrate
