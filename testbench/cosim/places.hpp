#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/compiler/program.hpp"

namespace hydrate {

// Which frame, and which step of its window, a descriptor worked on.
struct Place {
  int engine = 0;
  int tag = 0;
  std::int64_t frame = 0;
  int step = 0;
};

// Works out places by counting one side's retirements, and puts them into words.
class Places {
 public:
  Places(const Network& network, const Design& design, const Program& program, int training_frames)
      : network_(network),
        design_(design),
        program_(program),
        training_frames_(training_frames),
        retired_(program.tasks.size()) {}

  Place next(int engine, int tag);

  // "frame 3, nnpe, layer3.0.conv2"
  std::string name(const Place& place) const;
  // "pixel (4,7), channel 130", for a byte of what the descriptor computed or stored.
  std::string element(const Place& place, bool stored, std::int64_t offset) const;

 private:
  bool has_steps(int engine) const {
    return engine >= Design::lstm_engine(0) && engine <= design_.hd_engine();
  }

  const Network& network_;
  const Design& design_;
  const Program& program_;
  int training_frames_;
  std::vector<std::int64_t> retired_;  // per tag
};

// 1,204,551
std::string grouped(std::int64_t number);

}  // namespace hydrate
