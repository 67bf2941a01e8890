#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace hydrate {

struct ProcessResult {
  int status = 0;      // the exit status, or 128 plus the signal that ended it
  std::string output;  // standard output and error together
};

// Runs a program from the PATH in a folder. No shell sees the arguments. Throws ToolError where it is
// missing.
ProcessResult run_process(const std::vector<std::string>& arguments, const std::filesystem::path& folder);

// The same for a tool that must succeed: ToolError quotes the start of its complaint.
std::string run_tool(const std::vector<std::string>& arguments, const std::filesystem::path& folder);

struct LimitedResult {
  int status = 0;  // as above
  bool timed_out = false;
  std::string output;
  std::string errors;
};

// Runs a program, and ends it and all that it has started once the time is up.
LimitedResult run_limited(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
                          std::chrono::seconds limit);

// The program that is running.
std::filesystem::path own_program();

// The arguments as a line that a user can paste into a shell.
std::string shell_line(const std::vector<std::string>& arguments);

}  // namespace hydrate
