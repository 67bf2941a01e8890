// The search for the highest frame rate.
#include <algorithm>
#include <optional>

#include "model/control/timing_system.hpp"

namespace hydrate {
namespace {

constexpr Cycle kMarginShare = 1000;
constexpr int kDraining = 4;  // frames behind those that count, which must not have the bus to themselves

// A camera that waits for the pipeline fills every queue, and results then come at the pipeline's own pace.
struct SaturatedPace {
  Cycle period = 0;
  Cycle first_result = 0;
  std::int64_t bursts = 0;  // in a frame
};

SaturatedPace saturate(const Workload& workload) {
  constexpr int kFilling = 4;
  constexpr int kSteady = 4;
  Camera waiting(workload.design, nullptr, workload.training_frames + kFilling + kSteady + kDraining, 0);
  TimingTrial trial(workload, waiting);
  trial.run_without_drop(kFilling);
  const std::int64_t filling_bursts = trial.bursts();
  trial.run_without_drop(kFilling + kSteady);
  const std::vector<FrameResult>& results = trial.flow().results();
  return {ceil_div(results.back().interrupted - results[kFilling - 1].interrupted, kSteady),
          results.front().interrupted, ceil_div(trial.bursts() - filling_bursts, kSteady)};
}

// Of latency, in cycles a frame. The first quarter is left to settle.
Cycle slope(std::span<const FrameResult> results) {
  const std::int64_t part = std::ssize(results) * 3 / 8;
  Cycle growth = 0;
  for (auto late = results.end() - part; late != results.end(); ++late)
    growth += late->latency - late[-part].latency;
  return growth / (part * part);
}

// Cycles by which latency grows from frame to frame under a steady camera, or none if a frame is dropped.
std::optional<Cycle> latency_growth(const Workload& workload, Cycle period, std::int64_t frame_bursts) {
  constexpr std::int64_t kTrialBursts = 200'000;
  const std::int64_t least_frames = std::clamp<std::int64_t>(kTrialBursts / frame_bursts, 6, 200);
  const std::int64_t frames = std::max<std::int64_t>(least_frames, 12);
  Camera steady(workload.design, nullptr, workload.training_frames + frames + kDraining, period);
  TimingTrial trial(workload, steady);
  const std::vector<FrameResult>& results = trial.flow().results();

  // The first frame finds the pipeline empty. If the others differ by less than half the margin, that will
  // do.
  if (!trial.run_without_drop(least_frames)) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(std::span(results).subspan(1), {}, &FrameResult::latency);
  if (most.latency - least.latency <= period / (2 * kMarginShare)) return 0;

  // A queue may fill and then stand still, so a long trial's first half and quarter count too.
  constexpr std::size_t kLeastPart = 24;
  if (!trial.run_without_drop(frames)) return std::nullopt;
  Cycle growth = slope(results);
  for (std::size_t part = results.size() / 2; part >= kLeastPart && 8 * part > results.size(); part /= 2)
    growth = std::max(growth, slope(std::span(results).first(part)));
  return growth;
}

}  // namespace

// A steady camera lines the engines up differently from one that waits, so the saturated pace is only a first
// guess. It is slowed until a trial drops no frame and its latency stands still, and a margin covers what a
// short trial cannot see.
Pace find_pace(const Design& design, const Program& program, bool trains) {
  constexpr Cycle kJitterShare = 8;
  constexpr int kCautiousSteps = 64;  // larger ones then end the search
  const Workload workload{design, program, false, trains ? 1 : 0};
  const SaturatedPace guess = saturate(workload);
  Cycle period = std::max(guess.period, Cycle{design.camera.width} * design.camera.height);
  Cycle worst_growth = 0;
  Cycle slowed = 0;
  int steps = 0;
  for (Cycle most_step = ceil_div(period, 2 * kMarginShare);; most_step = std::min(2 * most_step, period)) {
    const std::optional<Cycle> growth = latency_growth(workload, period, guess.bursts);
    if (!growth) {
      period += most_step;
      continue;
    }
    worst_growth = std::max(worst_growth, *growth);
    // A queue's growth falls by as much as the period rises. What outlasts that many times over is jitter.
    if (*growth <= period / (4 * kMarginShare) || slowed >= kJitterShare * worst_growth)
      return {period + ceil_div(period, kMarginShare), guess.first_result};
    const Cycle step = ++steps <= kCautiousSteps ? std::min(*growth, most_step) : worst_growth;
    period += step;
    slowed += step;
  }
}

}  // namespace hydrate
