#include "model/import/moments.hpp"

#include <algorithm>
#include <numeric>

#include "model/import/parallel.hpp"
#include "model/import/windows.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kMostExamples = 1 << 17;
constexpr std::int64_t kMostExamplesPerInput = 1024;
constexpr int kBatch = 2048;  // examples
constexpr int kTile = 384;    // the side of the piece of a product that is one task

// A row per example, of one group's inputs and then its targets.
class Rows {
 public:
  Rows(const Examples& examples, int group)
      : examples_(examples), geometry_(examples.geometry), group_(group) {
    // A stride with a factor of the picture's size would keep to some of its columns.
    stride_ = ceil_div(all_pixels(), std::min(kMostExamples, kMostExamplesPerInput * inputs()));
    while (std::gcd(stride_, geometry_.output.pixels()) != 1) ++stride_;
  }

  std::int64_t count() const { return ceil_div(all_pixels(), stride_); }
  int inputs() const { return static_cast<int>(geometry_.weights_per_output()); }
  int targets() const { return geometry_.output.channels / geometry_.groups; }

  void read(std::int64_t example, float* row) const {
    const std::int64_t sample = example * stride_ / geometry_.output.pixels();
    const std::int64_t pixel = example * stride_ % geometry_.output.pixels();
    gather_window(geometry_, examples_.inputs[sample].data(), pixel, group_, geometry_.pad_value, row);
    examples_.read_targets(sample, pixel * geometry_.output.channels + group_ * targets(),
                           std::span(row + inputs(), targets()));
  }

 private:
  std::int64_t all_pixels() const { return std::ssize(examples_.inputs) * geometry_.output.pixels(); }

  const Examples& examples_;
  const Geometry& geometry_;
  int group_;
  std::int64_t stride_ = 1;
};

// A pass of its own: subtracting the means from finished products would cancel most of a float's digits.
std::vector<double> column_means(const Rows& rows, int columns) {
  std::vector<std::vector<double>> sums(ceil_div(rows.count(), kBatch), std::vector<double>(columns));
  parallel_for(std::ssize(sums), [&](std::int64_t batch) {
    std::vector<float> row(columns);
    for (std::int64_t i = batch * kBatch; i < std::min(rows.count(), (batch + 1) * kBatch); ++i) {
      rows.read(i, row.data());
      std::transform(row.begin(), row.end(), sums[batch].begin(), sums[batch].begin(), std::plus());
    }
  });
  std::vector<double> means(columns);
  for (const auto& batch : sums) {
    for (int i = 0; i < columns; ++i) means[i] += batch[i] / static_cast<double>(rows.count());
  }
  return means;
}

void read_centred(const Rows& rows, std::int64_t first, int count, const std::vector<float>& means,
                  Matrix& batch) {
  constexpr int kRowsPerTask = 128;
  parallel_for(ceil_div(count, kRowsPerTask), [&](std::int64_t task) {
    for (std::int64_t i = task * kRowsPerTask; i < std::min<std::int64_t>(count, (task + 1) * kRowsPerTask);
         ++i) {
      rows.read(first + i, batch[i]);
      std::transform(batch[i], batch[i] + batch.columns, means.begin(), batch[i], std::minus());
    }
  });
}

// Adds each input's products with the columns from its own on, which spares half of a symmetric matrix.
void add_upper_products(const Matrix& batch, int count, Matrix& products) {
  std::vector<std::pair<int, int>> corners;
  for (int top = 0; top < products.rows; top += kTile) {
    for (int left = top; left < products.columns; left += kTile) corners.emplace_back(top, left);
  }
  parallel_for(std::ssize(corners), [&](std::int64_t tile) {
    const auto [top, left] = corners[tile];
    add_product(batch.part(0, top, count, std::min(kTile, products.rows - top)).transposed(),
                batch.part(0, left, count, std::min(kTile, products.columns - left)), products, top, left);
  });
}

}  // namespace

Moments measure_moments(const Examples& examples, int group) {
  const Rows rows(examples, group);
  const int inputs = rows.inputs(), targets = rows.targets();
  const std::vector<double> means = column_means(rows, inputs + targets);
  const std::vector<float> centre(means.begin(), means.end());
  Matrix batch(static_cast<int>(std::min<std::int64_t>(kBatch, rows.count())), inputs + targets);
  Matrix products(inputs, inputs + targets);
  for (std::int64_t first = 0; first < rows.count(); first += kBatch) {
    const auto count = static_cast<int>(std::min<std::int64_t>(kBatch, rows.count() - first));
    read_centred(rows, first, count, centre, batch);
    add_upper_products(batch, count, products);
  }

  Moments moments{rows.count(), Matrix(inputs, inputs), Matrix(inputs, targets)};
  const float share = 1.0F / static_cast<float>(rows.count());
  for (int i = 0; i < inputs; ++i) {
    for (int j = i; j < inputs; ++j)
      moments.covariance[i][j] = moments.covariance[j][i] = share * products[i][j];
    for (int t = 0; t < targets; ++t) moments.cross_covariance[i][t] = share * products[i][inputs + t];
  }
  return moments;
}

}  // namespace hydrate
