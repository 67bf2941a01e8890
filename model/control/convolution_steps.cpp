#include "model/control/convolution_steps.hpp"

#include <algorithm>
#include <cstdlib>

#include "model/design/buffer_shape.hpp"

namespace hydrate {

ConvolutionSteps::ConvolutionSteps(const Design& design, const Geometry& geometry,
                                   std::span<const std::int8_t> weights, ByteView input)
    : geometry_(geometry),
      weights_(weights),
      input_(input),
      rows_(design, geometry),
      units_(std::min(design.nnpe.units, geometry.output.channels)),
      lanes_(rows_.step_lanes()),
      ring_(BufferShape(design).ring_bytes / design.activation_bytes()),
      span_(geometry.window.width * geometry.input.channels),
      held_(design.nnpe.held_pixels) {
  for (int run = 0; run < rows_.packed(); ++run)
    used_octets_ =
        std::max<int>(used_octets_, ceil_div(rows_.first_lane(run) + std::min(span_, lanes_), kOctet));
}

std::int64_t ConvolutionSteps::steps() const {
  return ceil_div(geometry_.output.channels, units_) * geometry_.output.pixels() * rows_.steps();
}

// The loops are those of rtl/nnpe/nnpe_sequencer.sv.
ConvolutionSteps::Spot ConvolutionSteps::spot(std::int64_t step) const {
  const auto& [in, out, window, pad_value, groups] = geometry_;
  const auto [group, in_group] = std::div(step, out.pixels() * rows_.steps());
  const auto [block, in_block] = std::div(in_group, held_ * rows_.steps());
  const auto [pass, in_pass] =
      std::div(in_block, std::min<std::int64_t>(held_, out.pixels() - block * held_));
  const auto pixel = static_cast<int>(block * held_ + in_pass);
  const auto place = static_cast<int>(pass % rows_.vectors() * lanes_);
  const auto kernel_row = static_cast<int>(pass / rows_.vectors() * rows_.packed());
  const int column = (pixel % out.width * window.stride_x - window.pad_left) * in.channels + place;
  const int row = pixel / out.width * window.stride_y - window.pad_top + kernel_row;
  return {.group = static_cast<int>(group),
          .kernel_row = kernel_row,
          .place = place,
          .lanes = std::min(span_ - place, lanes_),
          .row = row,
          .column = column,
          .row_inside = row >= 0 && row < in.height,
          .address = std::int64_t{row} * in.width * in.channels + column};
}

// A step wakes only the banks that it needs, and none for a row of padding. The others in the ring still show
// what they last read. If that is long ago, the values behind the step's own stand in for it.
std::int64_t ConvolutionSteps::address_seen(std::int64_t step, Spot at, int lane) const {
  constexpr int kMostStepsBack = 8;
  const std::int64_t earliest = std::max<std::int64_t>(0, step - kMostStepsBack);
  while (!at.row_inside && step > earliest) at = spot(--step);
  const std::int64_t own = at.address + lane;
  for (;; at = spot(--step)) {
    const std::int64_t ahead = (own - at.address) & (ring_ - 1);
    if (at.row_inside && ahead < at.lanes) return at.address + ahead;
    if (step == earliest) return own;
  }
}

Octet ConvolutionSteps::octet(std::int64_t step, int choice) const {
  const Spot at = spot(step);
  const int lane = choice % used_octets_ * kOctet;
  const std::int64_t channel = std::int64_t{at.group} * units_ + choice / used_octets_;
  const int row_length = geometry_.input.width * geometry_.input.channels;
  const auto& [in, out, window, pad_value, groups] = geometry_;

  Octet octet{.turn = static_cast<int>(at.address & (ring_ - 1))};
  for (int run = 0; run < std::min(rows_.packed(), window.height - at.kernel_row); ++run) {
    const int first = lane - rows_.first_lane(run);  // in the run
    const bool row_inside = at.row + run >= 0 && at.row + run < in.height;
    for (int index = std::max(0, -first); index < std::min(kOctet, at.lanes - first); ++index) {
      const int column = at.column + first + index;
      const bool inside = row_inside && column >= 0 && column < row_length;
      octet.activations[index] = inside ? input_[at.address + run * row_length + first + index] : pad_value;
      if (channel >= out.channels) continue;
      octet.weights[index] =
          weights_[(channel * window.height + at.kernel_row + run) * span_ + at.place + first + index];
      ++octet.used;
    }
  }
  if (rows_.packed() > 1) {
    octet.read = octet.activations;
  } else {
    copy_octet(octet.read, input_, address_seen(step, at, choice * (lanes_ / kOctet) / choices() * kOctet));
  }
  return octet;
}

}  // namespace hydrate
