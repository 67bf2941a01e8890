#include "synthesis/fit_parts.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>

#include "model/base/files.hpp"
#include "model/power/part_terms.hpp"
#include "synthesis/fit_least_squares.hpp"

namespace hydrate {
namespace {

using Samples = std::map<Part, Cost>;

// A design's clock rests on its one slowest part, so a path's estimate errs on the slow side.
void raise_above_all(std::vector<double>& fit, const std::vector<std::vector<double>>& rows,
                     const std::vector<double>& targets) {
  double factor = 1;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double estimate = std::inner_product(fit.begin(), fit.end(), rows[row].begin(), 0.0);
    if (estimate > 0) factor = std::max(factor, targets[row] / estimate);
  }
  for (double& coefficient : fit) coefficient *= factor;
}

// Errors count relative to a part's size, but a tiny part must not outweigh those that make up a design.
std::vector<double> fit_quantity(const Samples& samples, double Cost::*quantity) {
  double mean = 0;
  for (const auto& [part, cost] : samples) mean += cost.*quantity / static_cast<double>(samples.size());
  if (mean == 0) return {};

  std::vector<std::vector<double>> rows;
  std::vector<double> targets;
  for (const auto& [part, cost] : samples) {
    const double scale = cost.*quantity + mean / 5;
    for (double& term : rows.emplace_back(quantity == &Cost::path_ns ? path_terms(part) : size_terms(part)))
      term /= scale;
    targets.push_back(cost.*quantity / scale);
  }
  std::vector<double> fit = fit_non_negative(rows, targets);
  if (quantity == &Cost::path_ns) raise_above_all(fit, rows, targets);
  return fit;
}

bool is_block(const std::string& module) {
  return std::set<std::string>{"hydrate", "hydrate_stream", "pre", "nnpe", "lstm", "hd", "post"}.contains(
      module);
}

// Hands the paths of parts without terms to their engine, or to the top.
std::vector<MeasuredPart> with_paths_gathered(std::vector<MeasuredPart> parts) {
  std::map<int, double> slowest;
  for (auto& [use, each] : parts) {
    if (path_terms(use.part).empty())
      slowest[use.engine] = std::max(slowest[use.engine], std::exchange(each.path_ns, 0));
  }
  for (auto& [use, each] : parts) {
    if (is_block(use.part.module)) each.path_ns = std::max(each.path_ns, slowest[use.engine]);
  }
  return parts;
}

}  // namespace

CostModel fit_cost_model(const std::vector<Synthesis>& designs, bool is_fpga) {
  std::map<std::string, Samples> modules;
  for (const Synthesis& design : designs) {
    for (const auto& [use, each] : with_paths_gathered(design.parts)) {
      Cost& cost = modules[use.part.module].try_emplace(use.part, each).first->second;
      cost.path_ns = std::max(cost.path_ns, each.path_ns);
    }
  }
  CostModel model{.is_fpga = is_fpga};
  for (const auto& [module, samples] : modules) {
    for (const auto& [name, quantity] : kFittedQuantities) {
      auto coefficients = fit_quantity(samples, quantity);
      if (!coefficients.empty()) model.coefficients[module + "." + name] = std::move(coefficients);
    }
  }
  return model;
}

std::vector<Design> fitting_designs(const std::string& list) {
  const toml::table file = toml::parse(read_file(data_folder() / "configs/fitting.toml"));
  std::vector<Design> designs;
  for (const toml::node& entry : *file[list].as_array()) {
    std::istringstream words(entry.value_or(""));
    std::string base;
    words >> base;
    designs.push_back(open_design(base, {std::istream_iterator<std::string>(words), {}}));
  }
  return designs;
}

}  // namespace hydrate
