#pragma once

#include <string>

#include "model/network/network.hpp"

namespace hydrate {

constexpr const char* kDefaultNetwork = "paper";

struct NetworkRequest {
  std::string name_or_file = kDefaultNetwork;  // a name in configs/networks, such a file, or a network file
  int hd_dimensions = 4096;                    // for a network that is seeded here
  bool with_values = true;                     // otherwise an outline will do
};

Network open_network(const NetworkRequest& request);

}  // namespace hydrate
