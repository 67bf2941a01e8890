#include "testbench/tests/app/program.hpp"

#include <sys/wait.h>

#include <catch2/catch.hpp>
#include <cstdlib>

#include "model/base/files.hpp"

namespace hydrate::test {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = " '";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

}  // namespace

nlohmann::json Finished::json(int expected_status) const {
  INFO(err);
  REQUIRE(status == expected_status);
  return nlohmann::json::parse(out);
}

Finished run_program(const Arguments& arguments, const Arguments& variables) {
  const ScratchFolder folder;
  std::string command = "env";
  for (const std::string& variable : variables) command += shell_word(variable);
  command += shell_word(HYDRATE_PROGRAM);
  for (const std::string& argument : arguments) command += shell_word(argument);
  command += " >" + shell_word(folder / "out") + " 2>" + shell_word(folder / "err");
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder / "out"), read_file(folder / "err")};
}

Finished on_small(const std::string& command, const Arguments& arguments, const Arguments& variables) {
  Arguments all{command, "--design", "small", "--network", "small"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return run_program(all, variables);
}

void check_refused(const Finished& finished, const Arguments& phrases) {
  INFO(finished.err);
  CHECK(finished.status == 2);
  CHECK(finished.out.empty());
  for (const std::string& phrase : phrases) CHECK_THAT(finished.err, Catch::Contains(phrase));
}

}  // namespace hydrate::test
