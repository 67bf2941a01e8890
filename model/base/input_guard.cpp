#include "model/base/input_guard.hpp"

#include <mutex>
#include <optional>
#include <set>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

std::mutex turn;
std::optional<std::set<fs::path>> inputs;

}  // namespace

InputGuard::InputGuard() {
  const std::scoped_lock lock(turn);
  inputs.emplace();
}

InputGuard::~InputGuard() {
  const std::scoped_lock lock(turn);
  inputs.reset();
}

void InputGuard::note_input(const fs::path& file) {
  const std::scoped_lock lock(turn);
  std::error_code absent;
  if (inputs) inputs->insert(fs::canonical(file, absent));
}

void InputGuard::allow_replacing(const fs::path& file) {
  const std::scoped_lock lock(turn);
  std::error_code absent;
  if (inputs) inputs->erase(fs::canonical(file, absent));
}

void InputGuard::check_output(const fs::path& file) {
  const std::scoped_lock lock(turn);
  std::error_code absent;
  if (inputs && inputs->contains(fs::canonical(file, absent)) && !absent)
    refuse("{}: is an input, which the output would replace", file.string());
}

}  // namespace hydrate
