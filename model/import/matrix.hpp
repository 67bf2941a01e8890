#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hydrate {

// A rectangle of a Matrix, as a factor of a product.
struct Factor {
  const float* corner;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t pitch;
  bool is_transposed = false;

  Factor transposed() const { return {corner, columns, rows, pitch, !is_transposed}; }
};

struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<float> values;  // row by row

  Matrix() = default;
  Matrix(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(std::int64_t{row_count} * column_count) {}

  float* operator[](std::int64_t index) { return values.data() + index * columns; }
  const float* operator[](std::int64_t index) const { return values.data() + index * columns; }
  std::span<float> row(std::int64_t index) { return {(*this)[index], (*this)[index + 1]}; }
  std::span<const float> row(std::int64_t index) const { return {(*this)[index], (*this)[index + 1]}; }

  Factor part(int top, int left, int height, int width) const {
    return {(*this)[top] + left, height, width, columns};
  }
  Factor whole() const { return part(0, 0, rows, columns); }
};

Matrix transposed(const Matrix& matrix);

// Adds a x b to the rectangle of `sum` that starts at (top, left).
void add_product(const Factor& a, const Factor& b, Matrix& sum, int top = 0, int left = 0);
void subtract_product(const Factor& a, const Factor& b, Matrix& sum, int top = 0, int left = 0);

}  // namespace hydrate
