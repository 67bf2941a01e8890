#include "app/power_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace hydrate {
namespace {

std::vector<const BlockSize*> blocks_of(const Resources& resources) {
  std::vector<const BlockSize*> blocks;
  for (const BlockSize& engine : resources.engines) blocks.push_back(&engine);
  blocks.push_back(&resources.bus);
  return blocks;
}

Json size_json(const BlockSize& size, bool is_fpga) {
  const Cost& cost = size.cost;
  Json json{{"flip_flops", std::llround(cost.flip_flops)}, {"memory_bytes", size.memory_bytes}};
  json.update(is_fpga ? Json{{"luts", std::llround(cost.luts)},
                             {"dsps", std::llround(cost.dsps)},
                             {"block_rams", cost.block_rams},
                             {"ultra_rams", std::llround(cost.ultra_rams)}}
                      : Json{{"area_mm2", size.area_mm2()},
                             {"logic_area_mm2", size.logic_mm2()},
                             {"sram_area_mm2", size.sram_mm2()}});
  return json;
}

std::string owner_of(const Term& term, const Design& design) {
  if (term.is_static()) return "all";
  return term.engine == kBusBlock ? "bus" : design.engine_name(term.engine);
}

const char* name_of(Drain drain) { return kDrainNames.at(static_cast<std::size_t>(drain)); }

}  // namespace

std::string with_range(const Ranged& ranged, const std::string& unit) {
  std::string value = figure(ranged.value) + unit;
  if (ranged.least == ranged.most) return value;
  return fmt::format("{} ({} to {})", value, figure(ranged.least), figure(ranged.most));
}

std::string range_cell(const Ranged& ranged) {
  return ranged.least == ranged.most ? "-" : figure(ranged.least) + "-" + figure(ranged.most);
}

Json range_json(const Ranged& ranged) { return {ranged.least, ranged.most}; }

Table::Row size_header(const std::string& title, bool is_fpga) {
  if (!is_fpga) return {title, "mm2", "logic mm2", "SRAM mm2", "flip-flops", "memory KiB"};
  return {title, "LUTs", "flip-flops", "block RAMs", "UltraRAMs", "DSPs", "memory KiB"};
}

Table::Row size_row(const std::string& name, const BlockSize& size, bool is_fpga) {
  const Cost& cost = size.cost;
  const std::string kib = grouped(static_cast<double>(size.memory_bytes) / 1024);
  if (!is_fpga) {
    return {name,
            figure(size.area_mm2()),
            figure(size.logic_mm2()),
            figure(size.sram_mm2()),
            grouped(cost.flip_flops),
            kib};
  }
  return {name,
          grouped(cost.luts),
          grouped(cost.flip_flops),
          fmt::format("{}", cost.block_rams),
          grouped(cost.ultra_rams),
          grouped(cost.dsps),
          kib};
}

std::string resources_text(const Summary& summary) {
  const bool is_fpga = summary.technology.is_fpga();
  Table table{1, size_header(has_estimates(summary.design) ? "Size (estimate)" : "Size", is_fpga)};
  for (const BlockSize* block : blocks_of(summary.resources)) {
    if (block->cost.flip_flops > 0) table.rows.push_back(size_row(block->name, *block, is_fpga));
  }
  table.rows.push_back(size_row("total", summary.resources.total, is_fpga));
  if (const auto& device = summary.technology.device) {
    table.rows.push_back({"the part has", grouped(device->luts), grouped(device->flip_flops),
                          grouped(device->block_rams), grouped(device->ultra_rams), grouped(device->dsps),
                          ""});
  }
  return '\n' + table.text();
}

Json resources_json(const Summary& summary) {
  const Resources& resources = summary.resources;
  const bool is_fpga = summary.technology.is_fpga();
  Json json = size_json(resources.total, is_fpga);
  json["highest_clock_mhz"] = resources.highest_clock_mhz;
  json["slowest"] = resources.slowest;
  json["fits"] = summary.shortages.empty();
  json["shortages"] = Json::array();
  for (const auto& [what, needed, allowed, reason] : summary.shortages) {
    json["shortages"].push_back(
        {{"what", what}, {"needed", needed}, {"allowed", allowed}, {"reason", reason}});
  }
  for (const BlockSize* block : blocks_of(resources))
    json["blocks"][block->name] = size_json(*block, is_fpga);
  return json;
}

std::string explanation_text(const Summary& summary) {
  const Power& power = summary.power;
  std::vector<std::string> cited;
  const auto citation = [&](const std::string& key) {
    const std::string& source = summary.technology.at(key).source;
    if (std::ranges::find(cited, source) == cited.end()) cited.push_back(source);
    return fmt::format("{} [{}]", key, std::ranges::find(cited, source) - cited.begin() + 1);
  };
  Table table{4, {"Power", "in", "counts", "coefficient [source]", "count", "each", "spread", "mW"}};
  for (const Term& term : power.terms) {
    std::vector<std::string> keys(term.keys.size());
    std::ranges::transform(term.keys, keys.begin(), citation);
    table.rows.push_back({name_of(term.drain), owner_of(term, summary.design),
                          term.what + (term.is_estimate() ? " (estimate)" : ""),
                          fmt::to_string(fmt::join(keys, ", ")), figure(term.count),
                          figure(term.each) + (term.is_static() ? " mW" : " pJ"),
                          fmt::format("{:.2f}x", term.spread), figure(1e3 * term.watts(power.frame_ms))});
  }
  table.rows.push_back({"system", "", "", "", "", "", "", figure(1e3 * power.watts(kSystem))});

  std::string text =
      fmt::format("\nEach line is count x each. Energy is counted over one frame, of {} ms.\n\n{}\n",
                  figure(power.frame_ms), table.text());
  for (std::size_t i = 0; i < cited.size(); ++i) text += paragraph(fmt::format("[{}] {}", i + 1, cited[i]));
  return text + "Marks: P from the vendor or a tool, S second-hand, D derived from those.\n";
}

Json explanation_json(const Summary& summary) {
  Json lines = Json::array();
  for (const Term& term : summary.power.terms) {
    Json coefficients = Json::array();
    for (const std::string& key : term.keys) {
      const auto& [value, spread, source] = summary.technology.at(key);
      coefficients.push_back({{"key", key}, {"value", value}, {"spread", spread}, {"source", source}});
    }
    lines.push_back({{"part", name_of(term.drain)},
                     {"engine", owner_of(term, summary.design)},
                     {"counts", term.what},
                     {"count", term.count},
                     {term.is_static() ? "each_mw" : "each_pj", term.each},
                     {"spread", term.spread},
                     {"power_w", term.watts(summary.power.frame_ms)},
                     {"estimate", term.is_estimate()},
                     {"coefficients", coefficients}});
  }
  return lines;
}

}  // namespace hydrate
