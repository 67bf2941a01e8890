// What each part's size and speed grow with. A technology file has a coefficient for each term.
#pragma once

#include <string>
#include <vector>

#include "model/power/hardware.hpp"

namespace hydrate {

using PartTerms = std::vector<double>;

// For counts, area and leakage.
PartTerms size_terms(const Part& part);

// Paths cross parts, so most parts have no terms: their engine, or the top, answers for those that end in
// them.
PartTerms path_terms(const Part& part);

std::vector<std::string> part_modules();
// Of rtl/stream, which has a fit of its own.
bool is_stream_part(const std::string& module);

}  // namespace hydrate
