#pragma once

#include <map>
#include <string>

#include "app/explore/sweep.hpp"

namespace hydrate {

// A hash of each thing that a sweep's results depend on, by a name for messages. The budget is not among
// them, since a longer search begins as a shorter one does.
using Fingerprint = std::map<std::string, std::string>;

Fingerprint fingerprint_of(const Sweep& sweep);

// By the names that the sweep gives its networks.
std::map<std::string, std::string> network_digests(const Sweep& sweep, const Fingerprint& inputs);

}  // namespace hydrate
