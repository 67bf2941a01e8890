#pragma once

#include <string>

#include "app/comparison.hpp"

namespace hydrate {

std::string report_text(const Comparison& comparison);
std::string report_markdown(const Comparison& comparison);
std::string report_csv(const Comparison& comparison);
std::string report_json(const Comparison& comparison);

}  // namespace hydrate
