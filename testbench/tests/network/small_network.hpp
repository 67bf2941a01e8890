#pragma once

#include <string>

#include "model/base/error.hpp"
#include "model/catalogue/catalogue.hpp"

namespace hydrate::test {

inline Network small_network() { return open_network({.name_or_file = "small", .hd_dimensions = 1024}); }

// A description with every kind of layer.
constexpr const char* kEveryKind = R"(version = 1
frame = { height = 24, width = 20 }
hd = { classes = 5 }
layers = [
  { name = "stem", kind = "conv", channels = 16, kernel = 3, stride = 2 },
  { kind = "depthwise", kernel = 3, dilation = 2, activation = "table" },
  { kind = "global_pool" },
  { kind = "dense", channels = 8 },
  { name = "gate", kind = "dense", channels = 16, activation = "table" },
  { kind = "multiply", input = "depthwise1", with = "gate" },
  { kind = "add", with = "stem", activation = "relu" },
  { kind = "max_pool", kernel = 2 },
  { kind = "upsample", factor = 2 },
  { kind = "concat", with = "stem" },
  { kind = "conv", channels = 24, kernel = [1, 3], groups = 2, activation = "none" },
  { name = "side", kind = "conv", channels = 24, kernel = 1, input = "stem", add = "conv1" },
  { kind = "average_pool", kernel = 3, padding = 1, input = "conv1" },
  { kind = "lstm", hidden = 20 },
  { kind = "lstm", hidden = 40, reversed = true, last_step = true },
]
)";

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
