// Where a value's elements lie in a tensor of the network. Reshapes, transposes, slices, padding and resizing
// change only this.
#pragma once

#include <optional>
#include <vector>

#include "model/kernels/geometry.hpp"
#include "model/onnx/dims.hpp"

namespace hydrate::onnx_import {

// An element's index is a number with a digit for each factor. Each digit picks an offset from its factor,
// and their sum is the element's place. If one of them is padding, the element is zero.
using Factors = std::vector<Indices>;

// Of elements that lie row by row, with the axes in that order, the slowest first.
Factors stored_factors(const Dims& dims, const Axes& order);
Factors plain_factors(const Dims& dims);

// The same places from factors of other sizes, if there are any such.
std::optional<Factors> regrouped(const Factors& factors, const Dims& sizes);

Dims sizes_of(const Factors& factors);
bool is_plain(const Factors& factors);
bool has_padding(const Factors& factors);

// Orders the factors by how far apart their offsets lie, the widest first, after those that have but one.
Axes order_in_memory(const Factors& factors);

// Each element's place.
Indices places_of(const Factors& factors);

// The last size is the channels, if a tensor can have so many.
Shape shape_of(const Dims& dims);

}  // namespace hydrate::onnx_import
