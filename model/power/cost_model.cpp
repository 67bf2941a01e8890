#include "model/power/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "model/power/part_terms.hpp"
#include "model/power/ram_mapping.hpp"

namespace hydrate {

void Cost::add(const Cost& each, double count) {
  for (const auto member : {&Cost::luts, &Cost::flip_flops, &Cost::block_rams, &Cost::ultra_rams, &Cost::dsps,
                            &Cost::area_um2, &Cost::leakage_nw}) {
    this->*member += count * each.*member;
  }
  path_ns = std::max(path_ns, each.path_ns);
}

Cost CostModel::of(const Part& part) const {
  Cost cost;
  const PartTerms sizes = size_terms(part);
  const PartTerms paths = path_terms(part);
  for (const auto& [name, member] : kFittedQuantities) {
    const auto found = coefficients.find(part.module + "." + name);
    if (found == coefficients.end()) continue;
    const auto& own = member == &Cost::path_ns ? paths : sizes;
    if (own.size() != found->second.size()) {
      refuse("the technology's parts.{} must list {} numbers, not {}; 'hydrate synth --fit' makes them anew",
             found->first, own.size(), found->second.size());
    }
    cost.*member = std::inner_product(own.begin(), own.end(), found->second.begin(), 0.0);
  }
  cost.dsps = std::round(cost.dsps);
  if (is_fpga && part.module == "ram") {
    const RamMapping mapping = map_ram(part);
    cost.block_rams = mapping.block_rams;
    cost.ultra_rams = static_cast<double>(mapping.ultra_rams);
  }
  return cost;
}

Cost CostModel::of(const Design& design, int engine) const {
  Cost total;
  for (const PartUse& use : parts_of(design)) {
    if (use.engine == engine) total.add(of(use.part), static_cast<double>(use.count));
  }
  return total;
}

Cost CostModel::of(const Design& design) const {
  Cost total;
  for (const PartUse& use : parts_of(design)) total.add(of(use.part), static_cast<double>(use.count));
  return total;
}

void check_part_coefficients(const std::string& key, const std::vector<double>& values,
                             const std::string& place) {
  constexpr double kLargestCoefficient = 1e8;
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all;
    for (const std::string& module : part_modules()) {
      for (const auto& quantity : kFittedQuantities) all.push_back(module + "." + quantity.name);
    }
    return all;
  }();
  if (std::ranges::find(keys, key) == keys.end()) {
    refuse("{}: unknown key 'parts.{}'; the nearest is 'parts.{}'", place, key, nearest(key, keys));
  }
  if (!std::ranges::all_of(values, [](double value) { return value >= 0 && value <= kLargestCoefficient; })) {
    refuse("{}: parts.{} must list numbers that are not negative, and at most {:g}", place, key,
           kLargestCoefficient);
  }
}

}  // namespace hydrate
