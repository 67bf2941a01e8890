#include <cstdlib>
#include <systemc>

#include "app/main/command_line.hpp"

int sc_main(int argc, char* argv[]) { return hydrate::run_command_line(argc, argv); }

// SystemC's own main() would print its banner before sc_main could forbid it.
int main(int argc, char* argv[]) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
