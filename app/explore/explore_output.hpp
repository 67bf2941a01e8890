// What `hydrate explore` prints.
#pragma once

#include "app/explore/harvest.hpp"

namespace hydrate {

struct ExploreOutput {
  const Harvest& found;
  std::filesystem::path folder;
  std::int64_t resumed = 0;  // simulations that earlier runs had left
  std::int64_t damaged_lines = 0;
  double host_seconds = 0;
  bool several_designs = false;
  bool verified_now = false;  // otherwise any verifications are earlier runs'
};

std::string explore_text(const ExploreOutput& output);
std::string explore_json(const ExploreOutput& output);

}  // namespace hydrate
