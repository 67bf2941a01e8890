#include "app/report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace hydrate {

Gain gain_between(const std::vector<Entry>& entries, Against against, std::size_t design,
                  std::size_t baseline) {
  const Summary& ours = entries[design].summary;
  const Summary& theirs = entries[baseline].summary;
  const auto ratio = [&](Drains drains) { return ranged_ratio(theirs.power_in(), ours.power_in(), drains); };
  const double latency = theirs.latency_ms / ours.latency_ms;
  return {.against = against,
          .design = design,
          .baseline = baseline,
          .latency = {latency},
          .frame_rate = {ours.max_fps / theirs.max_fps},
          .power = ratio(kAccelerator),
          .dynamic_power = ratio(kDynamic),
          .power_latency = ratio(kAccelerator) * latency,
          .energy = ratio(kWithDram) * (theirs.power.frame_ms / ours.power.frame_ms)};
}

std::size_t Comparison::lead() const {
  const std::vector<Gain> rivals = gains_against(Against::kBaseline);
  if (rivals.empty()) return 0;
  const auto camera_fps = [&](std::size_t entry) {
    const double fps = entries[entry].stated.camera.fps;
    return fps == 0 ? HUGE_VAL : fps;
  };
  // A camera slower than the baseline's saves power by doing less work, which is no merit of the design.
  const auto merit = [&](const Gain& gain) {
    return std::tuple{entries[gain.design].is_sound(),
                      std::min(camera_fps(gain.design), camera_fps(gain.baseline)), gain.power_latency.value};
  };
  return std::ranges::max(rivals, {}, merit).design;
}

std::vector<Gain> Comparison::gains_against(Against against) const {
  std::vector<Gain> found = gains;
  std::erase_if(found, [&](const Gain& gain) { return gain.against != against; });
  return found;
}

const Entry* Comparison::shipped(const std::string& name) const {
  for (const Entry& entry : entries) {
    if (entry.as_shipped && entry.name() == name) return &entry;
  }
  return nullptr;
}

const Gain* Comparison::shipped_gain(const std::string& design, const std::string& rival) const {
  for (const Gain& gain : gains) {
    if (&entries[gain.design] == shipped(design) && &entries[gain.baseline] == shipped(rival)) return &gain;
  }
  return nullptr;
}

std::vector<std::string> listed_designs(const ReportOptions& options) {
  std::vector<std::string> designs = options.designs;
  if (designs.empty())
    designs = {"zu19eg", "zu15eg", "asic", "zu19eg-fp32", "asic-fp32", "zu19eg-int8", "asic-int8"};
  if (options.baseline && std::ranges::find(designs, *options.baseline) == designs.end())
    designs.push_back(*options.baseline);
  return designs;
}

}  // namespace hydrate
