// Each type of lane gets the same network's sizes, with weights that are trained or seeded for it.
#include <fmt/format.h>

#include "app/accuracy_meter.hpp"
#include "app/report/comparison.hpp"
#include "model/base/error.hpp"
#include "model/compiler/folding.hpp"
#include "model/import/accuracy.hpp"
#include "model/training/stream_training.hpp"

namespace hydrate {
namespace {

// From the least to the most arithmetic. XNOR lanes are binary ones with activations of one bit.
std::vector<Design> with_each_lane_type(const Design& base) {
  using enum LaneType;
  std::vector<Design> designs;
  for (const LaneType type : {kBinary, kTernary, kShift, kOffset, kBooth, kInt8, kFixed, kFp32}) {
    Design& design = designs.emplace_back(base);
    design.lane.type = type;
    design.name = design.lane_name();
    design.stream.units = design.stream.lanes = {};
    if (!has_signs(type)) design.stream.scales = ScaleSpan::kLayer;
  }
  if (base.stream.activation_bits == 1) return designs;
  Design xnor = designs.front();
  xnor.name = "xnor";
  xnor.stream.activation_bits = 1;
  xnor.stream.scales = ScaleSpan::kLayer;
  designs.insert(designs.begin(), std::move(xnor));
  return designs;
}

class LaneNetworks {
 public:
  struct Taught {
    Network network;
    std::optional<double> accuracy;
  };

  LaneNetworks(Network outline, const ReportOptions& options, const Progress& progress)
      : outline_(std::move(outline)), progress_(progress) {
    if (!options.train_data || !options.test_data) return;
    training = training::chain_material(*options.train_data, outline_, DataUse::kTraining, {}, progress);
    test = training::chain_material(*options.test_data, outline_, DataUse::kTest, {}, progress);
  }

  const Taught& suited_to(const Design& design) {
    const auto [entry, is_new] = taught_.try_emplace(precision_of(design), Taught{outline_});
    auto& [network, accuracy] = entry->second;
    if (is_new && training && test) {
      training::StreamTrained trained =
          training::train_chain(outline_, entry->first, training->data, {}, progress_);
      std::filesystem::remove(trained.checkpoint);
      network = std::move(trained.network);
      accuracy = agreement(classify(network, test->data, progress_), test->data.labels);
    } else if (is_new) {
      seed_low_bits(network, entry->first);
    }
    return entry->second;
  }

  std::optional<Material> training, test;

 private:
  Network outline_;
  const Progress& progress_;
  std::map<Precision, Taught> taught_;
};

}  // namespace

Comparison compare_lanes(const SharedOptions& shared, const ReportOptions& options,
                         const std::string& network, const Progress& progress) {
  const Design base = shared.stated_design(options.designs.at(0));
  if (options.designs.size() > 1 || !base.stream.enabled)
    refuse("--lanes needs one --design, which is a stream");
  if (options.test_data && !options.train_data)
    refuse("--lanes: each type needs weights of its own, so --test-data needs --train-data");
  NetworkRequest request = shared.network_request(base, false);
  request.name_or_file = network;
  request.with_values = false;
  const Network given = open_network(request, progress);
  if (given.forecasts()) refuse("--lanes: {} is a forecaster, which only fixed lanes run", given.name);
  require_foldable(base, given);
  LaneNetworks networks(training::bare_chain(given), options, progress);

  Comparison comparison{.network = given.name, .is_of_lanes = true};
  for (const Design& design : with_each_lane_type(base)) {
    try {
      const auto& [own, accuracy] = networks.suited_to(design);
      Entry& entry = comparison.entries.emplace_back(measure_entry(design, own, shared.frames));
      entry.summary.accuracy = accuracy;
      entry.listed = true;
      if (design.lane.type == LaneType::kInt8) comparison.baseline = comparison.entries.size() - 1;
    } catch (const InputError& error) {
      comparison.notes.push_back(fmt::format("The {} lanes are left out: {}.", design.name, error.what()));
    }
  }
  if (comparison.entries.empty())
    refuse("no type of lane runs the network {}. {}", network, comparison.notes.front());
  for (std::size_t index = 0; index < comparison.entries.size(); ++index) {
    if (comparison.baseline && index != comparison.baseline)
      comparison.gains.push_back(
          gain_between(comparison.entries, Against::kBaseline, index, *comparison.baseline));
  }
  if (networks.training && networks.test) {
    comparison.train_data_digest = digest_of(*networks.training);
    comparison.test_data_digest = digest_of(*networks.test);
  } else {
    comparison.notes.emplace_back(
        "The weights are seeded. With --train-data and --test-data they are trained, and have an accuracy.");
  }
  return comparison;
}

}  // namespace hydrate
