#include "app/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/baselines.hpp"
#include "app/paper_claims.hpp"
#include "model/base/configs.hpp"
#include "model/base/error.hpp"

namespace hydrate {
namespace {

constexpr int kPaperTimePerMac = 4;

class Comparer {
 public:
  Comparer(const SharedOptions& shared, const Progress& progress) : shared_(shared), progress_(progress) {
    comparison_.settings = shared.settings;
  }

  void add_design(const std::string& name_or_file) {
    const Design design = shared_.design(name_or_file);
    const auto shipped = shipped_configs("designs");
    const bool as_shipped = std::find(shipped.begin(), shipped.end(), name_or_file) != shipped.end() &&
                            shared_.settings.empty() && !shared_.technology;
    const Network& network = network_for(design);
    if (entries().empty()) {
      comparison_.network = network.name;
      comparison_.is_paper_workload = true;
    }
    comparison_.is_paper_workload &= is_paper_workload(network);
    try {
      entries().push_back({measure(design), as_shipped});
    } catch (const InputError& error) {
      refuse("design {}: {}", name_or_file, error.what());
    }
  }

  void add_matching_baselines() {
    for (std::size_t i = 0, listed = entries().size(); i < listed; ++i) {
      if (design(i).lane.type == LaneType::kFp32) continue;
      const Design baseline = with_fp32_lanes(design(i));
      std::size_t match = 0;
      while (match < entries().size() && !same_hardware(design(match), baseline)) ++match;
      if (match < entries().size() || derive(i, baseline, design(i).name + " with fp32 lanes."))
        add_gain(i, match);
    }
  }

  // The arguments are places among the entries.
  void add_paper_baselines(std::size_t fpga, std::size_t asic, std::size_t fp32) {
    if (design(fpga).lane.type == LaneType::kFp32 || design(fp32).lane.type != LaneType::kFp32) return;
    Design slow = design(fp32);
    slow.name = kSlowBaseline;
    slow.lane.cycles_per_step = kPaperTimePerMac;
    if (derive(fp32, slow, "The paper's measured 4x time per MAC is an input, so its results are assumed.")) {
      entries().back().assumed = true;
      add_gain(fpga, entries().size() - 1);
      add_gain(asic, entries().size() - 1);
    }
    if (add_fitting_baseline(fp32)) add_gain(fpga, entries().size() - 1);
  }

  Comparison finish() {
    std::stable_sort(comparison_.gains.begin(), comparison_.gains.end(),
                     [](auto& a, auto& b) { return a.design < b.design; });
    return comparison_;
  }

 private:
  std::vector<Entry>& entries() { return comparison_.entries; }
  const Design& design(std::size_t entry) { return entries()[entry].summary.design; }

  const Network& network_for(const Design& design) {
    const int dimensions = design.hd.dimensions;
    if (!networks_.contains(dimensions))
      networks_[dimensions] = open_network({shared_.network, dimensions, false});
    return networks_[dimensions];
  }

  Summary measure(const Design& design) { return measure(design, shared_.frames); }

  Summary measure(const Design& design, std::optional<std::int64_t> frames) {
    progress_("simulating designs", simulated_++, 0);
    const Technology technology = open_technology(design.technology);
    const RunRequest request{.simulator = Simulator::kTiming, .with_values = false, .frames = frames};
    return summarise(design, technology, simulate(design, network_for(design), request).measurement);
  }

  // A baseline that nobody asked for is no reason to refuse the report.
  bool derive(std::size_t from, const Design& baseline, const std::string& note) {
    try {
      entries().push_back(
          {.summary = measure(baseline), .as_shipped = entries()[from].as_shipped, .note = note});
      return true;
    } catch (const InputError& error) {
      comparison_.notes.push_back(fmt::format("{} is left out: {}", baseline.name, error.what()));
      return false;
    }
  }

  bool add_fitting_baseline(std::size_t from) {
    const Technology technology = entries()[from].summary.technology;
    if (entries()[from].summary.shortages.empty()) return false;
    std::optional<Summary> best;
    for (Design& candidate : largest_fitting_designs(design(from), technology)) {
      candidate.name = kFittingBaseline;
      try {
        Summary summary = measure(candidate, 1);  // a run starts warm, so one frame ranks it
        if (!best || summary.latency_ms < best->latency_ms) best = std::move(summary);
      } catch (const InputError&) {  // too small for the network
      }
    }
    if (!best) {
      comparison_.notes.push_back(
          fmt::format("No fp32 design that runs the network fits {}.", technology.name));
      return false;
    }
    const Design& found = best->design;
    entries().push_back(
        {.summary = measure(found),
         .as_shipped = entries()[from].as_shipped,
         .note = fmt::format("Of the largest fp32 designs that fit, the fastest: an NNPE of {} x {} "
                             "lanes and an LSTM of {}, on {} of {} DSPs.",
                             found.nnpe.units, found.nnpe.lanes, fmt::join(found.lstm.lanes, " + "),
                             best->resources.dsps, technology.device->dsps)});
    return true;
  }

  void add_gain(std::size_t design, std::size_t baseline) {
    const Summary& ours = entries()[design].summary;
    const Summary& theirs = entries()[baseline].summary;
    comparison_.gains.push_back(
        {.design = design,
         .baseline = baseline,
         .latency = theirs.latency_ms / ours.latency_ms,
         .power = theirs.power.accelerator_w() / ours.power.accelerator_w(),
         .power_latency = theirs.power_latency_mj() / ours.power_latency_mj(),
         .energy = theirs.power.energy_per_frame_mj() / ours.power.energy_per_frame_mj()});
  }

  const SharedOptions& shared_;
  const Progress& progress_;
  std::map<int, Network> networks_;  // by HD dimensions
  std::int64_t simulated_ = 0;
  Comparison comparison_;
};

}  // namespace

const Entry* Comparison::shipped(const std::string& name) const {
  for (const Entry& entry : entries) {
    if (entry.as_shipped && entry.summary.design.name == name) return &entry;
  }
  return nullptr;
}

const Gain* Comparison::shipped_gain(const std::string& design, const std::string& baseline) const {
  for (const Gain& gain : gains) {
    if (&entries[gain.design] == shipped(design) && &entries[gain.baseline] == shipped(baseline))
      return &gain;
  }
  return nullptr;
}

Comparison compare_designs(const SharedOptions& shared, const std::vector<std::string>& designs,
                           const Progress& progress) {
  const std::vector<std::string> paper_designs{"zu19eg", "zu15eg", "asic", "zu19eg-fp32", "asic-fp32"};
  Comparer comparer(shared, progress);
  for (const std::string& name : designs.empty() ? paper_designs : designs) comparer.add_design(name);
  comparer.add_matching_baselines();
  if (designs.empty()) comparer.add_paper_baselines(/*fpga=*/0, /*asic=*/2, /*fp32=*/3);
  return comparer.finish();
}

}  // namespace hydrate
