#pragma once

#include "model/import/float_network.hpp"

namespace hydrate {

// Features in their own units cannot share one byte's range. So where a network of rows begins by
// standardising each, the host does that before it rounds. The layer stays, and scales by 1.
void move_scaling_to_host(FloatNetwork& network);

}  // namespace hydrate
