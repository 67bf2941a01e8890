#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace hydrate {

// A wrong size is the calling code's fault, never the user's.
inline void expect_size(const char* what, std::size_t size, std::int64_t expected) {
  if (static_cast<std::int64_t>(size) != expected) {
    throw std::invalid_argument(fmt::format("{}: {} elements where {} are due", what, size, expected));
  }
}

}  // namespace hydrate
