#pragma once

#include <functional>
#include <optional>
#include <span>

#include "model/import/float_values.hpp"

namespace hydrate {

// As in Tensor.
struct ByteRange {
  float step = 1;
  std::uint8_t zero_point = 0;
};

class Histogram {
 public:
  Histogram() = default;
  explicit Histogram(const FloatValues& values);
  void add(std::span<const BFloat16> values);

  // Of the values that these become, by code.
  Histogram mapped(std::span<const BFloat16> results) const;

  // The range under which rounding and clipping together give the least squared error, after the activation
  // if there is one. Nothing where a value is not finite.
  std::optional<ByteRange> least_error_range(const std::function<float(float)>& activation = {}) const;

 private:
  std::vector<std::int64_t> counts_ = std::vector<std::int64_t>(BFloat16::kCodes);
};

}  // namespace hydrate
