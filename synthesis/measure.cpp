#include "synthesis/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "synthesis/asic_timing.hpp"
#include "synthesis/fpga_cells.hpp"
#include "synthesis/fpga_timing.hpp"

namespace hydrate {
namespace {

// An engine is a part directly below the top. The LSTM's are in a generate loop.
int engine_of(const Design& design, const std::string& module, const std::string& instance) {
  if (design.stream.enabled)
    return module == "axi_interconnect" || module == "clock_gate" ? kBusBlock : Design::kNnpeEngine;
  for (int engine = 0; engine < design.engines(); ++engine) {
    const std::string index = fmt::format("[{}]", engine - Design::lstm_engine(0));
    if (module == design.block_name(engine) && (module != "lstm" || instance.find(index) != instance.npos))
      return engine;
  }
  return kBusBlock;
}

using PartTable = std::map<std::pair<int, Part>, MeasuredPart>;

void count(PartTable& table, const PartNetlist& netlist, int engine, const Flow& flow) {
  const auto [entry, is_new] = table.try_emplace({engine, netlist.part});
  if (is_new) entry->second = {{.part = netlist.part, .engine = engine, .count = 0}, size_of(netlist, flow)};
  ++entry->second.use.count;
}

void count_tree(PartTable& table, const PartNetlist& netlist, int engine, const Flow& flow) {
  count(table, netlist, engine, flow);
  for (const NetlistCell& cell : netlist.cells) {
    if (cell.part) count_tree(table, *cell.part, engine, flow);
  }
}

}  // namespace

Cost Synthesis::of(int engine) const {
  Cost sum;
  for (const auto& [use, each] : parts) {
    if (use.engine == engine) sum.add(each, use.count);
  }
  return sum;
}

Cost Synthesis::total() const {
  Cost sum;
  for (const auto& [use, each] : parts) sum.add(each, use.count);
  return sum;
}

Cost size_of(const PartNetlist& part, const Flow& flow) {
  Cost size;
  for (const NetlistCell& cell : part.cells) {
    if (cell.part) continue;
    if (flow.library) {
      const LibraryCell& known = flow.library->cells.at(cell.type);
      size.add({.flip_flops = known.is_flip_flop ? 1. : 0.,
                .area_um2 = known.area_um2,
                .leakage_nw = known.leakage_nw});
    } else {
      size.add(fpga_cell(cell.type).cost);
    }
  }
  return size;
}

Synthesis measure_design(const Design& design, const Flow& flow, const Progress& progress) {
  const auto top = synthesise(whole_accelerator(design), flow, progress);
  PartTable parts;
  const int outermost =
      design.stream.enabled ? Design::kNnpeEngine : kBusBlock;  // a stream is flattened into its top
  count(parts, *top, outermost, flow);
  for (const NetlistCell& cell : top->cells) {
    if (cell.part) count_tree(parts, *cell.part, engine_of(design, cell.type, cell.name), flow);
  }

  progress("timing the netlist", 0, 0);
  const FlatNetlist netlist = flow.library ? flatten_samples(*top) : flatten(*top);
  std::vector<int> engines{outermost};
  for (const FlatNetlist::Instance& instance : std::span(netlist.instances).subspan(1)) {
    engines.push_back(instance.parent == 0 ? engine_of(design, instance.part->part.module, instance.path)
                                           : engines[instance.parent]);
  }
  std::map<int, std::vector<TimedPath>> paths;
  for (TimedPath& path : flow.library ? asic_paths(netlist, *flow.library) : fpga_paths(netlist)) {
    const int engine = engines[path.instance];
    parts.at({engine, netlist.instances[path.instance].part->part}).each.add({.path_ns = path.ns});
    paths[engine].push_back(std::move(path));
  }

  Synthesis synthesis;
  for (const auto& [key, part] : parts) synthesis.parts.push_back(part);
  for (auto& [engine, own] : paths) {
    for (TimedPath& path : distinct_paths(std::move(own)))
      synthesis.paths.push_back({engine, std::move(path)});
  }
  std::ranges::stable_sort(synthesis.paths, std::greater{},
                           [](const MeasuredPath& each) { return each.path.ns; });
  return synthesis;
}

}  // namespace hydrate
