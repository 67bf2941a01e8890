#include "model/compiler/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/design/buffer_shape.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kMostTaps = 4095;  // and kernel rows, that a descriptor can count

bool slides(LayerKind kind) { return kind <= LayerKind::kMaxPool; }

}  // namespace

std::int64_t run_bytes(const Design& design, std::int64_t elements, std::int64_t whole) {
  const int width = design.activation_bytes();
  return std::min(whole * width, elements * width + design.bus_bytes() - 1);
}

std::int64_t strip_pitch(const WindowNest& nest, std::int64_t length) {
  const std::int64_t beat =
      std::max(nest.design.bus_bytes() / nest.design.activation_bytes(), BufferShape::kBankBytes);
  return round_up(length, beat) + beat + nest.geometry.window.dilation_y * nest.row_length % beat;
}

Tiler::Tiler(const Design& design, const Network& network, const Layer& layer)
    : design_(design),
      nest_(design, network.geometry(layer), layer.kind),
      outputs_(box_size(layer.output.shape)),
      latency_(std::llround(design.dram.latency_ns * design.clock_mhz / 1e3)) {
  for (const TensorId id : inputs_of(layer)) input_elements_ += network.tensor(id).shape.elements();
  pieces_ = pieces(design.nnpe.packed_rows, std::nullopt);
}

bool Tiler::fits(std::int64_t elements, std::int64_t whole) const {
  return run_bytes(design_, elements, whole) <= std::int64_t{design_.nnpe.buffer_kib} * 1024;
}

Cycle Tiler::transfer(std::int64_t transfers, std::int64_t elements) const {
  return transfers * latency_ + ceil_div(elements * design_.activation_bytes(), design_.bus_bytes());
}

std::int64_t Tiler::reach(const BoxSize& box, const BoxSize& piece, std::int64_t length) const {
  const auto& [in, out, window, pad_value, groups] = nest_.geometry;
  const std::int64_t rows = (box[0] - 1) * window.stride_y + (piece[0] - 1) * window.dilation_y + 1;
  const std::int64_t columns =
      (box[1] - 1) * window.stride_x * in.channels + (piece[1] - 1) * nest_.tap_step + length;
  return (std::min<std::int64_t>(rows, in.height) - 1) * nest_.row_length +
         std::min(columns, nest_.row_length);
}

std::int64_t Tiler::tap_length(const BoxSize& tile) const {
  return nest_.tap_inputs({0, nest_.convolves() ? outputs_[2] : tile[2]}).count;
}

std::int64_t Tiler::strips_bytes(const BoxSize& tile) const {
  const BoxSize window = nest_.window();
  const std::int64_t length = reach({1, tile[1], 1}, {1, window[1], 1}, tap_length(tile));
  return (window[0] * strip_pitch(nest_, length) + BufferShape::kBankBytes) * design_.activation_bytes() +
         design_.bus_bytes();
}

// A maximum cannot be carried, so its whole window must fit.
std::int64_t Tiler::least_buffer_bytes() const {
  if (nest_.kind != LayerKind::kMaxPool) return 0;
  const BoxSize tile{1, 1, 1};
  return std::min(strips_bytes(tile), run_bytes(design_, reach(tile, nest_.window(), 1), input_elements_));
}

BoxSize Tiler::chain_in(const BoxSize& tile) const {
  const std::int64_t rows = design_.nnpe.carried_rows;
  BoxSize chain = first_cut({tile[0], tile[1], 1}, [&](const BoxSize& size) { return volume(size) <= rows; });
  chain[2] = std::min(tile[2], rows / volume(chain) * design_.nnpe.units);
  return chain;
}

// The window is cut between whole steps, unless a buffer is shorter than one.
Tiler::Pieces Tiler::pieces(int most_packed, const std::optional<BoxSize>& fed_chain) const {
  const BoxSize window = nest_.window();
  const KernelRows whole = nest_.rows(window, nest_.convolves() ? most_packed : 1);
  const std::int64_t lanes = fits(whole.step_lanes(), input_elements_) ? whole.step_lanes() : 8;
  const auto size_of = [&](const BoxSize& cut) {
    return BoxSize{std::min(cut[0] * whole.packed(), window[0]), cut[1], std::min(cut[2] * lanes, window[2])};
  };
  const auto steps_of = [&](const BoxSize& size) {
    return ceil_div(size[0], whole.packed()) * size[1] * ceil_div(size[2], whole.step_lanes());
  };
  const BoxSize steps{ceil_div(window[0], whole.packed()), window[1], ceil_div(window[2], lanes)};
  const BoxSize size = size_of(first_cut(steps, [&](const BoxSize& cut) {
    const BoxSize piece = size_of(cut);
    if (nest_.kind == LayerKind::kMaxPool) return true;
    if (std::max(piece[0], piece[1]) > kMostTaps) return false;
    if (nest_.convolves() && steps_of(piece) > design_.nnpe.parameter_rows) return false;
    return !fed_chain ||
           fits(reach(*fed_chain, piece, nest_.convolves() ? piece[2] : (*fed_chain)[2]), input_elements_);
  }));
  const std::int64_t count = count_boxes(window, size);
  return {
      size, whole.packed(), count * nest_.passes,
      (size[2] % whole.step_lanes() == 0 || size[2] == window[2] ? whole.steps() : count * steps_of(size)) *
          nest_.passes};
}

// Without the transfers of activations.
Tiling Tiler::priced(const BoxSize& tile, const Pieces& pieces, Feed feed) const {
  const Design::Nnpe& nnpe = design_.nnpe;
  Tiling tiling{tile, pieces.count > 1 || feed == Feed::kEachPiece ? chain_in(tile) : tile, pieces.size, feed,
                pieces.most_packed};
  const BoxSize& chain = tiling.chain;
  const std::int64_t boxes = count_boxes(outputs_, {tile[0], tile[1], outputs_[2]}) *
                             count_boxes({tile[0], tile[1], 1}, {chain[0], chain[1], 1});
  const std::int64_t slice = std::min(chain[2], nest_.bundle_outputs);
  const int together = nest_.kind >= LayerKind::kMaxPool ? nnpe.pool_lanes : nnpe.units;
  const std::int64_t slices = nest_.bundles() * ceil_div(nest_.bundle_outputs, slice);
  const std::int64_t groups = nest_.bundles() * (nest_.bundle_outputs / slice * ceil_div(slice, together) +
                                                 ceil_div(nest_.bundle_outputs % slice, together));
  const std::int64_t descriptors = boxes * slices * pieces.count;
  tiling.cycles = outputs_[0] * outputs_[1] * groups * pieces.steps * design_.lane.cycles_per_step +
                  descriptors * latency_;
  if (nest_.convolves()) {
    const std::int64_t row =
        row_pitch(nnpe.units * nnpe.lanes * design_.nnpe_weight_bits() / 8, design_.bus_bytes());
    tiling.cycles += boxes * ceil_div(groups * pieces.steps * row, design_.bus_bytes());
  }
  if (feed == Feed::kEachPiece) {
    const std::int64_t length = nest_.convolves() ? pieces.size[2] : chain[2];
    tiling.cycles += descriptors * transfer(1, reach(chain, pieces.size, length));
  }
  return tiling;
}

// With the transfers of the input.
std::optional<Tiling> Tiler::fed(const BoxSize& tile) const {
  const std::int64_t tiles = count_boxes(outputs_, tile);
  const BoxSize window = nest_.window();
  std::optional<Tiling> best;
  const auto offer = [&](Tiling tiling, Cycle loading) {
    tiling.cycles += loading;
    if (!best || tiling.cycles < best->cycles) best = tiling;
  };
  if (!slides(nest_.kind)) {
    offer(priced(tile, pieces_, Feed::kOneRun), transfer(tiles, input_elements_));
    return best;
  }
  const std::int64_t length =
      tile[1] == outputs_[1] && tile[2] == outputs_[2] ? nest_.row_length : tap_length(tile);
  if (const std::int64_t run = reach(tile, window, length); fits(run, input_elements_))
    offer(priced(tile, pieces_, Feed::kOneRun), tiles * transfer(1, run));
  if (tile[0] == 1 && window[0] > 1 && strips_bytes(tile) <= std::int64_t{design_.nnpe.buffer_kib} * 1024) {
    const std::int64_t strip = reach(tile, {1, window[1], 1}, tap_length(tile));
    offer(priced(tile, pieces(1, std::nullopt), Feed::kStrips), tiles * window[0] * transfer(2, strip));
  }
  if (!best && nest_.kind != LayerKind::kMaxPool) {
    const BoxSize chain = chain_in(tile);
    const Pieces small = pieces(1, chain);
    if (fits(reach(chain, small.size, nest_.convolves() ? small.size[2] : chain[2]), input_elements_))
      offer(priced(tile, small, Feed::kEachPiece), 0);
  }
  return best;
}

Tiling Tiler::best(const Spills& spills) const {
  const std::int64_t elements = volume(outputs_);
  const int stored = (spills.residual ? 1 : 0) + (spills.output ? 1 : 0);
  const std::int64_t least_input =
      std::min(input_elements_, outputs_[0] * outputs_[1] * nest_.geometry.input.channels);
  const Cycle whole = priced(outputs_, {pieces_.size, 1, 1, pieces_.steps}, Feed::kOneRun).cycles;
  Tiling best{.cycles = std::numeric_limits<Cycle>::max()};
  first_cut(outputs_, [&](const BoxSize& tile) {
    const std::int64_t tiles = count_boxes(outputs_, tile);
    const Cycle moving = stored * transfer(tiles, elements);
    const Cycle least = whole + (tiles - nest_.bundles()) * latency_ + moving +
                        (spills.input ? transfer(tiles, least_input) : 0);
    if (least >= best.cycles) return true;
    if (stored > 0 && !fits(volume(tile), elements)) return false;
    std::optional tiling = spills.input ? fed(tile) : priced(tile, pieces_, Feed::kOneRun);
    if (tiling && (tiling->cycles += moving) < best.cycles) best = *tiling;
    return !spills.input && stored == 0;
  });
  return best;
}

}  // namespace hydrate
