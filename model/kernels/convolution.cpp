#include "model/kernels/convolution.hpp"

#include <algorithm>
#include <vector>

#include "model/kernels/contract.hpp"
#include "model/kernels/grouped_convolution.hpp"
#include "model/kernels/output_stage.hpp"
#include "model/kernels/parallel.hpp"
#include "model/kernels/scratch.hpp"
#include "model/kernels/tile_kernel.hpp"

namespace hydrate {

namespace {

// A tile's weights and sums fit in a core's own cache together.
constexpr std::int64_t kTileWeightBytes = 512 << 10;
constexpr std::int64_t kTileSums = 32 << 10;
constexpr int kChannelBlock = 64;  // oneDNN's widest

// The size of the fewest equal pieces, each at most `most`, that cover `total`.
std::int64_t even_share(std::int64_t total, std::int64_t most) {
  return ceil_div(total, ceil_div(total, std::max<std::int64_t>(most, 1)));
}

// Whether oneDNN can read the input where it lies: no window needs padding, and no column is spare.
bool is_read_in_place(const Geometry& layer) {
  const auto& [in, out, window, pad_value, groups] = layer;
  const int spare_columns = in.width - ((out.width - 1) * window.stride_x + window.reach_x());
  return window.pad_top == 0 && window.pad_left == 0 && spare_columns >= 0 &&
         spare_columns < window.stride_x &&
         (out.height - 1) * window.stride_y + window.reach_y() <= in.height;
}

// A tile is some whole rows of some of the output's channels. All of a layer's tiles have one shape.
Geometry tile_of(const Geometry& layer) {
  const auto& [in, out, window, pad_value, groups] = layer;
  const std::int64_t blocks = even_share(ceil_div(out.channels, kChannelBlock),
                                         kTileWeightBytes / (kChannelBlock * layer.weights_per_output()));
  const int channels = static_cast<int>(std::min<std::int64_t>(blocks * kChannelBlock, out.channels));
  const int rows = static_cast<int>(even_share(out.height, kTileSums / (std::int64_t{out.width} * channels)));
  const int columns =
      is_read_in_place(layer) ? in.width : (out.width - 1) * window.stride_x + window.reach_x();
  return {{(rows - 1) * window.stride_y + window.reach_y(), columns, in.channels},
          {rows, out.width, channels},
          {window.height, window.width, window.stride_y, window.stride_x, 0, 0, window.dilation_y,
           window.dilation_x}};
}

// Copies the input from row `top` on into `shape`, with its padding written out.
const std::uint8_t* padded_rows(const Geometry& layer, const std::uint8_t* input, int top,
                                const Shape& shape) {
  thread_local Scratch<std::uint8_t> scratch;
  std::uint8_t* rows = scratch.take(shape.elements());
  const std::int64_t pitch = std::int64_t{shape.width} * shape.channels;
  const std::int64_t input_pitch = std::int64_t{layer.input.width} * shape.channels;
  const std::int64_t before = std::min(std::int64_t{layer.window.pad_left} * shape.channels, pitch);
  const std::int64_t inside = std::min(input_pitch, pitch - before);
  for (int y = top; y < top + shape.height; ++y) {
    std::uint8_t* const row = rows + (y - top) * pitch;
    std::uint8_t* rest = row;
    if (y >= 0 && y < layer.input.height) {
      rest = std::copy_n(input + y * input_pitch, inside, std::fill_n(row, before, layer.pad_value));
    }
    std::fill(rest, row + pitch, layer.pad_value);
  }
  return rows;
}

}  // namespace

struct Convolution::Plan {
  Plan(const Geometry& geometry, std::span<const std::int8_t> all_weights)
      : layer(geometry),
        tile(tile_of(geometry)),
        kernel(tile),
        weights(ceil_div(layer.output.channels, tile.output.channels)) {
    const std::size_t group_size = tile.output.channels * layer.weights_per_output();
    for_each_task(static_cast<int>(weights.size()), [&](int group) {
      const auto rest = all_weights.subspan(group * group_size);
      weights[group] = kernel.prepare(rest.first(std::min(group_size, rest.size())));
    });
  }

  // Calls finish(sums, first channel, channels, offset in the output) for each tile, on any thread.
  template <typename Finish>
  void for_each_tile(ByteView input, const Finish& finish) const {
    expect_size("convolution's input", input.size(), layer.input.elements());
    const Shape& out = layer.output;
    const int bands = static_cast<int>(ceil_div(out.height, tile.output.height));
    for_each_task(bands * static_cast<int>(weights.size()), [&](int task) {
      const int group = task / bands;
      const int channel = group * tile.output.channels;
      const std::int64_t row = task % bands * tile.output.height;
      // The last band reaches back to keep its shape, and drops the rows that it repeats.
      const std::int64_t repeated = std::max<std::int64_t>(row + tile.output.height - out.height, 0);
      const int top = static_cast<int>(row - repeated) * layer.window.stride_y - layer.window.pad_top;
      const std::uint8_t* rows = is_read_in_place(layer)
                                     ? &input[std::int64_t{top} * layer.input.width * layer.input.channels]
                                     : padded_rows(layer, input.data(), top, tile.input);
      const SumBlock block{kernel.run(rows, weights[group]) + repeated * out.width * tile.output.channels,
                           tile.output.channels, (tile.output.height - repeated) * out.width, out.channels};
      finish(block, channel, std::min(tile.output.channels, out.channels - channel),
             row * out.width * out.channels + channel);
    });
  }

  Geometry layer;
  Geometry tile;
  TileKernel kernel;
  std::vector<TileKernel::Weights> weights;  // for each group of channels
};

Convolution::Convolution(const Geometry& geometry, std::span<const std::int8_t> weights)
    : output_(geometry.output) {
  expect_size("convolution's weights", weights.size(),
              geometry.output.channels * geometry.weights_per_output());
  if (geometry.groups == 1) {
    plan_ = std::make_unique<Plan>(geometry, weights);
  } else {
    grouped_ = std::make_unique<GroupedConvolution>(geometry, weights);
  }
}

Convolution::~Convolution() = default;
Convolution::Convolution(Convolution&&) noexcept = default;
Convolution& Convolution::operator=(Convolution&&) noexcept = default;

void Convolution::accumulate(ByteView input, std::span<std::int32_t> sums) const {
  expect_size("convolution's sums", sums.size(), output_.elements());
  if (grouped_) return grouped_->accumulate(input, sums);
  plan_->for_each_tile(input, [&](const SumBlock& block, int /*channel*/, int channels, std::int64_t offset) {
    for (std::int64_t pixel = 0; pixel < block.pixels; ++pixel) {
      std::copy_n(block.sums + pixel * block.sum_pitch, channels, &sums[offset + pixel * block.output_pitch]);
    }
  });
}

void Convolution::run(ByteView input, std::span<const ChannelScale> scales, const OutputStage& stage,
                      ByteView residual, ByteSpan output) const {
  const Shape& out = output_;
  expect_size("convolution's scales", scales.size(), out.channels);
  expect_size("convolution's output", output.size(), out.elements());
  if (!residual.empty()) expect_size("convolution's residual", residual.size(), out.elements());
  if (grouped_) {
    std::vector<std::int32_t> sums(out.elements());
    grouped_->accumulate(input, sums);
    return requantise_block({sums.data(), out.channels, out.pixels(), out.channels}, scales, stage,
                            residual.empty() ? nullptr : residual.data(), output.data());
  }
  plan_->for_each_tile(input, [&](const SumBlock& block, int channel, int channels, std::int64_t offset) {
    requantise_block(block, scales.subspan(channel, channels), stage,
                     residual.empty() ? nullptr : &residual[offset], &output[offset]);
  });
}

}  // namespace hydrate
