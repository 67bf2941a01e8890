#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hydrate {

// The candidate that the fewest edits turn `word` into, ignoring case. The first of equals; empty of none.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace hydrate
