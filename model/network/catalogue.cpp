#include "model/network/catalogue.hpp"

#include "model/base/configs.hpp"
#include "model/network/description.hpp"
#include "model/network/network_file.hpp"
#include "model/network/seeded.hpp"

namespace hydrate {

Network open_network(const NetworkRequest& request) {
  const std::filesystem::path path = find_config("networks", request.name_or_file);
  if (path.extension() != ".toml") return load_network(path);
  Network network = read_description(path, request.hd_dimensions);
  if (request.with_values) seed_network(network);
  return network;
}

}  // namespace hydrate
