#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "model/compiler/program.hpp"
#include "model/timing/observer.hpp"
#include "testbench/cosim/verdict.hpp"

namespace hydrate {

// Follows one side's staged descriptors, to know what each engine is working on.
class PlaceQueue {
 public:
  explicit PlaceQueue(int engines) : staged_(engines), retired_(engines) {
    for (int engine = 0; engine < engines; ++engine) retired_[engine] = {engine, kNoTag};
  }

  static constexpr int kNoTag = -1;

  void stage(const Place& place) { staged_[place.engine].push_back(place); }
  Place current(int engine) const {
    return staged_[engine].empty() ? retired_[engine] : staged_[engine].front();
  }
  Place last_retired(int engine) const { return retired_[engine]; }
  Place retire(int engine);
  void clear() { staged_.assign(staged_.size(), {}); }

 private:
  std::vector<std::deque<Place>> staged_;
  std::vector<Place> retired_;
};

// Of what an engine computes and stores: activations before the classifier, and from there on plain bytes.
inline int element_bytes(const Design& design, int engine) {
  return engine < design.hd_engine() ? design.activation_bytes() : 1;
}

// Puts places into words.
class PlaceNames {
 public:
  PlaceNames(const Network& network, const Design& design, const Program& program, int training_frames)
      : network_(network), design_(design), program_(program), training_frames_(training_frames) {}

  // "frame 3, nnpe, layer3.0.conv2"
  std::string name(const Place& place) const;
  // "pixel (4,7), channel 130", for an element of what the descriptor computed or stored.
  std::string element(const Place& place, bool stored, std::int64_t offset) const;
  Divergence divergence(const Place& place, Cycle cycle) const;
  int element_bytes(const Place& place) const;
  const Design& design() const { return design_; }

 private:
  bool projects(const Place& place) const;

  const Network& network_;
  const Design& design_;
  const Program& program_;
  int training_frames_;
};

// 1,204,551
std::string with_commas(std::int64_t number);

}  // namespace hydrate
