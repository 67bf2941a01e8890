#include "model/compiler/window_nest.hpp"

#include <algorithm>
#include <limits>

#include "model/design/buffer_shape.hpp"

namespace hydrate {

WindowNest::WindowNest(const Design& for_design, const Geometry& of_layer, LayerKind layer_kind)
    : design(for_design),
      geometry(of_layer),
      kind(layer_kind),
      row_length(std::int64_t{geometry.input.width} * geometry.input.channels),
      bundle_outputs(geometry.output.channels),
      bundle_inputs(geometry.input.channels),
      tap_step(std::int64_t{geometry.window.dilation_x} * geometry.input.channels) {
  if (!convolves()) return;
  const int group_inputs = geometry.input.channels / geometry.groups;
  const bool sparse_enough = group_inputs % 4 == 0 || (group_inputs <= 2 && geometry.groups > 1);
  passes = design.nnpe.sparse && !sparse_enough ? 2 : 1;

  // The smallest of the bundles that take the fewest steps. Beyond a group for each unit, only all can gain.
  std::int64_t best = 0;
  std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
  for (int choice = 1; choice <= std::min(design.nnpe.units + 1, geometry.groups); ++choice) {
    const int groups = choice > design.nnpe.units ? geometry.groups : choice;
    bundle(groups);
    const std::int64_t steps = bundles() * ceil_div(bundle_outputs, design.nnpe.units) *
                               rows(window(), design.nnpe.packed_rows).steps();
    if (steps < fewest) best = groups;
    fewest = std::min(fewest, steps);
  }
  bundle(best);
}

void WindowNest::bundle(std::int64_t groups) {
  const int channels = geometry.input.channels;
  bundle_outputs = groups * (geometry.output.channels / geometry.groups);
  bundle_inputs = groups * (channels / geometry.groups);
  one_tap = bundle_inputs == channels && (geometry.window.dilation_x == 1 || geometry.window.width == 1);
  tap_step = one_tap ? channels : std::int64_t{geometry.window.dilation_x} * channels;
  unaligned = channels % BufferShape::kBankBytes != 0 || bundle_inputs % BufferShape::kBankBytes != 0;
}

Interval WindowNest::tap_inputs(const Interval& outputs) const {
  if (!convolves()) return outputs;
  if (one_tap) return {0, geometry.window.width * bundle_inputs};
  const std::int64_t first = outputs.first / bundle_outputs;
  const std::int64_t count = outputs.last() / bundle_outputs + 1 - first;
  return Interval{first * bundle_inputs, count * bundle_inputs}.within({0, geometry.input.channels});
}

BoxSize WindowNest::window(const Interval& outputs) const {
  return {geometry.window.height, one_tap ? 1 : geometry.window.width,
          convolves() ? tap_inputs(outputs).count : 1};
}

double WindowNest::real_weights() const {
  if (!convolves()) return 1;
  const std::int64_t groups = geometry.groups, each = bundle_outputs * groups / geometry.output.channels;
  const std::int64_t rest = groups % each;
  return static_cast<double>(groups) / static_cast<double>(((groups - rest) * each + rest * rest) * passes);
}

std::vector<std::int8_t> WindowNest::weights(std::span<const std::int8_t> all, const Interval& outputs,
                                             const LoopBox& piece) const {
  const auto& [rows, taps, inputs] = piece;
  const std::int64_t channels = geometry.input.channels;
  const std::int64_t group_inputs = channels / geometry.groups;
  const std::int64_t width = geometry.window.width;
  const Interval wanted{tap_inputs(outputs).first + inputs.first, inputs.count};
  const Interval columns =
      one_tap ? Interval{wanted.first / channels, wanted.last() / channels + 1 - wanted.first / channels}
              : taps;

  std::vector<std::int8_t> taken(outputs.count * volume(box_size(piece)));
  std::int8_t* to = taken.data();
  for (std::int64_t output = outputs.first; output < outputs.end(); ++output) {
    const std::int64_t group = output / (geometry.output.channels / geometry.groups);
    for (std::int64_t row = rows.first; row < rows.end(); ++row, to += taps.count * inputs.count) {
      for (std::int64_t column = columns.first; column < columns.end(); ++column) {
        const Interval own{(one_tap ? column * channels : 0) + group * group_inputs, group_inputs};
        const Interval both = own.within(wanted);
        if (both.count == 0) continue;
        const std::int64_t tap = (output * geometry.window.height + row) * width + column;
        std::copy_n(&all[tap * group_inputs + both.first - own.first], both.count,
                    to + (one_tap ? 0 : (column - taps.first) * inputs.count) + both.first - wanted.first);
      }
    }
  }
  return taken;
}

}  // namespace hydrate
