#include "testbench/traces/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace hydrate {
namespace {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Perfetto multiplies by 1000 and truncates. A tenth of a nanosecond more keeps that from losing a whole one.
std::string microseconds(std::int64_t nanoseconds) {
  return fmt::format("{}.{:03}1", nanoseconds / 1000, nanoseconds % 1000);
}

Activity difference(Activity after, const Activity& before) {
  for (const Counter& counter : kCounters) after.*counter.member -= before.*counter.member;
  return after;
}

}  // namespace

Timeline::Timeline(const std::filesystem::path& path, const Design& design, const Technology& technology)
    : file_(path),
      design_(design),
      places_(design.engines()),
      power_(design, technology, [this](Cycle from, const auto& level) { count_power(from, level); }),
      counted_(design.engines()),
      retired_(design.engines()) {}

Observer& Timeline::begin(const Program& program) {
  tasks_ = program.tasks;
  file_.write(fmt::format(R"({{"displayTimeUnit":"ns","traceEvents":[)"
                          "\n"
                          R"({{"ph":"M","pid":1,"name":"process_name","args":{{"name":{}}}}})",
                          json_text(design_.name)));
  for (int engine = 0; engine < design_.engines(); ++engine) {
    const std::string name = design_.engine_name(engine);
    name_track({engine, Lane::kWork}, name);
    name_track({engine, Lane::kReads}, name + " reads");
    name_track({engine, Lane::kWrites}, name + " writes");
    name_track({engine, Lane::kInterrupts}, name + " interrupts");
  }
  name_track({design_.engines(), Lane::kWork}, "camera");
  name_track({design_.engines(), Lane::kInterrupts}, "resets");
  return *this;
}

void Timeline::finish(Cycle end) {
  draw_bursts_before(end);
  power_.finish(end);
  file_.write("\n]}\n");
  file_.publish();
}

// Every cycle of a descriptor is counted under one cause, and its phases follow each other without a gap.
// The counters therefore say when each began.
void Timeline::on_retirement(const Retirement& retirement) {
  const int engine = retirement.engine;
  const Activity spent =
      difference(retirement.counters, std::exchange(counted_[engine], retirement.counters));
  // The pre-processor idles between its first cycle of execution and its frame, and is drawn from the frame.
  const bool captured = engine == Design::kPreEngine && spent.busy_cycles > 0;
  const Cycle before_frame = captured ? spent.descriptor_stalls + spent.load_stalls : 0;
  const Cycle end = retirement.cycle;
  const Cycle begin = std::clamp(end - spent.busy_cycles - spent.stall_cycles() + before_frame,
                                 std::exchange(retired_[engine], end), end);

  const Place place = places_.retire(engine);
  const TaskInfo task = place.tag == PlaceQueue::kNoTag ? TaskInfo{"unknown descriptor"} : tasks_[place.tag];
  std::string arguments = fmt::format(R"("cycle":{},"faults":{})", begin, retirement.faults);
  if (!task.loads_tables) arguments += fmt::format(R"(,"frame":{})", place.frame);
  if (!task.loads_tables && engine >= Design::lstm_engine(0) && engine <= design_.hd_engine()) {
    arguments += fmt::format(R"(,"step":{})", place.step);
  }
  for (const Counter& counter : kCounters) {
    if (spent.*counter.member != 0)
      arguments += fmt::format(R"(,"{}":{})", counter.name, spent.*counter.member);
  }
  slice({engine}, "task", json_text(task.name), begin, end, arguments);
  draw_phases({engine}, begin, end, spent, captured);
  // As in the run's own figure.
  if (!task.loads_tables && retirement.faults == 0) power_.add(engine, begin, end, spent);
}

void Timeline::draw_phases(Track track, Cycle begin, Cycle end, const Activity& spent, bool captured) {
  const auto phase = [&](std::string_view name, Cycle cycles, std::string_view arguments = {}) {
    const Cycle from = std::exchange(begin, std::clamp(begin + cycles, begin, end));
    if (begin > from) slice(track, "phase", name, from, begin, arguments);
  };
  if (!captured) {
    phase(R"("fetch")", spent.descriptor_stalls - 1);
    phase(R"("load")", spent.load_stalls);
  }
  const Cycle pipeline_stalls = spent.pipeline_stalls - (captured ? 1 : 0);
  phase(R"("execute")", spent.busy_cycles + spent.parameter_stalls + pipeline_stalls,
        fmt::format(R"("busy_cycles":{},"parameter_stalls":{},"pipeline_stalls":{})", spent.busy_cycles,
                    spent.parameter_stalls, pipeline_stalls));
  phase(R"("store")", spent.store_stalls);
  phase(R"("retire")", 1);
}

void Timeline::on_burst(const BurstRecord& burst) {
  draw_bursts_before(burst.accepted - 1);
  open_bursts_.push_back(burst);
}

// Reads wait together, but their data comes in turn, so a read is drawn from its first beat.
void Timeline::draw_bursts_before(Cycle cycle) {
  const auto complete = [&](const BurstRecord& burst) { return burst.completed < cycle; };
  for (const BurstRecord& burst : open_bursts_) {
    if (!complete(burst)) continue;
    const Cycle begin = burst.write ? burst.accepted : burst.completed + 1 - burst.beats;
    const char* name = burst.failed ? R"("bus error")" : burst.write ? R"("write")" : R"("read")";
    slice({burst.engine, burst.write ? Lane::kWrites : Lane::kReads}, "burst", name, begin,
          burst.completed + 1,
          fmt::format(R"("address":"{:#x}","beats":{},"accepted":{},"completed":{})", burst.address,
                      burst.beats, burst.accepted, burst.completed));
  }
  std::erase_if(open_bursts_, complete);
}

void Timeline::on_interrupt(int engine, Cycle raised) {
  instant({engine, Lane::kInterrupts}, "interrupt", raised);
}

void Timeline::on_frame(ByteView /*rgb*/, Cycle first_pixel) {
  slice({design_.engines()}, "frame", fmt::format(R"("frame {}")", frames_++), first_pixel,
        first_pixel + Cycle{design_.camera.width} * design_.camera.height);
}

void Timeline::on_reset(Cycle cycle) {
  draw_bursts_before(cycle);
  open_bursts_.clear();
  places_.clear();
  counted_.assign(counted_.size(), {});
  instant({design_.engines(), Lane::kInterrupts}, "reset", cycle);
}

void Timeline::name_track(Track track, const std::string& name) {
  file_.write(
      fmt::format(",\n"
                  R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})",
                  track.id(), name));
}

// Both ends are rounded, not the length, so that slices which touch never overlap.
void Timeline::slice(Track track, std::string_view category, std::string_view name, Cycle begin, Cycle end,
                     std::string_view arguments) {
  file_.write(
      fmt::format(",\n"
                  R"({{"ph":"X","pid":1,"tid":{},"cat":"{}","name":{},"ts":{},"dur":{},"args":{{{}}}}})",
                  track.id(), category, name, microseconds(nanoseconds(begin)),
                  microseconds(nanoseconds(end) - nanoseconds(begin)), arguments));
}

void Timeline::instant(Track track, std::string_view name, Cycle cycle) {
  file_.write(fmt::format(
      ",\n"
      R"({{"ph":"i","s":"t","pid":1,"tid":{0},"cat":"{1}","name":"{1}","ts":{2},"args":{{"cycle":{3}}}}})",
      track.id(), name, microseconds(nanoseconds(cycle)), cycle));
}

void Timeline::count_power(Cycle from, const PowerTrace::Level& level) {
  file_.write(fmt::format(
      ",\n"
      R"({{"ph":"C","pid":1,"name":"power","ts":{},"args":{{"accelerator_w":{:.9g},"dram_w":{:.9g}}}}})",
      microseconds(nanoseconds(from)), level.accelerator_w, level.dram_w));
}

std::int64_t Timeline::nanoseconds(Cycle cycle) const {
  return std::llround(design_.milliseconds(cycle) * 1e6);
}

}  // namespace hydrate
