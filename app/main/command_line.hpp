#pragma once

namespace hydrate {

// Runs one command, prints its result or its error, and returns the exit status.
int run_command_line(int argc, char* argv[]);

}  // namespace hydrate
