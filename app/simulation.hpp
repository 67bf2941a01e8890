// The library's front door: a request in, a result out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/base/progress.hpp"
#include "model/compiler/program.hpp"
#include "model/control/measurement.hpp"
#include "model/design/design.hpp"
#include "model/media/picture.hpp"
#include "model/network/network.hpp"
#include "model/network/samples.hpp"
#include "model/timing/observer.hpp"
#include "testbench/cosim/rtl_options.hpp"
#include "testbench/cosim/verdict.hpp"

namespace hydrate {

enum class Simulator {
  kTiming,  // the blocks' state machines without SystemC or values; may be called many times
  kTlm,     // these two elaborate SystemC, which a process can do once
  kCosim,   // TLM and RTL side by side, compared with each other and with the graph-level reference
};

struct RunRequest {
  Simulator simulator = Simulator::kTlm;
  // Blocks, "bus" or "all", whose RTL stands in for their model. For kCosim, none means all.
  std::set<std::string> rtl_blocks;
  bool with_values = true;                     // kTiming never has them; RTL always does
  std::optional<std::filesystem::path> video;  // or a table of numbers; otherwise generated input
  std::optional<std::int64_t> frames;  // otherwise the whole video, or the default number of generated ones
  // The first frames train a new exemplar in situ, and the rest are classified with it in place.
  int training_frames = 0;
  // In place of the file or the generated input: each call gives the whole input again, for a video pipeline
  // or for another network.
  std::function<std::unique_ptr<FrameSource>()> pictures;
  std::function<std::unique_ptr<SampleSource>()> samples;
  bool plain_memory = false;  // storage that answers b_transport and nothing else
  Faults faults;
  RtlOptions rtl;

  // For kCosim.
  Check check = Check::kCycles;
  std::optional<std::string> only_layer;  // replays this layer alone, and measures nothing but its cycles
  std::int64_t only_frame = 0;

  // Called once the program is compiled. Gives further observers of the run, or of kCosim's RTL side.
  std::function<std::vector<Observer*>(const Program&)> watch;
  OutputListener on_outputs;  // of kCosim's model side
};

constexpr int kDefaultFrames = 12;
constexpr int kDefaultSamples =
    1;  // for a network that is no video pipeline, since its frames do not overlap

struct RunResult {
  Measurement measurement;
  std::optional<Verdict> verdict;  // of kCosim
  double host_seconds = 0;         // the simulation, with decoding; not opening the network or compiling RTL
  std::vector<std::string> notes;  // on the input
};

RunResult simulate(const Design& design, const Network& network, const RunRequest& request,
                   const Progress& progress = no_progress);

}  // namespace hydrate
