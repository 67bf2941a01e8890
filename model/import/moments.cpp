#include "model/import/moments.hpp"

#include <algorithm>
#include <numeric>

#include "model/import/float_network.hpp"
#include "model/import/parallel.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kMostSamples = 1 << 17;
constexpr int kBatch = 2048;  // samples
constexpr int kTile = 384;    // the side of the piece of a product that is one task

// A row per sample, of its inputs and then its targets.
class Samples {
 public:
  Samples(const Geometry& geometry, std::span<const Bytes> inputs, const TargetReader& read_targets)
      : geometry_(geometry), inputs_(inputs), read_targets_(read_targets) {
    // A stride with a factor of the picture's size would keep to some of its columns.
    stride_ = ceil_div(all_pixels(), kMostSamples);
    while (std::gcd(stride_, geometry.output.pixels()) != 1) ++stride_;
  }

  std::int64_t count() const { return ceil_div(all_pixels(), stride_); }

  void read(std::int64_t sample, float* row) const {
    const auto picture = static_cast<int>(sample * stride_ / geometry_.output.pixels());
    const auto pixel = static_cast<int>(sample * stride_ % geometry_.output.pixels());
    gather_window(geometry_, inputs_[picture].data(), pixel, geometry_.pad_value, row);
    read_targets_(picture, pixel, row + geometry_.weights_per_output());
  }

 private:
  std::int64_t all_pixels() const { return std::ssize(inputs_) * geometry_.output.pixels(); }

  const Geometry& geometry_;
  std::span<const Bytes> inputs_;
  const TargetReader& read_targets_;
  std::int64_t stride_ = 1;
};

// A pass of its own: subtracting the means from finished products would cancel most of a float's digits.
std::vector<double> column_means(const Samples& samples, int columns) {
  std::vector<std::vector<double>> sums(ceil_div(samples.count(), kBatch), std::vector<double>(columns));
  parallel_for(std::ssize(sums), [&](std::int64_t batch) {
    std::vector<float> row(columns);
    for (std::int64_t i = batch * kBatch; i < std::min(samples.count(), (batch + 1) * kBatch); ++i) {
      samples.read(i, row.data());
      std::transform(row.begin(), row.end(), sums[batch].begin(), sums[batch].begin(), std::plus());
    }
  });
  std::vector<double> means(columns);
  for (const auto& batch : sums) {
    for (int i = 0; i < columns; ++i) means[i] += batch[i] / static_cast<double>(samples.count());
  }
  return means;
}

void read_centred(const Samples& samples, std::int64_t first, int count, const std::vector<float>& means,
                  Matrix& batch) {
  constexpr int kRowsPerTask = 128;
  parallel_for(ceil_div(count, kRowsPerTask), [&](std::int64_t task) {
    for (std::int64_t i = task * kRowsPerTask; i < std::min<std::int64_t>(count, (task + 1) * kRowsPerTask);
         ++i) {
      samples.read(first + i, batch[i]);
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

Moments measure_moments(const Geometry& geometry, std::span<const Bytes> inputs,
                        const TargetReader& read_targets) {
  const Samples samples(geometry, inputs, read_targets);
  const auto width = static_cast<int>(geometry.weights_per_output());
  const int targets = geometry.output.channels;
  const std::vector<double> means = column_means(samples, width + targets);
  Moments moments{samples.count(),
                  {means.begin(), means.begin() + width},
                  {means.begin() + width, means.end()},
                  std::vector<double>(targets),
                  Matrix(width, width),
                  Matrix(width, targets)};

  const std::vector<float> centre(means.begin(), means.end());
  const float share = 1.0F / static_cast<float>(samples.count());
  Matrix batch(kBatch, width + targets);
  Matrix products(width, width + targets);
  for (std::int64_t first = 0; first < samples.count(); first += kBatch) {
    const auto count = static_cast<int>(std::min<std::int64_t>(kBatch, samples.count() - first));
    read_centred(samples, first, count, centre, batch);
    add_upper_products(batch, count, products);
    for (int i = 0; i < count; ++i) {
      const float* row = batch[i] + width;
      for (int t = 0; t < targets; ++t) moments.target_variance[t] += share * row[t] * row[t];
    }
  }

  for (int i = 0; i < width; ++i) {
    for (int j = i; j < width; ++j)
      moments.covariance[i][j] = moments.covariance[j][i] = share * products[i][j];
    for (int t = 0; t < targets; ++t) moments.cross_covariance[i][t] = share * products[i][width + t];
  }
  return moments;
}

}  // namespace hydrate
