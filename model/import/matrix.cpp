#include "model/import/matrix.hpp"

#include <oneapi/dnnl/dnnl.h>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

void accumulate(float sign, const Factor& a, const Factor& b, Matrix& sum, int top, int left) {
  if (a.columns == 0) return;
  const dnnl_status_t status =
      dnnl_sgemm(a.is_transposed ? 'T' : 'N', b.is_transposed ? 'T' : 'N', a.rows, b.columns, a.columns, sign,
                 a.corner, a.pitch, b.corner, b.pitch, 1, sum[top] + left, sum.columns);
  if (status != dnnl_success) {
    throw ToolError(
        fmt::format("oneDNN could not multiply two matrices (status {})", static_cast<int>(status)));
  }
}

}  // namespace

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int column = 0; column < matrix.columns; ++column) result[column][row] = matrix[row][column];
  }
  return result;
}

void add_product(const Factor& a, const Factor& b, Matrix& sum, int top, int left) {
  accumulate(1, a, b, sum, top, left);
}

void subtract_product(const Factor& a, const Factor& b, Matrix& sum, int top, int left) {
  accumulate(-1, a, b, sum, top, left);
}

}  // namespace hydrate
