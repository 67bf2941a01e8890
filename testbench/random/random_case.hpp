// One co-simulation, all of which follows from its seed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "model/media/picture.hpp"
#include "testbench/cosim/verdict.hpp"
#include "testbench/random/random_graph.hpp"

namespace hydrate {

struct RandomCase : Outline {
  std::uint32_t seed = 0;
  std::vector<Picture> clip;
  std::string table;  // in its place, for a forecaster
  bool plain_memory = false;
  Faults faults;
};

// A few frames, at the design's own pace.
RandomCase random_case(std::uint32_t seed);

// May add a fault or change the camera's rate, and then lengthens the clip to leave a frame to classify.
// What either does depends on the cycle, so only a check of cycles can compare it.
void add_disturbances(RandomCase& drawn);

// Writes the case's files, and gives the arguments of `hydrate cosim` that run it in that folder.
std::vector<std::string> write_case(const RandomCase& drawn, const std::filesystem::path& folder);

}  // namespace hydrate
