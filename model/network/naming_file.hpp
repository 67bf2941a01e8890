#pragma once

#include <filesystem>
#include <string_view>

#include "model/base/error.hpp"

namespace hydrate {

// Gives work()'s result, and puts the place before any refusal.
template <typename Work>
auto naming_place(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse("{}: {}", place, error.what());
  }
}

template <typename Work>
auto naming_file(const std::filesystem::path& path, const Work& work) {
  return naming_place(path.native(), work);
}

}  // namespace hydrate
