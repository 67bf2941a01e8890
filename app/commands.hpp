// The commands, apart from the parsing of their options.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/simulation.hpp"
#include "model/catalogue/catalogue.hpp"

namespace hydrate {

enum ExitStatus { kSuccess = 0, kMismatch = 1, kBadInput = 2, kToolFailed = 3, kOwnFault = 4 };

struct Outcome {
  std::string output;
  ExitStatus status = kSuccess;
};

struct SharedOptions {
  std::optional<std::string> technology;
  std::string network = kDefaultNetwork;
  bool names_network = false;      // otherwise a stream runs its own
  std::vector<std::string> sizes;  // NAME=N, of the network
  bool cnn_alone = false;
  std::vector<std::string> settings;  // KEY=VALUE
  std::optional<std::int64_t> frames;
  bool json = false;

  // With the settings and the technology applied. Its clock_mhz may still be 0.
  Design stated_design(const std::string& name_or_file) const;
  // The same, with its clock resolved.
  Design design(const std::string& name_or_file) const;
  // For `network`, as it is to run on that design.
  NetworkRequest network_request(const Design& target, bool with_values) const;
  // A stream folded for its network, or else the same design.
  Design shaped(const Design& target) const;
};

// Has what is seeded suit a stream's lanes and bits.
void suit_request(NetworkRequest& request, const Design& design);

struct RunOptions {
  std::string design = kDefaultDesign;
  std::optional<std::filesystem::path> video;
  bool cosim = false;
  bool timing_only = false;
  bool explain_power = false;
  std::vector<std::string> rtl_blocks;
  int training_frames = 0;
  bool plain_memory = false;
  Faults faults;
  RtlOptions rtl;
  std::optional<std::filesystem::path> timeline, record, outputs, video_out;

  Check check = Check::kCycles;
  std::optional<std::string> only_layer;
  std::int64_t only_frame = 0;
  std::optional<std::filesystem::path> folder;  // for what a failure leaves
  bool no_waves = false;
  std::vector<std::string> command_line;  // as typed, for running it again
};

// Both `run` and `cosim`.
Outcome run_command(const SharedOptions& shared, const RunOptions& options, const Progress& progress);

}  // namespace hydrate
