#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hydrate {

using Cycle = std::int64_t;  // of the accelerator's clock
using Address = std::int64_t;
using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;
using ByteSpan = std::span<std::uint8_t>;

constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t step) { return (value + step - 1) / step; }
constexpr std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return ceil_div(value, step) * step;
}

}  // namespace hydrate
