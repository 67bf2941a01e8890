// What the NNPE's lanes are given in any one step of a convolution.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "model/base/numbers.hpp"
#include "model/compiler/kernel_rows.hpp"
#include "model/kernels/geometry.hpp"

namespace hydrate {

constexpr int kOctet = 8;

// Eight adjacent lanes of one unit. Those that take no part get zeros.
struct Octet {
  std::array<std::uint8_t, kOctet> activations{};
  std::array<std::int8_t, kOctet> weights{};
  int used = 0;
  std::array<std::uint8_t, kOctet> read{};  // some eight of the vector that the buffers give
  int turn = 0;                             // where that vector starts in their ring
};

// Leaves zeros where there are no values.
template <typename Value>
void copy_octet(std::array<Value, kOctet>& target, std::span<const Value> values, std::int64_t first) {
  if (first >= 0 && first + kOctet <= std::ssize(values)) {
    std::memcpy(target.data(), &values[first], kOctet);
    return;
  }
  for (int lane = 0; lane < kOctet; ++lane) {
    if (first + lane >= 0 && first + lane < std::ssize(values)) target[lane] = values[first + lane];
  }
}

class ConvolutionSteps {
 public:
  ConvolutionSteps(const Design& design, const Geometry& geometry, std::span<const std::int8_t> weights,
                   ByteView input);

  std::int64_t steps() const;
  // Of a unit and eight of its lanes. Lanes beyond a short kernel row stay zero throughout, and are left out.
  int choices() const { return units_ * used_octets_; }
  Octet octet(std::int64_t step, int choice) const;

 private:
  // Where a step's first lane lies.
  struct Spot {
    int group, kernel_row;
    int place;  // in the kernel row
    int lanes;  // that take part
    int row, column;
    bool row_inside;
    std::int64_t address;
  };

  Spot spot(std::int64_t step) const;
  std::int64_t address_seen(std::int64_t step, Spot spot, int lane) const;

  Geometry geometry_;
  std::span<const std::int8_t> weights_;
  ByteView input_;
  KernelRows rows_;
  int units_, lanes_, ring_, span_, held_, used_octets_ = 0;
};

}  // namespace hydrate
