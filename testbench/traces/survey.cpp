#include "testbench/traces/survey.hpp"

#include <algorithm>
#include <cmath>

#include "testbench/traces/reader.hpp"

namespace hydrate {
namespace {

constexpr Cycle kLongestSilence = 100'000'000;  // beyond the camera's period
constexpr double kLongestMicroseconds = 1e12;   // SystemC counts picoseconds in 64 bits
constexpr Cycle kAccessCycles = 3;              // setup, access and rest
constexpr Cycle kResetCycles = 2;               // down and up

class Surveyor {
 public:
  explicit Surveyor(const std::filesystem::path& path) : reader_(path), trace_{path, reader_.header()} {}

  Trace read() {
    for (;;) {
      event_ = reader_.next();
      check_cycle();
      if (event_.kind == EventKind::kEnd) break;
      if (event_.kind == EventKind::kPoke) check_inside_memory(event_.field("bytes"));
      if (event_.kind == EventKind::kFrame) check_frame();
      if (event_.kind == EventKind::kReset) occupy(reset_free_, kResetCycles, "resets");
      if (event_.is_access()) check_access();
      if (event_.kind == EventKind::kReadBurst || event_.kind == EventKind::kWriteBurst) check_burst();
    }
    trace_.end = event_.cycle;
    return trace_;
  }

 private:
  template <typename... Args>
  void require(bool holds, fmt::format_string<Args...> message, Args&&... args) const {
    if (!holds) reader_.refuse_at(event_.line, message, std::forward<Args>(args)...);
  }

  void check_cycle() {
    const Cycle cycle = event_.cycle;
    require(cycle >= latest_, "cycle {} is out of order, after cycle {}", cycle, latest_);
    require(cycle > latest_ || event_.kind != EventKind::kEnd, "the end must come after cycle {}", latest_);
    const double fps = design_.camera.fps;
    const Cycle silence = kLongestSilence + (fps > 0 ? std::llround(design_.clock_mhz * 1e6 / fps) : 0);
    const Cycle farthest =
        std::min<Cycle>(latest_ + silence, std::llround(kLongestMicroseconds * design_.clock_mhz));
    require(cycle <= farthest, "cycle {} is too far: after cycle {}, the next event must come by cycle {}",
            cycle, latest_, farthest);
    latest_ = cycle;
  }

  void check_inside_memory(std::int64_t bytes) const {
    require(event_.field("address") + bytes <= trace_.header.memory_bytes,
            "{} bytes at {:#x} lie outside the memory, which ends at {:#x}", bytes, event_.field("address"),
            trace_.header.memory_bytes);
  }

  void occupy(Cycle& free, Cycle cycles, const char* what) const {
    require(event_.cycle >= free, "{} must be at least {} cycles apart", what, cycles);
    free = event_.cycle + cycles;
  }

  void check_access() {
    require(event_.field("offset") % 4 == 0, "a register's offset is a multiple of 4");
    occupy(control_free_, kAccessCycles, "register accesses");
  }

  void check_frame() {
    const Cycle pixels = Cycle{design_.camera.width} * design_.camera.height;
    require(event_.field("bytes") == 3 * pixels, "a frame of this design's camera has {} bytes", 3 * pixels);
    occupy(camera_free_, pixels, "frames");
    if (trace_.frames == 0) trace_.first_frame = event_.cycle;
    if (trace_.frames == 1) trace_.frame_period = event_.cycle - trace_.first_frame;
    const Cycle due = trace_.first_frame + trace_.frames++ * trace_.frame_period;
    require(event_.cycle == due, "the camera keeps its period, so this frame is due in cycle {}", due);
  }

  void check_burst() const {
    const std::int64_t beats = event_.field("beats");
    require(beats > 0, "a burst has at least one beat");
    require(
        event_.field("accepted") <= event_.field("last_beat") && event_.field("last_beat") <= event_.cycle,
        "a burst is accepted, has its last beat and completes in that order");
    if (event_.field("error") == 0) check_inside_memory(beats * design_.bus_bytes());
  }

  TraceReader reader_;
  Trace trace_;
  const Design& design_ = trace_.header.design;
  TraceEvent event_;
  Cycle latest_ = 0;
  Cycle control_free_ = 0;
  Cycle camera_free_ = 0;
  Cycle reset_free_ = 0;
};

}  // namespace

Trace survey(const std::filesystem::path& path) { return Surveyor(path).read(); }

}  // namespace hydrate
