#pragma once

#include <filesystem>

namespace hydrate {

// While one lives, a file that has been read cannot be replaced. A command cannot list its inputs beforehand,
// since one names others: a table its images, a model its weights.
class InputGuard {
 public:
  InputGuard();
  ~InputGuard();
  InputGuard(const InputGuard&) = delete;
  InputGuard& operator=(const InputGuard&) = delete;

  static void note_input(const std::filesystem::path& file);
  // For a command whose job is to renew that file.
  static void allow_replacing(const std::filesystem::path& file);
  static void check_output(const std::filesystem::path& file);
};

}  // namespace hydrate
