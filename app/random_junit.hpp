#pragma once

#include <string>

#include "testbench/random/regression.hpp"

namespace hydrate {

// A test case for each seed, in a class for each design.
std::string junit_xml(const RegressionResult& result);

}  // namespace hydrate
