// A hypervector is a string of bytes: dimension d is bit d % 8 of byte d / 8.
#pragma once

#include <vector>

#include "model/base/numbers.hpp"

namespace hydrate {

// Binds each feature's position vector to its level vector by XOR, and bundles them by majority.
// `positions` holds a vector per feature and `levels` 256, each as long as `encoded`.
void encode_features(ByteView features, ByteView positions, ByteView levels, ByteSpan encoded);

int hamming_distance(ByteView a, ByteView b);

// The majority of the vectors added to it. Their dimensions are a multiple of 8.
class Bundle {
 public:
  explicit Bundle(int dimensions) : ones_(dimensions) {}
  void add(ByteView vector, int votes = 1);  // fewer than none take votes away
  Bytes result() const;

 private:
  std::vector<int> ones_;
  int votes_ = 0;
};

}  // namespace hydrate
