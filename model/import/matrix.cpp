#include "model/import/matrix.hpp"

#include <oneapi/dnnl/dnnl.h>

#include "model/base/error.hpp"

namespace hydrate {

void add_product(const Factor& a, const Factor& b, Matrix& sum, int top, int left) {
  if (a.columns == 0) return;
  const dnnl_status_t status =
      dnnl_sgemm(a.is_transposed ? 'T' : 'N', b.is_transposed ? 'T' : 'N', a.rows, b.columns, a.columns, 1,
                 a.corner, a.pitch, b.corner, b.pitch, 1, sum[top] + left, sum.columns);
  if (status != dnnl_success) {
    throw ToolError(
        fmt::format("oneDNN could not multiply two matrices (status {})", static_cast<int>(status)));
  }
}

}  // namespace hydrate
