// What --network takes: a shipped name, or a file of any kind that docs/networks.md lists.
#pragma once

#include <string>
#include <vector>

#include "model/base/progress.hpp"
#include "model/network/description.hpp"
#include "model/network/network.hpp"

namespace hydrate {

struct NetworkRequest {
  std::string name_or_file = kDefaultNetwork;
  int hd_dimensions = 4096;            // for a network that is seeded here
  bool with_values = true;             // otherwise an outline will do
  bool pruned = false;                 // weights that are made here must suit nnpe.sparse
  std::vector<std::string> sizes;      // as for GivenSizes
  bool cnn_alone = false;              // of a video pipeline
  bool cuts_dimensions = false;        // a file's hypervectors too have at most hd_dimensions
  std::function<void(Network&)> seed;  // gives an outline of layers its values, in place of seed_network()
  bool as_forecaster = false;          // an ONNX file keeps its real weights, for fixed lanes
};

Network open_network(const NetworkRequest& request, const Progress& progress = no_progress);

// Of its file, and of any changes that are asked for.
std::string digest_of_network(const std::string& name_or_file, std::vector<std::string> sizes,
                              bool cnn_alone);

}  // namespace hydrate
