#include "model/compiler/bands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/compiler/kernel_rows.hpp"

namespace hydrate {

LayerBands::LayerBands(const Design& design, const Network& network, const Layer& layer)
    : design_(design),
      geometry_(network.geometry(layer)),
      input_row_bytes_(geometry_.input.elements() / geometry_.input.height * design.activation_bytes()),
      output_row_bytes_(geometry_.output.elements() / geometry_.output.height * design.activation_bytes()),
      latency_(std::llround(design.dram.latency_ns * design.clock_mhz / 1e3)) {
  if (layer.kind != LayerKind::kConvolution) return;
  weight_beats_ = KernelRows(design, geometry_).layout().whole().beats;
}

InputRows LayerBands::input_rows(int first_row, int rows) const {
  const Window& window = geometry_.window;
  const int top = first_row * window.stride_y - window.pad_top;
  const int first = std::max(top, 0);
  return {top, first,
          std::min(geometry_.input.height, top + (rows - 1) * window.stride_y + window.height) - first};
}

// A part of a tensor may start mid-beat.
std::int64_t LayerBands::buffer_bytes(int rows) const {
  const auto needed = [&](std::int64_t count, int height, std::int64_t row_bytes) {
    return std::min(height * row_bytes, count * row_bytes + design_.bus_bytes() - 1);
  };
  const std::int64_t under = std::int64_t{rows - 1} * geometry_.window.stride_y + geometry_.window.height;
  return std::max(needed(under, geometry_.input.height, input_row_bytes_),
                  needed(rows, geometry_.output.height, output_row_bytes_));
}

Banding LayerBands::best(const Spills& spills) const {
  Banding best{0, std::numeric_limits<Cycle>::max()};
  for (int rows = geometry_.output.height; rows > 0; --rows) {
    if (buffer_bytes(rows) > std::int64_t{design_.nnpe.buffer_kib} * 1024) continue;
    if (ceil_div(geometry_.output.height, rows) * (latency_ + weight_beats_) >= best.transfer_cycles) break;
    if (const Cycle cycles = transfer_cycles(spills, rows); cycles < best.transfer_cycles)
      best = {rows, cycles};
  }
  return best;
}

Cycle LayerBands::transfer_cycles(const Spills& spills, int rows) const {
  const auto transfer = [&](bool happens, std::int64_t bytes) {
    return happens ? latency_ + ceil_div(bytes, design_.bus_bytes()) : 0;
  };
  Cycle cycles = 0;
  for (int first = 0; first < geometry_.output.height; first += rows) {
    const int count = std::min(rows, geometry_.output.height - first);
    cycles += latency_ + weight_beats_ +
              transfer(spills.input, input_rows(first, count).count * input_row_bytes_) +
              transfer(spills.residual, count * output_row_bytes_) +
              transfer(spills.output, count * output_row_bytes_);
  }
  return cycles;
}

}  // namespace hydrate
