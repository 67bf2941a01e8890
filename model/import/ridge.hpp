#pragma once

#include <span>

#include "model/import/matrix.hpp"
#include "model/import/moments.hpp"

namespace hydrate {

// The real weights that best give the targets from the quantised inputs, and the cost of straying from them.
struct RidgeFit {
  Matrix weights;  // [output][input]
  Matrix cost;     // changing an output's weights by d adds d' x cost x d to its squared error
};

// `trained` is [output][input], per step of the input. The fit is drawn towards it where examples are few.
RidgeFit ridge_fit(const Moments& moments, const Matrix& trained);

// The upper triangle U for which U' x U is the matrix with its rows and columns in this order.
// What lies below the diagonal means nothing.
Matrix cholesky_factor(const Matrix& symmetric, std::span<const int> order);

}  // namespace hydrate
