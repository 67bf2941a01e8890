// Computes a network from its graph alone. It never sees a design or a descriptor, so it checks the
// compiler and the drivers, which both sides of a co-simulation share.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/kernels/stream.hpp"
#include "model/media/picture.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct WindowValues {
  std::vector<std::vector<Bytes>> hidden;  // [LSTM layer][step]
  std::vector<Bytes> encoded;              // [step]
  std::vector<std::uint32_t> distances;    // [class], summed over the steps
  Ranking ranking;
};

// The network must outlive it. Kernels are prepared on first use, and kept.
class Reference {
 public:
  explicit Reference(const Network& network);
  ~Reference();

  // Every tensor, by TensorId, for the picture's centre; the last holds the features.
  std::vector<Bytes> tensors(const Picture& picture);
  std::vector<Bytes> tensors(Bytes frame);

  // Runs the LSTM, if there is one, from a zero state over the frames' features, oldest first, and classifies
  // them against the exemplars that the network has now.
  WindowValues window(std::span<const Bytes> features);

 private:
  struct Kernels;
  const Network& network_;
  std::unique_ptr<Kernels> kernels_;
};

// The features alone, keeping no kernel and no tensor longer than needed.
Bytes features_of(const Network& network, const Picture& picture);

// The centre of a picture, in the size of the network's frame.
Region centre_region(const Network& network, int picture_width, int picture_height);

}  // namespace hydrate
