#include "model/onnx/layout.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "model/base/error.hpp"
#include "model/network/limits.hpp"
#include "model/network/network.hpp"

namespace hydrate::onnx_import {
namespace {

constexpr int kPadding = Sources::kPadding;

int sum_of(int a, int b) { return a == kPadding || b == kPadding ? kPadding : a + b; }

Indices product_of(const Indices& outer, const Indices& inner) {
  Indices product;
  product.reserve(outer.size() * inner.size());
  for (const int a : outer) {
    for (const int b : inner) product.push_back(sum_of(a, b));
  }
  return product;
}

// Padding counts as the largest.
Indices::const_iterator least_of(const Indices& offsets) {
  return std::ranges::min_element(offsets, {}, [](int offset) { return static_cast<unsigned>(offset); });
}

// Takes an outer factor of that size out of `offsets`.
std::optional<Indices> split_off(Indices& offsets, std::int64_t size) {
  const std::int64_t length = std::ssize(offsets) / size, least = least_of(offsets) - offsets.cbegin();
  Indices outer(size), inner(length);
  for (std::int64_t i = 0; i < size; ++i) outer[i] = offsets[i * length + least % length];
  for (std::int64_t j = 0; j < length; ++j) {
    const int offset = offsets[least - least % length + j];
    inner[j] = offset == kPadding ? kPadding : offset - offsets[least];
  }
  if (product_of(outer, inner) != offsets) return std::nullopt;
  offsets = std::move(inner);
  return outer;
}

std::int64_t largest_divisor(std::int64_t number, std::int64_t most) {
  std::int64_t divisor = std::min(number, most);
  while (number % divisor != 0) --divisor;
  return divisor;
}

}  // namespace

Factors stored_factors(const Dims& dims, const Axes& order) {
  count_of(dims);
  Factors factors(dims.size());
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    factors[*axis] = progression(dims[*axis], 0, stride);
    stride *= dims[*axis];
  }
  return factors;
}

Factors plain_factors(const Dims& dims) { return stored_factors(dims, progression(std::ssize(dims))); }

std::optional<Factors> regrouped(const Factors& factors, const Dims& sizes) {
  if (sizes.empty() || sizes_of(factors) == sizes) return factors;
  Factors result;
  Indices rest{0};
  auto next = factors.begin();
  for (const std::int64_t size : sizes) {
    for (; std::ssize(rest) % size != 0; ++next) {
      if (std::ssize(rest) * std::ssize(*next) > kLongestList)
        refuse("it reorders an axis of over {} elements", kLongestList);
      rest = product_of(rest, *next);
    }
    auto outer = split_off(rest, size);
    if (!outer) return std::nullopt;
    result.push_back(std::move(*outer));
  }
  for (; next != factors.end(); ++next) result.front() = product_of(result.front(), *next);
  return result;
}

Dims sizes_of(const Factors& factors) {
  Dims sizes;
  for (const Indices& factor : factors) sizes.push_back(std::ssize(factor));
  return sizes;
}

bool is_plain(const Factors& factors) { return factors == plain_factors(sizes_of(factors)); }

bool has_padding(const Factors& factors) {
  return std::ranges::any_of(factors,
                             [](const Indices& factor) { return std::ranges::count(factor, kPadding) > 0; });
}

Axes order_in_memory(const Factors& factors) {
  std::vector<int> spreads;
  for (const Indices& factor : factors) {
    const int spread = std::ranges::max(factor) - *least_of(factor);
    spreads.push_back(spread == 0 ? std::numeric_limits<int>::max() : spread);
  }
  Axes order = progression(std::ssize(factors));
  std::ranges::sort(order, {}, [&](int axis) { return std::pair(-spreads[axis], axis); });
  return order;
}

Indices places_of(const Factors& factors) {
  Indices places{0};
  for (const Indices& factor : factors) places = product_of(places, factor);
  return places;
}

Shape shape_of(const Dims& dims) {
  const Dims sizes = permuted(dims, long_axes(dims));
  const std::int64_t count = count_of(dims);
  const std::int64_t channels = largest_divisor(sizes.empty() ? 1 : sizes.back(), limits::kChannels);
  const std::int64_t pixels = count / channels;
  std::int64_t width = sizes.size() > 2 ? sizes.end()[-2] : 1;
  if (std::max(width, pixels / width) > limits::kSide) width = largest_divisor(pixels, limits::kSide);
  return {static_cast<int>(pixels / width), static_cast<int>(width), static_cast<int>(channels)};
}

}  // namespace hydrate::onnx_import
