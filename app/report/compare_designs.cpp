// Simulates the listed designs, and derives those that they are set against.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/accuracy_meter.hpp"
#include "app/network_notes.hpp"
#include "app/report/baselines.hpp"
#include "app/report/comparison.hpp"
#include "app/report/paper_claims.hpp"
#include "model/base/configs.hpp"
#include "model/base/error.hpp"
#include "model/compiler/folding.hpp"

namespace hydrate {
namespace {

constexpr int kPaperTimePerMac = 4;

using EntryPlace = std::optional<std::size_t>;

class Comparer {
 public:
  Comparer(const SharedOptions& shared, const ReportOptions& options, const std::string& network,
           const Progress& progress)
      : shared_(shared), options_(options), network_(network), progress_(progress) {}

  Comparison compare() {
    comparison_.is_paper_workload = true;
    if (options_.test_data) open_meter(*options_.test_data);
    for (const std::string& name : listed_designs(options_)) add_listed(name);
    const std::size_t listed = entries().size();
    if (listed == 0) refuse("no design runs the network {}. {}", network_, fmt::join(comparison_.notes, " "));
    add_network_notes(network_for(design(0)));
    if (!comparison_.baseline && !options_.designs.empty() && listed > 1) comparison_.baseline = 0;

    for (std::size_t i = 0; i < listed; ++i) {
      if (i != comparison_.baseline) add_gain(Against::kBaseline, i, comparison_.baseline);
      if (design(i).stream.enabled) continue;  // its lanes need weights of their own: see compare_lanes
      if (design(i).lane.type != LaneType::kFp32) add_mac_baseline(i, LaneType::kFp32);
      if (shifts(design(i).lane.type)) add_mac_baseline(i, LaneType::kInt8);
    }
    pair_fabrics(listed);
    for (Entry& entry : entries())
      entry.has_own_batch =
          first([&](const Entry& other) { return other.batch() != entry.batch(); }).has_value();
    if (options_.designs.empty()) {
      add_paper_baselines(named("zu19eg"), named("asic"), named("zu19eg-fp32"));
      if (const EntryPlace asic = named("asic")) add_estimates(*asic);
    }
    std::ranges::stable_sort(comparison_.gains, {}, [](const Gain& gain) {
      return std::pair{gain.design, gain.against};
    });
    return std::move(comparison_);
  }

 private:
  std::vector<Entry>& entries() { return comparison_.entries; }
  const Design& design(std::size_t entry) { return entries()[entry].stated; }

  template <typename Predicate>
  EntryPlace first(Predicate matches) {
    const auto found = std::ranges::find_if(entries(), matches);
    return found == entries().end() ? EntryPlace() : found - entries().begin();
  }
  EntryPlace named(const std::string& name) {
    return first([&](const Entry& entry) { return entry.name() == name; });
  }

  void open_meter(const std::filesystem::path& data) {
    const AccuracyMeter& meter = meter_.emplace(
        NetworkRequest{.name_or_file = network_, .sizes = shared_.sizes, .cnn_alone = shared_.cnn_alone},
        data, progress_);
    comparison_.test_data_digest = meter.digest();
    comparison_.notes = meter.notes();
  }

  const Network& network_for(const Design& design) {
    SharedOptions named = shared_;
    named.network = network_;
    named.names_network = true;
    const NetworkRequest request = named.network_request(design, false);
    const std::pair key{design.hd.dimensions,
                        design.stream.enabled
                            ? std::optional(std::pair{design.lane.type, precision_of(design)})
                            : std::nullopt};
    if (!networks_.contains(key)) networks_[key] = open_network(request);
    return networks_[key];
  }

  void add_network_notes(const Network& network) {
    if (!network.is_video_pipeline() &&
        !std::ranges::all_of(entries(), [](const Entry& entry) { return entry.stated.stream.enabled; })) {
      comparison_.notes.push_back(fmt::format(
          "The network {} ({}) is no video pipeline: frames go through an NNPE one at a time, and "
          "latency is from the input in memory to the last output.",
          network.name, origins_text(network)));
    }
    for (std::string& note : notes_on_network(network)) comparison_.notes.push_back(std::move(note));
  }

  Entry measure(const Design& stated, std::optional<std::int64_t> frames) {
    progress_("simulating designs", simulated_++, 0);
    Entry entry = measure_entry(stated, network_for(stated), frames);
    if (meter_) entry.summary.accuracy = meter_->on(stated, progress_);
    return entry;
  }

  // Two files may well have one name.
  Entry& add_entry(Design stated) {
    const std::string name = stated.name;
    for (int copy = 2; named(stated.name); ++copy) stated.name = fmt::format("{} ({})", name, copy);
    return entries().emplace_back(measure(stated, shared_.frames));
  }

  void add_listed(const std::string& name_or_file) {
    const Design stated = shared_.stated_design(name_or_file);
    const Network& network = network_for(stated);
    const bool is_baseline = name_or_file == options_.baseline;
    comparison_.network = network.name;
    const EntryPlace twin = first([&](const Entry& entry) {
      return entry.name() == stated.name && same_hardware(entry.stated, stated);
    });
    if (is_baseline) comparison_.baseline = twin.value_or(entries().size());
    if (twin) return;
    try {
      Entry& entry = add_entry(stated);
      const auto shipped = shipped_configs("designs");
      entry.listed = true;
      entry.as_shipped =
          std::ranges::count(shipped, name_or_file) > 0 && shared_.settings.empty() && !shared_.technology;
      if (entry.name() != stated.name) entry.note = fmt::format("From {}.", name_or_file);
      comparison_.is_paper_workload &= is_paper_workload(network);
    } catch (const InputError& error) {
      if (is_baseline || options_.networks.size() == 1) refuse("design {}: {}", name_or_file, error.what());
      leave_out(stated, error);
    }
  }

  void leave_out(const Design& stated, const InputError& error) {
    comparison_.notes.push_back(fmt::format("Design {} is left out: {}.", stated.name, error.what()));
  }

  // A design that nobody asked for is no reason to refuse the report.
  EntryPlace derive(std::size_t from, const Design& derived, const std::string& note) {
    if (const auto twin = first([&](const Entry& entry) { return same_hardware(entry.stated, derived); }))
      return twin;
    try {
      Entry& entry = add_entry(derived);
      entry.as_shipped = entries()[from].as_shipped;
      entry.note = note;
      return entries().size() - 1;
    } catch (const InputError& error) {
      leave_out(derived, error);
      return std::nullopt;
    }
  }

  void add_mac_baseline(std::size_t of, LaneType type) {
    const Design mac = with_lanes(design(of), type, entries()[of].is_fpga());
    add_gain(Against::kMac, of,
             derive(of, mac, fmt::format("{} with {} lanes.", design(of).name, mac.lane_name())));
  }

  // Each ASIC meets an FPGA, with its own lanes if there is one. Where a kind is missing, it is derived.
  void pair_fabrics(std::size_t listed) {
    const bool has_asic = first([](const Entry& entry) { return !entry.is_fpga(); }).has_value();
    const EntryPlace any_fpga = first([](const Entry& entry) { return entry.is_fpga(); });
    for (std::size_t i = 0; i < listed; ++i) {
      const bool is_fpga = entries()[i].is_fpga();
      if (has_asic && any_fpga) {
        const EntryPlace alike = first([&](const Entry& entry) {
          return entry.is_fpga() && entry.stated.lane.type == design(i).lane.type;
        });
        if (!is_fpga) add_gain(Against::kFpga, i, alike ? alike : any_fpga);
      } else if (!shared_.technology && !design(i).stream.enabled) {
        const Design moved = on_other_fabric(design(i), is_fpga);
        const EntryPlace other = derive(
            i, moved,
            fmt::format("{} moved to {}, at its highest clock there.", design(i).name, moved.technology));
        add_gain(Against::kFpga, is_fpga ? other : i, is_fpga ? i : other);
      }
    }
  }

  void add_paper_baselines(EntryPlace fpga, EntryPlace asic, EntryPlace fp32) {
    if (!fpga || !fp32 || design(*fpga).lane.type == LaneType::kFp32 ||
        design(*fp32).lane.type != LaneType::kFp32)
      return;
    Design slowed = design(*fp32);
    slowed.name = kSlowBaseline;
    slowed.lane.cycles_per_step = kPaperTimePerMac;
    const EntryPlace slow = derive(
        *fp32, slowed, "The paper's measured 4x time per MAC is an input, so its results are assumed.");
    if (slow) entries()[*slow].assumed = true;
    const Against across =
        asic && !entries()[*asic].is_fpga() && entries()[*fp32].is_fpga() ? Against::kFpga : Against::kMac;
    add_gain(across, asic, fp32);
    add_gain(across, asic, slow);
    add_gain(Against::kMac, fpga, slow);
    add_gain(Against::kMac, fpga, add_fitting_baseline(*fp32));
  }

  EntryPlace add_fitting_baseline(std::size_t from) {
    const Technology technology = entries()[from].summary.technology;
    if (size_shortages(design(from), entries()[from].summary.resources, technology).empty())
      return std::nullopt;
    std::optional<Summary> best;
    for (Design& candidate : largest_fitting_designs(design(from), technology)) {
      candidate.name = kFittingBaseline;
      try {
        Summary summary = measure(candidate, 1).summary;  // a run starts warm, so one frame ranks it
        if (!best || summary.latency_ms < best->latency_ms) best = std::move(summary);
      } catch (const InputError&) {  // too small for the network
      }
    }
    if (!best) {
      comparison_.notes.push_back(
          fmt::format("No fp32 design that runs the network fits {}.", technology.name));
      return std::nullopt;
    }
    const Design& found = best->design;
    return derive(from, found,
                  fmt::format("Of the largest fp32 designs that fit, the fastest: an NNPE of {} x {} "
                              "lanes and an LSTM of {}, on {:.0f} of {} DSPs.",
                              found.nnpe.units, found.nnpe.lanes, fmt::join(found.lstm.lanes, " + "),
                              best->resources.total.cost.dsps, technology.device->dsps));
  }

  // The paper's future work.
  void add_estimates(std::size_t asic) {
    if (entries()[asic].is_fpga() || has_estimates(design(asic))) return;
    for (const bool in_memory : {true, false}) {
      Design variant = design(asic);
      variant.name += in_memory ? "-cim" : "-cam";
      variant.estimate = {.compute_in_memory = in_memory, .associative_memory = !in_memory};
      add_gain(Against::kPlain, derive(asic, variant, ""), asic);
    }
  }

  void add_gain(Against against, EntryPlace design, EntryPlace baseline) {
    if (design && baseline) comparison_.gains.push_back(gain_between(entries(), against, *design, *baseline));
  }

  const SharedOptions& shared_;
  const ReportOptions& options_;
  const std::string& network_;
  const Progress& progress_;
  // By HD dimensions, and by what a stream's is seeded for.
  std::map<std::pair<int, std::optional<std::pair<LaneType, Precision>>>, Network> networks_;
  std::optional<AccuracyMeter> meter_;
  std::int64_t simulated_ = 0;
  Comparison comparison_;
};

}  // namespace

Comparison compare_designs(const SharedOptions& shared, const ReportOptions& options,
                           const std::string& network, const Progress& progress) {
  return Comparer(shared, options, network, progress).compare();
}

}  // namespace hydrate
