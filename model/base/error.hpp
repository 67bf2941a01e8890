#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace hydrate {

// The user's input is at fault (exit status 2). The message names the file, the place and the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A program or service that we call has failed (exit status 3).
struct ToolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace hydrate
