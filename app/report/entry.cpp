#include "app/report/entry.hpp"

#include <fmt/format.h>

#include "app/explore/figures.hpp"
#include "app/simulation.hpp"
#include "model/base/error.hpp"
#include "model/compiler/folding.hpp"

namespace hydrate {

std::string Entry::label() const {
  std::vector<std::string> marks;
  if (has_own_batch && batch() > 1) marks.push_back(fmt::format("{} frames at once", batch()));
  if (assumed) marks.push_back("assumed");
  if (has_estimates(summary.design)) marks.push_back("estimate");
  if (!fits()) marks.push_back("does not fit");
  if (drops_frames()) marks.push_back("drops frames");
  return marks.empty() ? name() : fmt::format("{} ({})", name(), fmt::join(marks, ", "));
}

Entry measure_entry(const Design& stated, const Network& network, std::optional<std::int64_t> frames) {
  const Technology technology = open_technology(stated.technology);
  const Design design = folded(with_clock(stated, technology), network);
  Entry entry{stated};
  if (frames && *frames < entry.batch())
    refuse("--frames {} is less than its stream.batch of {}", *frames, entry.batch());
  std::optional<FrameTracer> tracer;
  RunRequest request{.simulator = Simulator::kTiming, .with_values = false, .frames = frames};
  request.watch = [&](const Program& program) {
    entry.footprint_bytes = program.memory_bytes;
    return std::vector<Observer*>{&tracer.emplace(design, program)};
  };
  const Measurement measurement = simulate(design, network, request).measurement;
  entry.summary = summarise(design, technology, measurement);
  if (const auto lag = rate_shortage(entry.summary, measurement.dropped_frames)) entry.lag = lag->reason;
  for (const TaskActivity& task : measurement.tasks) entry.layer_engines.push_back(task.engine);
  if (tracer) entry.trace = tracer->finish(measurement);
  return entry;
}

}  // namespace hydrate
