#pragma once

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

// The program that is running.
std::filesystem::path own_program();

// The arguments as a line that a user can paste into a shell.
std::string shell_line(const std::vector<std::string>& arguments);

}  // namespace hydrate
