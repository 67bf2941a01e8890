// Chooses among the ways to read a graph's inputs, by trying them.
#pragma once

#include <string>
#include <vector>

#include "model/onnx/translation.hpp"

namespace hydrate::onnx_import {

// If none works, the refusal is the one that lists the fewest nodes.
Translation best_reading(const Source& source, const Plan& plan, const std::vector<std::string>& sizes);

}  // namespace hydrate::onnx_import
