#pragma once

#include <string>
#include <vector>

#include "app/simulation.hpp"
#include "app/summary.hpp"

namespace hydrate {

// All that `run` and `cosim` print.
struct RunOutput {
  const Network& network;
  const RunRequest& request;
  const RunResult& result;
  Summary summary;
  std::vector<std::string> notes;

  // Empty for a class without one, such as a newly trained class.
  std::string class_name(std::uint32_t number) const {
    const auto& names = network.classifier.class_names;
    return number < names.size() ? names[number] : "";
  }
};

std::string run_text(const RunOutput& run);
std::string run_json(const RunOutput& run);

}  // namespace hydrate
