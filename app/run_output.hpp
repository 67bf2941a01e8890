#pragma once

#include <string>
#include <vector>

#include "app/outputs.hpp"
#include "app/simulation.hpp"
#include "app/summary.hpp"
#include "app/verdict_output.hpp"

namespace hydrate {

// All that `run` and `cosim` print.
struct RunOutput {
  const Network& network;
  const RunRequest& request;
  const RunResult& result;
  const Outputs& outputs;
  Summary summary;
  std::vector<std::string> notes;
  Leads leads;
  bool explains_power = false;

  // Empty for a class without one, such as a newly trained class.
  std::string class_name(std::uint32_t number) const {
    const auto& names = network.classifier.class_names;
    return number < names.size() ? names[number] : "";
  }
};

std::string run_text(const RunOutput& run);
std::string run_json(const RunOutput& run);
// For the replay of one layer, which has no figures.
std::string replay_json(const RunResult& result, const RunRequest& request, const Leads& leads);

const char* fault_name(std::uint32_t status);

}  // namespace hydrate
