#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace hydrate {

// Told how far long work has come. `total` is 0 where it is not known.
using Progress = std::function<void(std::string_view task, std::int64_t done, std::int64_t total)>;

inline void no_progress(std::string_view /*task*/, std::int64_t /*done*/, std::int64_t /*total*/) {}

}  // namespace hydrate
