#pragma once

#include <functional>
#include <string>

#include "model/base/numbers.hpp"

namespace hydrate {

// What `compute` gave for this key in any earlier run, from features/ in the cache folder. The key must hold
// all that the bytes depend on. A damaged entry is computed again.
Bytes cached(const std::string& key, const std::function<Bytes()>& compute);

}  // namespace hydrate
