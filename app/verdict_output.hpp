#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "app/simulation.hpp"

namespace hydrate {

// What helps to look into a divergence.
struct Leads {
  std::optional<std::filesystem::path> waveform;
  std::string replay_command;  // empty where no one layer is at fault
};

std::string verdict_text(const RunResult& result, const RunRequest& request, const Leads& leads);
void add_verdict(nlohmann::ordered_json& json, const RunResult& result, const RunRequest& request,
                 const Leads& leads);

}  // namespace hydrate
