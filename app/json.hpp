#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace hydrate {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8, and JSON must be.
inline std::string dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace hydrate
