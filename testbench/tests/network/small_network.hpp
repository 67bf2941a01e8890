#pragma once

#include <string>

#include "model/base/error.hpp"
#include "model/network/catalogue.hpp"

namespace hydrate::test {

inline Network small_network() { return open_network({.name_or_file = "small", .hd_dimensions = 1024}); }

// The message with which the work is refused.
template <typename Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline std::string replaced(std::string text, const std::string& before, const std::string& after) {
  return text.replace(text.find(before), before.size(), after);
}

}  // namespace hydrate::test
