#include "app/synth_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "app/cost_columns.hpp"
#include "app/json.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

std::vector<CostColumn> columns(const SynthResult& result) { return cost_columns(!result.library); }

std::vector<int> blocks(const Design& design) {
  std::vector<int> engines;
  for (int engine = 0; engine < design.engines(); ++engine) {
    if (design.has_engine(engine)) engines.push_back(engine);
  }
  engines.push_back(kBusBlock);
  return engines;
}

std::string block_label(const Design& design, int engine) {
  return engine == kBusBlock ? "bus" : design.engine_name(engine);
}

std::vector<MeasuredPath> slowest_of_blocks(const SynthResult& result) {
  std::vector<MeasuredPath> slowest;
  for (const int engine : blocks(result.design)) {
    const auto found = std::ranges::find(result.synthesis.paths, engine, &MeasuredPath::engine);
    if (found != result.synthesis.paths.end()) slowest.push_back(*found);
  }
  return slowest;
}

std::span<const MeasuredPath> slowest_of_all(const SynthResult& result, std::size_t count) {
  return std::span(result.synthesis.paths).first(std::min(count, result.synthesis.paths.size()));
}

Table::Row with_headings(Table::Row row, const SynthResult& result) {
  for (const CostColumn& column : columns(result)) row.emplace_back(column.heading);
  return row;
}

Table::Row with_cost(Table::Row row, const Cost& cost, const SynthResult& result) {
  for (const CostColumn& column : columns(result)) {
    const double value = cost.*column.member;
    if (column.member == &Cost::path_ns) {
      row.push_back(value > 0 ? figure(value) : "");
    } else {
      row.push_back(value < 1000 && value != std::round(value) ? fmt::format("{:.1f}", value)
                                                               : grouped(value));
    }
  }
  return row;
}

Table block_table(const SynthResult& result) {
  Table table{1, with_headings({"Block"}, result)};
  for (const int engine : blocks(result.design)) {
    table.rows.push_back(
        with_cost({block_label(result.design, engine)}, result.synthesis.of(engine), result));
  }
  table.rows.push_back(with_cost({"total"}, result.synthesis.total(), result));
  if (result.estimate)
    table.rows.push_back(with_cost({"model of " + result.technology.name}, *result.estimate, result));
  if (!result.library && result.technology.device) {
    const Technology::Device& device = *result.technology.device;
    table.rows.push_back(with_cost({"device"},
                                   {1. * device.luts, 1. * device.flip_flops, 1. * device.block_rams,
                                    1. * device.ultra_rams, 1. * device.dsps},
                                   result));
  }
  return table;
}

Table part_table(const SynthResult& result) {
  Table table{3, with_headings({"Block", "Part", "Parameters", "Count"}, result)};
  for (const auto& [use, each] : result.synthesis.parts) {
    std::string values;
    for (const auto& [name, value] : use.part.parameters) values += fmt::format("{}={} ", name, value);
    // Engines only repeat the design's keys, at length.
    if (use.part.module == "hydrate" ||
        (use.engine != kBusBlock && use.part.module == result.design.block_name(use.engine)))
      values.clear();
    table.rows.push_back(with_cost(
        {block_label(result.design, use.engine), use.part.module, values, grouped(use.count)}, each, result));
  }
  return table;
}

Table path_table(const SynthResult& result, std::span<const MeasuredPath> paths) {
  Table table{3, {"Block", "From", "To", "ns", result.library ? "Gates" : "LUTs"}};
  if (!result.library) table.header.emplace_back("CARRY4");
  for (const auto& [engine, path] : paths) {
    table.rows.push_back(
        {block_label(result.design, engine), path.from, path.to, figure(path.ns), grouped(path.levels)});
    if (!result.library) table.rows.back().push_back(grouped(path.carries));
  }
  return table;
}

std::string verdict(const SynthResult& result) {
  std::string text = fmt::format("The slowest path allows {} MHz {}", figure(result.highest_mhz()),
                                 result.library ? fmt::format("with a margin of {:g}%", 100 * result.margin())
                                                : "by the logic-depth rule");
  if (result.slowness() != 1) text += fmt::format(" on a part that is {:g} times as slow", result.slowness());
  if (result.suits_technology()) {
    text += fmt::format(", so the design {} its {} MHz", result.meets_clock() ? "meets" : "misses",
                        figure(result.design.clock_mhz));
  }
  if (!result.has_device()) return text + ". Area and leakage leave out SRAM and the clock tree.";
  text +=
      fmt::format(". It {} {}.", result.shortages.empty() ? "fits" : "does not fit", result.technology.name);
  for (const Shortage& shortage : result.shortages) text += ' ' + shortage.reason;
  return text;
}

Json cost_json(const Cost& cost, const SynthResult& result) {
  Json object;
  for (const CostColumn& column : columns(result)) object[column.key] = cost.*column.member;
  return object;
}

Json path_list(const SynthResult& result, std::span<const MeasuredPath> paths) {
  Json list = Json::array();
  for (const auto& [engine, path] : paths) {
    list.push_back({{"block", block_label(result.design, engine)},
                    {"from", path.from},
                    {"to", path.to},
                    {"path_ns", path.ns},
                    {"levels", path.levels},
                    {"carries", path.carries}});
  }
  return list;
}

}  // namespace

std::string synth_text(const SynthResult& result, bool list_parts, int paths) {
  std::string text =
      fmt::format("Design {}, synthesised for {}\n\n{}", printable(result.design.name),
                  printable(result.library.value_or("UltraScale+")), block_table(result).text());
  if (list_parts) text += "\nEach part, without those inside it\n" + part_table(result).text();
  text += "\nThe slowest path into each block\n" + path_table(result, slowest_of_blocks(result)).text();
  if (paths > 0) text += "\nThe slowest paths\n" + path_table(result, slowest_of_all(result, paths)).text();
  return text + '\n' + paragraph(printable(verdict(result)));
}

std::string synth_json(const SynthResult& result, int paths) {
  const auto row = [&](const Cost& cost) { return cost_json(cost, result); };
  Json json{{"design", result.design.name},
            {"technology", result.technology.name},
            {"library", result.library ? Json(*result.library) : Json()},
            {"total", row(result.synthesis.total())},
            {"cost_model", result.estimate ? row(*result.estimate) : Json()},
            {"clock_mhz", result.design.clock_mhz},
            {"highest_mhz", result.highest_mhz()},
            {"meets_clock", result.suits_technology() ? Json(result.meets_clock()) : Json()},
            {"fits", result.has_device() ? Json(result.shortages.empty()) : Json()},
            {"shortages", Json::array()}};
  for (const auto& [what, needed, allowed, reason] : result.shortages) {
    json["shortages"].push_back(
        {{"what", what}, {"needed", needed}, {"allowed", allowed}, {"reason", reason}});
  }
  for (const int engine : blocks(result.design))
    json["blocks"][block_label(result.design, engine)] = row(result.synthesis.of(engine));
  for (const auto& [use, each] : result.synthesis.parts) {
    json["parts"].push_back({{"block", block_label(result.design, use.engine)},
                             {"module", use.part.module},
                             {"parameters", use.part.parameters},
                             {"count", use.count},
                             {"each", row(each)}});
  }
  json["block_paths"] = path_list(result, slowest_of_blocks(result));
  json["paths"] = path_list(result, slowest_of_all(result, paths));
  return dumped(json);
}

}  // namespace hydrate
