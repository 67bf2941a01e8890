// Runs the built program as a user would.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace hydrate::test {

using Arguments = std::vector<std::string>;

struct Finished {
  int status = 0;
  std::string out;
  std::string err;

  // Fails the test unless the status is as expected and the output is one JSON object.
  nlohmann::json json(int expected_status = 0) const;
};

// `variables` are NAME=VALUE.
Finished run_program(const Arguments& arguments, const Arguments& variables = {});

// The command, on the small design and network.
Finished on_small(const std::string& command, const Arguments& arguments = {},
                  const Arguments& variables = {});

// Fails the test unless the status is 2, with each of these in the message, and no output.
void check_refused(const Finished& finished, const Arguments& phrases);

}  // namespace hydrate::test
