#include "model/kernels/tile_kernel.hpp"

#include <omp.h>

#include <algorithm>
#include <dnnl.hpp>
#include <new>

#include "model/kernels/scratch.hpp"
#include "model/kernels/vectorised.hpp"

namespace hydrate {

namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

// oneDNN passes its sums through a float, which is exact up to 2^24. Weights of one sign may add up to
// this much, whatever the input.
constexpr int kExactWeightSum = (1 << 24) / 255;

// Without VNNI it adds pairs of products in 16 bits, which 2 x 255 x 64 fits.
constexpr int kExactWeight = 64;

// Keeps oneDNN from starting an OpenMP team; for_each_task spreads the tiles instead.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  ~OneThread() { omp_set_num_threads(before_); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

dnnl::stream& stream() {
  thread_local dnnl::stream own(engine());
  return own;
}

dnnl::memory wrap(const dnnl::memory::desc& layout, const void* data) {
  return {layout, engine(), const_cast<void*>(data)};
}

dnnl::memory::desc weight_layout(const Geometry& tile, Layout layout) {
  return {
      {tile.output.channels, tile.input.channels, tile.window.height, tile.window.width}, Type::s8, layout};
}

dnnl::convolution_forward::primitive_desc describe(const Geometry& tile) {
  const auto image = [](const Shape& shape, Type type) {
    return dnnl::memory::desc({1, shape.channels, shape.height, shape.width}, type, Layout::nhwc);
  };
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const dnnl::convolution_forward::desc convolution(
      dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, image(tile.input, Type::u8),
      weight_layout(tile, Layout::any), image(tile.output, Type::s32),
      {tile.window.stride_y, tile.window.stride_x}, {tile.window.dilation_y - 1, tile.window.dilation_x - 1},
      {0, 0}, {0, 0});
  return {convolution, attributes, engine()};
}

HYDRATE_VECTORISED bool sums_are_exact(std::span<const std::int8_t> weights, std::size_t depth) {
  for (std::size_t row = 0; row < weights.size(); row += depth) {
    int positive = 0;
    int total = 0;
    for (const std::int8_t weight : weights.subspan(row, depth)) {
      positive += std::max<std::int8_t>(weight, 0);
      total += weight;
    }
    if (std::max(positive, positive - total) > kExactWeightSum) return false;
  }
  return true;
}

HYDRATE_VECTORISED bool pairs_are_exact(std::span<const std::int8_t> weights) {
  std::int8_t least = 0;
  std::int8_t most = 0;
  for (const std::int8_t weight : weights) {
    least = std::min(least, weight);
    most = std::max(most, weight);
  }
  return least >= -kExactWeight && most <= kExactWeight;
}

// Deals each output channel's weights out to as many parts as keep its sums exact.
std::vector<std::vector<std::int8_t>> split(std::span<const std::int8_t> weights, std::size_t depth) {
  std::vector<std::vector<std::int8_t>> parts;
  for (std::size_t row = 0; row < weights.size(); row += depth) {
    std::size_t part = 0;
    int positive = 0;
    int negative = 0;
    for (std::size_t i = row; i < row + depth; ++i) {
      int& used = weights[i] < 0 ? negative : positive;
      if (used + std::abs(weights[i]) > kExactWeightSum) {
        ++part;
        positive = negative = 0;
      }
      used += std::abs(weights[i]);
      if (part == parts.size()) parts.emplace_back(weights.size());
      parts[part][i] = weights[i];
    }
  }
  return parts;
}

}  // namespace

struct TileKernel::Primitives {
  explicit Primitives(const Geometry& tile) : description(describe(tile)), convolution(description) {}

  dnnl::convolution_forward::primitive_desc description;
  dnnl::convolution_forward convolution;
};

TileKernel::TileKernel(const Geometry& tile) : tile_(tile) {
  const OneThread alone;
  primitives_ = std::make_unique<Primitives>(tile);
}

TileKernel::~TileKernel() = default;

TileKernel::Weights TileKernel::prepare(std::span<const std::int8_t> weights) const {
  const std::size_t depth = tile_.weights_per_output();
  std::vector<std::int8_t> filled;
  if (weights.size() < depth * tile_.output.channels) {
    filled.assign(weights.begin(), weights.end());
    filled.resize(depth * tile_.output.channels);
    weights = filled;
  }
  Weights parts;
  const auto add = [&](std::span<const std::int8_t> small) {
    if (sums_are_exact(small, depth)) return parts.push_back(reorder(small));
    for (const auto& part : split(small, depth)) parts.push_back(reorder(part));
  };
  if (pairs_are_exact(weights)) {
    add(weights);
    return parts;
  }
  std::vector<std::int8_t> half(weights.size());
  for (const int rounding : {0, 1}) {
    std::ranges::transform(weights, half.begin(), [&](int weight) { return (weight + rounding) >> 1; });
    add(half);
  }
  return parts;
}

std::shared_ptr<std::int8_t> TileKernel::reorder(std::span<const std::int8_t> weights) const {
  const OneThread alone;
  dnnl::memory from = wrap(weight_layout(tile_, Layout::ohwi), weights.data());
  const auto to = std::make_shared<dnnl::memory>(primitives_->description.weights_desc(), engine());
  dnnl::reorder(from, *to).execute(stream(), from, *to);
  stream().wait();
  return {to, static_cast<std::int8_t*>(to->get_data_handle())};
}

void TileKernel::run_part(const std::uint8_t* input, const std::int8_t* weights, std::int32_t* sums) const {
  thread_local Scratch<std::uint8_t> scratch;
  const auto& description = primitives_->description;
  const auto scratch_layout = description.scratchpad_desc();
  const OneThread alone;
  primitives_->convolution.execute(
      stream(), {{DNNL_ARG_SRC, wrap(description.src_desc(), input)},
                 {DNNL_ARG_WEIGHTS, wrap(description.weights_desc(), weights)},
                 {DNNL_ARG_DST, wrap(description.dst_desc(), sums)},
                 {DNNL_ARG_SCRATCHPAD, wrap(scratch_layout, scratch.take(scratch_layout.get_size()))}});
  stream().wait();
}

const std::int32_t* TileKernel::run(const std::uint8_t* input, const Weights& weights) const {
  thread_local Scratch<std::int32_t> total_scratch;
  thread_local Scratch<std::int32_t> part_scratch;
  const std::size_t count = tile_.output.elements();
  std::int32_t* total = total_scratch.take(count);
  run_part(input, weights.front().get(), total);
  for (std::size_t part = 1; part < weights.size(); ++part) {
    std::int32_t* sums = part_scratch.take(count);
    run_part(input, weights[part].get(), sums);
    // The hardware's accumulator wraps too.
    for (std::size_t i = 0; i < count; ++i) total[i] += static_cast<std::uint32_t>(sums[i]);
  }
  return total;
}

}  // namespace hydrate
