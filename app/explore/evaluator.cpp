#include "app/explore/evaluator.hpp"

#include <cmath>

#include "app/commands.hpp"
#include "app/explore/figures.hpp"
#include "app/simulation.hpp"
#include "model/base/error.hpp"
#include "model/catalogue/catalogue.hpp"
#include "model/design/design_keys.hpp"
#include "model/network/limits.hpp"

namespace hydrate {
namespace {

Design design_of(std::vector<Setting> settings) {
  std::erase_if(settings,
                [](const Setting& setting) { return setting.key == "design" || setting.key == "network"; });
  return assemble_design(settings);
}

void judge(PointRecord& record, const Sweep& sweep, const Summary& summary) {
  record.figures = figures_of(summary, record.simulated);
  record.fits = summary.shortages.empty();
  record.breaches = broken_limits(sweep.limits, record.figures);
  if (!sweep.must_fit) return;
  for (Shortage shortage : summary.shortages) {
    shortage.what = "fits the device: " + shortage.what;
    record.breaches.push_back(std::move(shortage));
  }
}

}  // namespace

std::string PointRecord::reason() const {
  std::string text;
  for (const Shortage& breach : breaches) text += (text.empty() ? "" : " ") + breach.reason;
  return text;
}

double PointRecord::violation() const {
  if (feasible()) return 0;
  if (refused()) return 3;
  double sum = 0;
  for (const Shortage& breach : breaches) sum += distance_of(breach);
  return (simulated ? 1 : 2) + sum / (1 + sum);
}

double distance_of(const Shortage& breach) {
  return std::abs(on_ratio_scale(breach.needed) - on_ratio_scale(breach.allowed));
}

std::vector<double> costs_of(const std::vector<Objective>& objectives, const Figures& figures) {
  std::vector<double> costs;
  costs.reserve(objectives.size());
  for (const auto& [figure, maximise] : objectives)
    costs.push_back(maximise ? -figures.at(figure) : figures.at(figure));
  return costs;
}

Design design_at(const Sweep& sweep, PointIndex point) { return design_of(sweep.settings_at(point)); }

Evaluator::Evaluator(const Sweep& sweep, const Progress& progress) : sweep_(sweep) {
  for (const Setting& file : sweep.files("technology"))
    technologies_[text_of(file)] = open_technology(text_of(file));
  for (const Setting& file : sweep.files("network")) {
    network(text_of(file), NetworkRequest{}.hd_dimensions);
    const NetworkRequest request{
        .name_or_file = text_of(file), .sizes = sweep.sizes, .cnn_alone = sweep.cnn_alone};
    if (sweep.test_data) meters_.try_emplace(text_of(file), request, *sweep.test_data, progress);
  }
}

std::optional<PointRecord> Evaluator::screen(PointIndex point) const {
  PointRecord record = examine(point, false);
  return record.feasible() ? std::nullopt : std::optional(std::move(record));
}

PointRecord Evaluator::evaluate(PointIndex point) const { return examine(point, true); }

PointRecord Evaluator::examine(PointIndex point, bool may_simulate) const {
  PointRecord record{point};
  try {
    fill(record, may_simulate);
  } catch (const InputError& error) {
    record.breaches = {{.what = kRefused, .reason = error.what()}};
  } catch (const std::logic_error& error) {  // one point must not cost the rest
    record.breaches = {
        {.what = kInternalError, .reason = fmt::format("{}: {}", kInternalError, error.what())}};
  }
  return record;
}

void Evaluator::fill(PointRecord& record, bool may_simulate) const {
  const std::vector<Setting> settings = sweep_.settings_at(record.point);
  const Technology& technology = technologies_.at(text_of(in_force(settings, "technology")));
  const std::string& file = text_of(in_force(settings, "network"));
  Design design = with_clock(design_of(settings), technology);
  if (design.stream.enabled) design = folded(design, stream_network(file, design));
  Summary unrun{
      .design = design, .technology = technology, .resources = estimate_resources(design, technology)};
  unrun.shortages = shortages(design, unrun.resources, technology, 0);
  if (sweep_.test_data) unrun.accuracy = meters_.at(file).on(design);
  judge(record, sweep_, unrun);
  if (!record.feasible() || !may_simulate) return;

  RunRequest request{.simulator = Simulator::kTiming, .with_values = false};
  if (sweep_.frames > 0) request.frames = sweep_.frames;
  const Network& own =
      design.stream.enabled ? stream_network(file, design) : network(file, design.hd.dimensions);
  const Measurement measurement = simulate(design, own, request).measurement;
  Summary summary = summarise(design, technology, measurement);
  summary.accuracy = unrun.accuracy;
  record.simulated = true;
  judge(record, sweep_, summary);
  if (const auto lag = rate_shortage(summary, measurement.dropped_frames)) record.breaches.push_back(*lag);
}

const Network& Evaluator::stream_network(const std::string& file, const Design& design) const {
  NetworkRequest request{.name_or_file = file,
                         .with_values = sweep_.test_data.has_value(),
                         .sizes = sweep_.sizes,
                         .cnn_alone = sweep_.cnn_alone};
  suit_request(request, design);
  const std::tuple key{file, design.lane.type, precision_of(design)};
  const std::scoped_lock lock(mutex_);
  if (!stream_networks_.contains(key)) stream_networks_.emplace(key, open_network(request));
  return stream_networks_.at(key);
}

const Network& Evaluator::network(const std::string& file, int hd_dimensions) const {
  const std::scoped_lock lock(mutex_);
  // A network may be large, so it is read again only for other hypervectors.
  const std::pair longest{file, limits::kDimensions}, key{file, hd_dimensions};
  const auto open = [&](const std::pair<std::string, int>& wanted) -> const Network& {
    if (!networks_.contains(wanted))
      networks_.emplace(
          wanted, open_network({file, wanted.second, false, false, sweep_.sizes, sweep_.cnn_alone, true}));
    return networks_.at(wanted);
  };
  return open(open(longest).classifier.dimensions <= hd_dimensions ? longest : key);
}

}  // namespace hydrate
