#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/base/draft_file.hpp"
#include "testbench/cosim/places.hpp"
#include "testbench/traces/power_trace.hpp"

namespace hydrate {

// Writes a run in Chrome's trace event format, which Perfetto opens.
class Timeline : Observer {
 public:
  Timeline(const std::filesystem::path& path, const Design& design, const Technology& technology);

  // Gives the observer that the run must have.
  Observer& begin(const Program& program);
  void finish(Cycle end);

 private:
  // Each engine has all of these. The camera and the resets are drawn as one engine more.
  enum class Lane { kWork, kReads, kWrites, kInterrupts };
  struct Track {
    int engine = 0;
    Lane lane{};
    int id() const { return 4 * engine + static_cast<int>(lane) + 1; }
  };

  void on_stage(const Place& place) override { places_.stage(place); }
  void on_retirement(const Retirement& retirement) override;
  void on_burst(const BurstRecord& burst) override;
  void on_interrupt(int engine, Cycle raised) override;
  void on_frame(ByteView rgb, Cycle first_pixel) override;
  void on_reset(Cycle cycle) override;

  void draw_phases(Track track, Cycle begin, Cycle end, const Activity& spent, bool captured);
  void draw_bursts_before(Cycle cycle);

  void name_track(Track track, const std::string& name);
  // `name` is JSON, and `arguments` the members of a JSON object.
  void slice(Track track, std::string_view category, std::string_view name, Cycle begin, Cycle end,
             std::string_view arguments = {});
  void instant(Track track, std::string_view name, Cycle cycle);
  void count_power(Cycle from, const PowerTrace::Level& level);
  std::int64_t nanoseconds(Cycle cycle) const;

  DraftFile file_;
  const Design& design_;
  std::vector<TaskInfo> tasks_;
  PlaceQueue places_;
  PowerTrace power_;
  std::vector<Activity> counted_;         // per engine, at its last retirement
  std::vector<Cycle> retired_;            // per engine
  std::vector<BurstRecord> open_bursts_;  // which a reset may yet cut short
  std::int64_t frames_ = 0;
};

}  // namespace hydrate
