// Chooses the points of a sweep: all of them, or those that a search leads to.
#pragma once

#include <functional>

#include "app/explore/journal.hpp"

namespace hydrate {

// Adds each of these points to the journal, in any order.
using PointRunner = std::function<void(const std::vector<PointIndex>& points)>;

// Marks the points in the journal, and runs those that it lacks. Which they are depends on the sweep alone.
void explore(const Sweep& sweep, Journal& journal, const PointRunner& run);

}  // namespace hydrate
