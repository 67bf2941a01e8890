#pragma once

#include <vector>

#include "app/summary.hpp"
#include "app/table.hpp"

namespace hydrate {

// A row for each layer or engine, of which `kind` is the heading.
Table work_table(const char* kind, const std::vector<Work>& works, const Design& design);

}  // namespace hydrate
