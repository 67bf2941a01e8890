#include "model/timing/stage_values.hpp"

#include <algorithm>

#include "model/compiler/stage_lowering.hpp"
#include "model/kernels/pooling.hpp"
#include "model/kernels/rows.hpp"

namespace hydrate {

StageValues::StageValues(const StageSizes& sizes, ByteView loaded, int frames)
    : sizes_(sizes), geometry_{sizes.stage.input, sizes.stage.output, sizes.stage.window}, frames_(frames) {
  if (sizes.pools()) return;
  parameters_ = unpack_stage(sizes, loaded);
  geometry_.output.channels = sizes.groups() * sizes.stage.units;
  geometry_.pad_value = parameters_.pad_level;
  if (sizes.stage.ending >= Ending::kRounded) return;
  // A dense layer's frames are the pixels of one convolution.
  if (geometry_.output.pixels() == 1 &&
      geometry_.window == Window{geometry_.input.height, geometry_.input.width}) {
    geometry_ = {{1, frames, static_cast<int>(geometry_.input.elements())},
                 {1, frames, geometry_.output.channels}};
    frames_ = 1;
  }
  std::vector<std::int8_t> weights(parameters_.weights.size());
  for (std::int64_t index = 0; std::int8_t & weight : weights)
    weight = static_cast<std::int8_t>(parameters_.scaled_weight(sizes, index++));
  kernel_.emplace(geometry_, weights);
  excess_ = parameters_.excess(sizes);
}

StageValues::Values StageValues::run(const Values& inputs) const {
  return sizes_.stage.ending >= Ending::kRounded ? run_fixed(inputs) : run_levels(inputs);
}

StageValues::Values StageValues::run_levels(const Values& inputs) const {
  const Bytes levels(inputs.begin(), inputs.end());
  const std::int64_t in = geometry_.input.elements(), out = geometry_.output.elements();
  if (!kernel_) {
    Bytes maxima(frames_ * out);
    for (int frame = 0; frame < frames_; ++frame)
      max_pool(geometry_, ByteView(levels).subspan(frame * in, in),
               ByteSpan(maxima).subspan(frame * out, out));
    return {maxima.begin(), maxima.end()};
  }
  Values sums(frames_ * out);
  for (int frame = 0; frame < frames_; ++frame)
    kernel_->accumulate(ByteView(levels).subspan(frame * in, in), std::span(sums).subspan(frame * out, out));
  for (auto sum = sums.begin(); sum != sums.end();) {
    for (const std::int64_t excess : excess_) *sum++ += static_cast<std::int32_t>(excess);
  }
  return sizes_.stage.ending == Ending::kSums ? sums : levels_of(sums);
}

StageValues::Values StageValues::levels_of(const Values& sums) const {
  const int channels = sizes_.stage.output.channels, count = sizes_.thresholds();
  const int mask = (1 << sizes_.stage.output_bits) - 1;
  Values levels(sums.size() / excess_.size() * channels);
  auto level = levels.begin();
  for (auto pixel = sums.begin(); pixel != sums.end(); pixel += std::ssize(excess_)) {
    for (int channel = 0; channel < channels; ++channel, ++level) {
      if (count == 0)
        *level = std::min(requantise(pixel[channel], parameters_.scales[channel], parameters_.stage),
                          parameters_.highest) &
                 mask;
      for (int index = 0; index < count; ++index)
        *level += pixel[channel] >= parameters_.thresholds[channel * count + index];
    }
  }
  return levels;
}

StageValues::Values StageValues::run_fixed(const Values& inputs) const {
  const FixedFormat format = fixed_format(sizes_.design);
  const int width = geometry_.input.channels, hidden = sizes_.stage.output.channels;
  Values outputs;
  std::vector<std::int64_t> sums(geometry_.output.channels);
  for (auto row = inputs.begin(); row != inputs.end();) {
    Values operands(sizes_.operands()), cells(hidden);
    operands.back() = format.one();
    for (int step = 0; step < geometry_.input.height; ++step, row += width) {
      std::copy_n(row, width, operands.begin());
      multiply_rows(parameters_.weights, operands, sums);
      for (int unit = 0; unit < hidden && sizes_.recurs(); ++unit)
        operands[width + unit] = format.lstm_cell(&sums[kGates * unit], cells[unit], parameters_.tanh);
    }
    if (sizes_.recurs()) {
      outputs.insert(outputs.end(), operands.begin() + width, operands.end() - 1);
    } else {
      for (const std::int64_t sum : sums) outputs.push_back(format.rounded(sum));
    }
  }
  return outputs;
}

}  // namespace hydrate
