#include "testbench/random/random_case.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/base/files.hpp"
#include "model/compiler/folding.hpp"
#include "model/control/stream_flow.hpp"
#include "model/control/timing_system.hpp"
#include "model/network/network_file.hpp"
#include "testbench/random/dice.hpp"
#include "testbench/random/random_design.hpp"
#include "testbench/random/random_stream.hpp"
#include "testbench/random/random_values.hpp"

namespace hydrate {
namespace {

// What happens until the first frame is classified, in a run without faults.
struct Rehearsal : Observer {
  Rehearsal(const RandomCase& drawn, const Program& program, Cycle period) {
    Camera camera(drawn.design, nullptr, drawn.training_frames + 2, period);
    Observers observers;
    observers.add(*this);
    cycles = run_timing({drawn.design, program, false, drawn.training_frames}, camera, observers).cycles;
  }

  // Or until a stream has done one frame.
  explicit Rehearsal(const RandomCase& drawn) {
    const Design design = folded(drawn.design, drawn.network);
    const Program program = compile(drawn.network, design, false);
    const Workload workload{design, program, false};
    Camera camera(design);
    Observers observers;
    observers.add(*this);
    run_timing(workload, *make_sample_flow(workload, drawn.network, {.most = 1}, observers), camera,
               observers);
  }
  void on_burst(const BurstRecord& burst) override {
    bursts[{burst.engine, burst.write}].push_back(burst_count++);
  }
  void on_stage(const Place& place) override { descriptors[place.engine].push_back(descriptor_count++); }
  void on_interrupt(int /*engine*/, Cycle raised) override { last_interrupt = raised; }

  Cycle cycles = 0;
  Cycle last_interrupt = 0;
  int burst_count = 0;
  int descriptor_count = 0;
  std::map<std::pair<int, bool>, std::vector<int>> bursts;  // by engine and direction
  std::map<int, std::vector<int>> descriptors;              // by engine
};

// Each group is equally likely, or the NNPE's reads would take nearly every fault.
template <typename Groups>
int pick_from_any(const Groups& groups, Dice& dice) {
  return dice.pick(std::next(groups.begin(), dice.below(static_cast<int>(groups.size())))->second);
}

Faults draw_fault(const Rehearsal& rehearsal, Dice& dice) {
  switch (dice.below(4)) {
    case 0:
      return {.fail_burst = pick_from_any(rehearsal.bursts, dice)};
    case 1:
      return {.damage_descriptor = pick_from_any(rehearsal.descriptors, dice)};
    case 2:
      return {.illegal_descriptor = pick_from_any(rehearsal.descriptors, dice)};
    default:
      return {.reset_at = dice.between(1, static_cast<int>(rehearsal.last_interrupt))};
  }
}

// From frames without a gap between them, to half of the rate that the design sustains.
Cycle draw_period(const Design& design, Cycle sustained, Dice& dice) {
  const int least = design.camera.width * design.camera.height;
  const auto usual = static_cast<int>(sustained);
  const int period =
      dice.one_in(4) ? dice.between(usual, 2 * usual) : dice.size(least, std::max(least, usual));
  return std::max<Cycle>(period, std::llround(design.clock_mhz));  // camera.fps is at most a million
}

// One PPM picture after another, which FFmpeg reads as a video.
std::string clip_file(const std::vector<Picture>& clip) {
  std::string file;
  for (const Picture& picture : clip) {
    file += fmt::format("P6\n{} {}\n255\n", picture.width, picture.height);
    file.append(picture.rgb.begin(), picture.rgb.end());
  }
  return file;
}

}  // namespace

RandomCase random_case(std::uint32_t seed) {
  constexpr int kSamples = 6;
  Dice dice(seed, Topic::kRun);
  if (is_stream_seed(seed)) {
    RandomCase drawn{random_stream(random_design(seed), seed), seed};
    draw_stream_values(drawn, dice.size(1, 3 * drawn.design.stream.batch));
    drawn.plain_memory = dice.one_in(6);
    return drawn;
  }
  RandomCase drawn{random_outline(seed), seed};
  draw_values(seed, drawn.network, random_clip(seed, drawn.design.camera, kSamples),
              drawn.design.nnpe.sparse);
  // The longer clips go round every ring and every set of slots.
  const int classified = dice.one_in(6) ? dice.between(5, 9) : dice.between(1, 4);
  drawn.clip = random_clip(seed, drawn.design.camera, drawn.training_frames + classified);
  drawn.plain_memory = dice.one_in(6);
  return drawn;
}

void add_disturbances(RandomCase& drawn) {
  Dice dice(drawn.seed, Topic::kDisturbances);
  const bool with_fault = dice.one_in(4);
  const bool with_rate = dice.one_in(4);
  if (!with_fault && !with_rate) return;

  Design& design = drawn.design;
  if (design.stream.enabled) {
    if (with_fault) drawn.faults = draw_fault(Rehearsal(drawn), dice);
    if (with_rate) design.camera.fps = std::min(1e6, design.clock_mhz * 1e6 / dice.size(1, 20'000));
    return;
  }
  const Program program = compile(drawn.network, design, false);
  const Cycle sustained = find_pace(design, program, drawn.training_frames > 0).shortest_period;
  const Cycle period = with_rate ? draw_period(design, sustained, dice) : sustained;
  // A frame that just misses its descriptor delays the pipeline by a period.
  const Cycle per_frame = period < sustained ? sustained + period : period;
  Cycle duration = (drawn.training_frames + 3) * per_frame;
  if (with_fault) {
    const Rehearsal rehearsal(drawn, program, per_frame);
    drawn.faults = draw_fault(rehearsal, dice);
    duration += rehearsal.cycles;  // the tables are loaded a second time, and training may start over
    duration += per_frame;
  }
  if (with_rate) design.camera.fps = design.clock_mhz * 1e6 / static_cast<double>(period);
  drawn.clip = random_clip(drawn.seed, design.camera, ceil_div(duration, period));
}

std::vector<std::string> write_case(const RandomCase& drawn, const std::filesystem::path& folder) {
  write_file(folder / "design.toml", design_toml(drawn.design));
  const std::string input = drawn.table.empty() ? "clip.ppm" : "series.csv";
  write_file(folder / input, drawn.table.empty() ? clip_file(drawn.clip) : drawn.table);
  save_network(drawn.network, folder / "network.hyd");

  std::vector<std::string> arguments{input, "--design", "design.toml", "--network", "network.hyd"};
  const auto add = [&](const char* option, std::optional<std::int64_t> number) {
    if (number) arguments.insert(arguments.end(), {option, std::to_string(*number)});
  };
  if (drawn.training_frames > 0) add("--train-frames", drawn.training_frames);
  if (drawn.plain_memory) arguments.emplace_back("--plain-memory");
  add("--bus-error", drawn.faults.fail_burst);
  add("--damage-descriptor", drawn.faults.damage_descriptor);
  add("--illegal-descriptor", drawn.faults.illegal_descriptor);
  add("--reset-at", drawn.faults.reset_at);
  return arguments;
}

}  // namespace hydrate
