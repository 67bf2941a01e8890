#include "app/work_table.hpp"

#include <fmt/core.h>

namespace hydrate {

Table work_table(const char* kind, const std::vector<Work>& works, const Design& design) {
  Table table{1, {kind, "ms", "busy cycles", "lanes used"}};
  table.header.insert(table.header.end(), kStallCauses.begin(), kStallCauses.end());
  table.header.insert(table.header.end(), {"DRAM bytes", "energy mJ"});
  for (const Work& work : works) {
    Table::Row row{work.name, figure(design.milliseconds(work.cycles())), grouped(work.busy_cycles),
                   work.lane_utilisation ? fmt::format("{:.1f}%", 100 * *work.lane_utilisation) : "-"};
    for (const double cycles : work.stalls) row.push_back(grouped(cycles));
    row.insert(row.end(), {grouped(work.dram_bytes), figure(work.energy_mj)});
    table.rows.push_back(row);
  }
  return table;
}

}  // namespace hydrate
