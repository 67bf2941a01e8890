// random_networks COUNT FOLDER: saves the networks of the random regression's first cases.
#include <iostream>
#include <systemc>

#include "model/base/error.hpp"
#include "model/network/network_file.hpp"
#include "testbench/random/random_case.hpp"

// SystemC, which the regression links, supplies main().
int sc_main(int argc, char* argv[]) try {
  if (argc != 3) hydrate::refuse("usage: random_networks COUNT FOLDER");
  for (int seed = 1; seed <= std::stoi(argv[1]); ++seed)
    save_network(hydrate::random_case(seed).network, fmt::format("{}/seed{}.hyd", argv[2], seed));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
