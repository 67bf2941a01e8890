#include "model/base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {

ProcessResult run_process(const std::vector<std::string>& arguments, const std::filesystem::path& folder) {
  const ScratchFolder scratch;
  const auto log = std::filesystem::absolute(scratch / "output");
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw ToolError(fmt::format("{} cannot be run: {}", arguments[0], std::strerror(error)));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(log)};
}

std::string run_tool(const std::vector<std::string>& arguments, const std::filesystem::path& folder) {
  constexpr std::size_t kQuoted = 3000;
  ProcessResult result = run_process(arguments, folder);
  if (result.status != 0) {
    throw ToolError(fmt::format("{} failed with status {}:\n{}", arguments[0], result.status,
                                result.output.substr(0, kQuoted)));
  }
  return std::move(result.output);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string shell_line(const std::vector<std::string>& arguments) {
  const auto harmless = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("+,-./:=@_", letter);
  };
  std::string line;
  for (const std::string& argument : arguments) {
    if (!line.empty()) line += ' ';
    if (!argument.empty() && std::ranges::all_of(argument, harmless)) {
      line += argument;
      continue;
    }
    line += '\'';
    for (const char letter : argument) line += letter == '\'' ? R"('\'')" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

}  // namespace hydrate
