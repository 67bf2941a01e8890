#pragma once

#include <filesystem>

#include "model/base/error.hpp"

namespace hydrate {

// Gives work()'s result, and puts the file's name before any refusal.
template <typename Work>
auto naming_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse("{}: {}", path.string(), error.what());
  }
}

}  // namespace hydrate
