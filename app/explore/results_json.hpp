// The members of results.hpp as JSON, for both its writer and its reader.
#pragma once

#include "app/explore/results.hpp"
#include "app/json.hpp"

namespace hydrate {

constexpr const char* kResultsJson = "results.json";

Json overview_json(const SweepOverview& overview);
Json point_json(const SweepPoint& point);
Json verification_json(const Verification& verification);
Verification verification_of(const Json& json);

// Without a line break.
std::string one_line(const Json& json);

}  // namespace hydrate
