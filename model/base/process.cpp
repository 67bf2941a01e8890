#include "model/base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

// Gives the status. The two files may be the same.
int run_into(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
             const std::filesystem::path& output, const std::filesystem::path& errors) {
  constexpr int kAppend = O_WRONLY | O_CREAT | O_APPEND;
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), kAppend, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), kAppend, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw ToolError(fmt::format("{} cannot be run: {}", arguments[0], std::strerror(error)));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& arguments, const std::filesystem::path& folder) {
  const ScratchFolder scratch;
  const auto log = scratch / "output";
  return {run_into(arguments, folder, log, log), read_file(log)};
}

// timeout(1) keeps the limit, so it holds even if this process is interrupted first.
LimitedResult run_limited(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
                          std::chrono::seconds limit) {
  std::vector<std::string> command{"timeout", "--signal=KILL", std::to_string(limit.count())};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ScratchFolder scratch;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  const int status = run_into(command, folder, scratch / "output", scratch / "errors");
  return {status, status == 128 + SIGKILL && std::chrono::steady_clock::now() >= deadline,
          read_file(scratch / "output"), read_file(scratch / "errors")};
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
