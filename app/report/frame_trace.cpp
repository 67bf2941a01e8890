#include "app/report/frame_trace.hpp"

#include <algorithm>
#include <utility>

namespace hydrate {
namespace {

constexpr std::int64_t kLatestShown = 6;
constexpr std::int64_t kKeptFrames = 4 * kLatestShown;  // more than can be in the pipeline with that one

}  // namespace

FrameTracer::FrameTracer(const Design& design, const Program& program)
    : pixels_(Cycle{design.camera.width} * design.camera.height),
      tasks_(program.tasks),
      places_(design.engines()),
      counted_(design.engines()) {}

// Each of a descriptor's cycles is counted as busy or stalled, so the counters say when it began.
void FrameTracer::on_retirement(const Retirement& retirement) {
  const Activity& now = retirement.counters;
  const Activity before = std::exchange(counted_[retirement.engine], now);
  const Place place = places_.retire(retirement.engine);
  const TaskInfo& task = tasks_.at(retirement.tag);
  if (task.loads_tables || place.frame >= kKeptFrames) return;
  const Cycle stalled = now.stall_cycles() - before.stall_cycles();
  const Cycle begin = retirement.cycle - stalled - (now.busy_cycles - before.busy_cycles);
  slices_.push_back(
      {task.name, retirement.engine, place.frame, place.step, begin, retirement.cycle, stalled});
}

void FrameTracer::on_frame(ByteView /*rgb*/, Cycle first_pixel) {
  if (captured_ < kKeptFrames)
    camera_.push_back({"", FrameTrace::kCamera, -1, 0, first_pixel, first_pixel + pixels_});
}

void FrameTracer::on_capture(std::int64_t frame, std::int64_t camera_frame) {
  if (++captured_ <= kKeptFrames && !camera_.empty()) camera_.at(camera_frame).frame = frame;
}

FrameTrace FrameTracer::finish(const Measurement& measurement) const {
  FrameTrace trace{.frame = measurement.period_frames > 1
                                ? 0
                                : std::min(kLatestShown, std::ssize(measurement.results) / 2)};
  const FrameResult& result = measurement.results.at(trace.frame);
  trace.result = result.interrupted;
  trace.last_pixel = trace.result - result.latency;
  trace.first_pixel = trace.last_pixel - (measurement.one_at_a_time ? 0 : pixels_ - 1);
  for (const auto* slices : {&camera_, &slices_}) {
    std::ranges::copy_if(*slices, std::back_inserter(trace.slices), [&](const TraceSlice& slice) {
      return slice.end > trace.first_pixel && slice.begin < trace.result;
    });
  }
  return trace;
}

}  // namespace hydrate
