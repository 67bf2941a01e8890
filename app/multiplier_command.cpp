#include "app/multiplier_command.hpp"

#include <fmt/format.h>

#include "app/import_command.hpp"
#include "app/json.hpp"
#include "app/table.hpp"
#include "model/base/each_job.hpp"
#include "model/base/error.hpp"
#include "synthesis/multipliers.hpp"

namespace hydrate {
namespace {

constexpr std::array kKindNames{"parallel", "pipelined", "serial Booth", "two-speed"};
constexpr std::array kWidths{8, 16, 32, 64};
constexpr std::array kLockedLanes{1, 2, 4, 16, 64, 256, 1024};
constexpr double kDeviation = 0.1;

// The slides' table, for 16, 32 and 64 bits on a Cyclone V (Moss et al., 2018).
struct Published {
  double elements, period_ns, cycles;
};
constexpr Published kSlides[3][4]{{{319, 6.8, 1}, {368, 3.2, 4}, {81, 2.72, 9}, {87, 1.52, 14}},
                                  {{1255, 10.2, 1}, {1232, 4.6, 4}, {156, 3.8, 17}, {159, 1.76, 25.6}},
                                  {{5104, 14.7, 1}, {4695, 6.99, 4}, {292, 3.9, 33}, {304, 1.83, 45.2}}};

// Each layer's, over the power of two that holds them, which leaves their digits as they are.
Floats weights_of(const FloatNetwork& network) {
  Floats all;
  for (const FloatLayer& layer : network.layers) {
    int exponent = 0;
    float peak = 0;
    for (const float weight : layer.weights.values) peak = std::max(peak, std::abs(weight));
    std::frexp(peak, &exponent);
    for (const float weight : layer.weights.values) all.push_back(std::ldexp(weight, -exponent));
  }
  if (all.empty()) refuse("--weights: {} has none", network.outline.name);
  return all;
}

class MultiplierTables {
 public:
  MultiplierTables(bool is_fpga, const Floats& weights) : is_fpga_(is_fpga), weights_(weights) {
    inputs_ = {"Gaussian", "uniform"};
    if (!weights.empty()) inputs_.emplace_back("weights");
    for (const char* figure : {"cycles", "area x ns"}) {
      for (const std::string& input : inputs_) table_.header.push_back(fmt::format("{}: {}", figure, input));
    }
    table_.header.insert(table_.header.end(), {"slides: LEs", "ns", "cycles", "LEs x ns"});
    for (const int lanes : kLockedLanes)
      waiting_.header.push_back(fmt::format("{} lane{}", lanes, lanes == 1 ? "" : "s"));
  }

  void add(std::size_t width, std::span<const Cost> costs) {
    const int bits = kWidths.at(width);
    const std::vector factors{gaussian_factors(bits, kDeviation), uniform_factors(bits),
                              nearest_factors(bits, weights_)};
    for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
      const double area = is_fpga_ ? costs[kind].luts : costs[kind].area_um2, period_ns = costs[kind].path_ns;
      Json entry{{"bits", bits},
                 {"type", kKindNames[kind]},
                 {is_fpga_ ? "luts" : "area_um2", area},
                 {"flip_flops", costs[kind].flip_flops},
                 {"period_ns", period_ns}};
      Table::Row row{std::to_string(bits), kKindNames[kind], grouped(area), figure(period_ns)}, products;
      for (std::size_t input = 0; input < inputs_.size(); ++input) {
        const double cycles = Multiplier{static_cast<MultiplierKind>(kind), bits}.mean_cycles(factors[input]);
        entry["cycles"][inputs_[input]] = cycles;
        entry["area_ns"][inputs_[input]] = area * period_ns * cycles;
        row.push_back(fmt::format("{:.1f}", cycles));
        products.push_back(grouped(area * period_ns * cycles));
      }
      row.insert(row.end(), products.begin(), products.end());
      if (width > 0) {
        const auto [elements, ns, cycles] = kSlides[width - 1][kind];
        row.insert(row.end(), {grouped(elements), figure(ns), fmt::format("{:g}", cycles),
                               grouped(elements * ns * cycles)});
        entry["slides"] = {{"logic_elements", elements}, {"period_ns", ns}, {"cycles", cycles}};
      }
      row.resize(table_.header.size());
      table_.rows.push_back(std::move(row));
      json_["multipliers"].push_back(std::move(entry));
    }
    const double serial_ns = Multiplier{MultiplierKind::kSerial, bits}.mean_cycles({}) * costs[2].path_ns;
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      Table::Row& row = waiting_.rows.emplace_back(Table::Row{std::to_string(bits), inputs_[input]});
      for (const int lanes : kLockedLanes) {
        const double cycles = Multiplier{MultiplierKind::kTwoSpeed, bits}.mean_cycles(factors[input], lanes);
        const double speed_up = serial_ns / (cycles * costs[3].path_ns);
        row.push_back(fmt::format("{:.2f}x ({:.1f})", speed_up, cycles));
        json_["in_step"].push_back({{"bits", bits},
                                    {"inputs", inputs_[input]},
                                    {"lanes", lanes},
                                    {"cycles", cycles},
                                    {"speed_up", speed_up}});
      }
    }
  }

  std::string text() const {
    return paragraph(fmt::format("Signed multipliers, without DSP blocks. Gaussian factors have a deviation "
                                 "of {} of the range's half. "
                                 "Area x ns is for one product's latency. The slides' are on a Cyclone V.",
                                 kDeviation)) +
           '\n' + table_.text() +
           "\nTwo-speed against serial Booth (and its cycles), where so many lanes wait for each other\n\n" +
           waiting_.text();
  }
  std::string json() const { return dumped(json_); }

 private:
  bool is_fpga_;
  const Floats& weights_;
  std::vector<std::string> inputs_;
  Table table_{2, {"Bits", "Type", is_fpga_ ? "LUTs" : "um2", "period ns"}}, waiting_{2, {"Bits", "Factors"}};
  Json json_;
};

}  // namespace

Outcome multiplier_command(const SharedOptions& shared, const Flow& flow,
                           const std::optional<std::string>& weights, const Progress& progress) {
  const Floats real = weights ? weights_of(read_trained(*weights, {}, progress)) : Floats();
  MultiplierTables tables(!flow.library, real);
  for (std::size_t width = 0; width < kWidths.size(); ++width) {
    progress("synthesising multipliers", static_cast<std::int64_t>(width), std::ssize(kWidths));
    std::array<Cost, kKindNames.size()> costs;
    for_each_job(flow.threads(), std::ssize(costs), [&](std::int64_t kind) {
      costs[kind] = Multiplier{static_cast<MultiplierKind>(kind), kWidths[width]}.cost(flow);
    });
    tables.add(width, costs);
  }
  return {shared.json ? tables.json() : tables.text()};
}

}  // namespace hydrate
