// Layers that move bytes run as maxima of one tap, each over a regular pattern of sources.
#include <algorithm>

#include "model/compiler/layer_kinds.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kLongestLoop = 65535;
constexpr std::int64_t kLongestRow = (1 << 25) - 1;

// Evenly spaced outputs along one axis, whose sources are evenly spaced too, or all padding.
struct Strand {
  std::int64_t target = 0, target_step = 0;
  std::int64_t source = 0, source_step = 0;
  std::int64_t count = 1;

  bool pads() const { return source == Sources::kPadding; }
  bool is_vector() const { return count == 1 || (target_step == 1 && (source_step == 1 || pads())); }
};

std::vector<Strand> strands_of(std::span<const int> sources, const Interval& outputs, std::int64_t pitch,
                               std::int64_t period) {
  std::vector<Strand> strands;
  for (std::int64_t phase = 0; phase < period; ++phase) {
    for (std::int64_t at = outputs.first + phase; at < outputs.end();) {
      Strand& strand = strands.emplace_back(Strand{at * pitch, period * pitch, sources[at]});
      for (at += period; at < outputs.end(); at += period, ++strand.count) {
        const std::int64_t step = sources[at] - sources[at - period];
        if ((sources[at] == Sources::kPadding) != strand.pads() || step < 0) break;
        if (strand.count > 1 && step != strand.source_step) break;
        strand.source_step = step;
      }
    }
  }
  return strands;
}

// A resize or a shuffle repeats its pattern, and then takes fewer strands if they interleave.
std::vector<Strand> fewest_strands(std::span<const int> sources, const Interval& outputs,
                                   std::int64_t pitch) {
  constexpr std::int64_t kLongestPeriod = 64;
  std::vector<Strand> best = strands_of(sources, outputs, pitch, 1);
  for (std::int64_t period = 2; period < std::min(std::ssize(best), kLongestPeriod + 1); ++period) {
    std::vector<Strand> strands = strands_of(sources, outputs, pitch, period);
    if (strands.size() < best.size()) best = std::move(strands);
  }
  return best;
}

// From the lowest source to the highest; empty if all are padding.
Interval spread_of(std::span<const int> sources, const Interval& outputs) {
  Interval spread;
  for (const std::int64_t source : sources.subspan(outputs.first, outputs.count)) {
    if (source == Sources::kPadding) continue;
    const std::int64_t first = spread.count == 0 ? source : std::min(spread.first, source);
    spread = {first, std::max(spread.end(), source + 1) - first};
  }
  return spread;
}

// Fills some of the output's channels from one input.
class Move {
 public:
  Move(LayerWriter& writer, TensorId input, Sources sources, std::int64_t first_channel)
      : writer_(writer),
        input_(input),
        axes_{std::move(sources.rows), std::move(sources.columns), std::move(sources.channels)},
        first_channel_(first_channel) {}

  void write_tile(LoopBox tile) const {
    tile[2] = Interval{tile[2].first - first_channel_, tile[2].count}.within({0, std::ssize(axes_[2])});
    if (tile[2].count > 0) write(tile);
  }

 private:
  // A box whose sources do not fit a buffer is halved along the axis that spreads them most.
  void write(const LoopBox& box) const {
    const Builder& builder = writer_.builder();
    LoopBox spreads;
    Interval read{0, 1};
    for (int axis = 0; axis < 3; ++axis) {
      spreads[axis] = spread_of(axes_[axis], box[axis]);
      read = {read.first + spreads[axis].first, read.count + spreads[axis].count - 1};
    }
    if (volume(box_size(spreads)) == 0) read = {};
    const bool fits =
        run_bytes(builder.design, read.count, builder.network.tensor(input_).shape.elements()) <=
        std::int64_t{builder.design.nnpe.buffer_kib} * 1024;
    if (fits && box[2].count <= kLongestLoop) return write_strands(box, writer_.read(input_, read));
    const auto axis = fits ? 2 : std::ranges::max_element(spreads, {}, &Interval::count) - spreads.begin();
    BoxSize half = box_size(box);
    half[axis] = ceil_div(half[axis], 2);
    for_each_box(box, half, [&](const LoopBox& smaller) { write(smaller); });
  }

  void write_strands(const LoopBox& box, std::int64_t origin) const {
    const OutputPart pitches = writer_.part_of(box);
    const std::vector<Strand> columns = fewest_strands(axes_[1], box[1], pitches.column_pitch);
    const std::vector<Strand> channels = fewest_strands(axes_[2], box[2], 1);
    for (const Strand& row : fewest_strands(axes_[0], box[0], pitches.row_pitch)) {
      for (const Strand& column : columns) {
        for (const Strand& channel : channels) write_copies({row, column, channel}, origin);
      }
    }
  }

  // The NNPE has two loops, and a vector. Where that leaves a loop over, the shortest takes a descriptor a
  // turn.
  void write_copies(const std::array<Strand, 3>& strands, std::int64_t origin) const {
    Strand start{.target = first_channel_, .source = origin};
    for (const Strand& strand : strands) {
      start.target += strand.target;
      start.source += strand.source;
    }
    std::vector<Strand> loops(strands.begin(), strands.end());
    Strand repeats;
    if (strands[2].is_vector()) {
      start.count = strands[2].count;
      loops.pop_back();
    } else {
      const auto shortest = std::ranges::min_element(loops, {}, &Strand::count);
      repeats = *shortest;
      loops.erase(shortest);
    }
    for (std::int64_t turn = 0; turn < repeats.count; ++turn) {
      copy(start, loops[0], loops[1], std::ranges::any_of(strands, &Strand::pads));
      start.target += repeats.target_step;
      start.source += repeats.source_step;
    }
  }

  void copy(const Strand& vector, const Strand& outer, const Strand& inner, bool pads) const {
    writer_.add(
        {.pool = 1,
         .maximum = 1,
         .unaligned = 1,
         .input_address = pads ? 0 : vector.source,
         .input_rows = 1,
         .row_length = kLongestRow,
         .first_row = pads ? -1 : 0,
         .kernel_rows = 1,
         .taps = 1,
         .span = 1,
         .line_step = pads ? 0 : outer.source_step,
         .column_step = pads ? 0 : inner.source_step,
         .pad_value = writer_.builder().network.tensor(input_).zero_point,
         .held_pixels = 1,
         .packed_rows = 1},
        {vector.target, outer.count, inner.count, vector.count, outer.target_step, inner.target_step});
  }

  LayerWriter& writer_;
  TensorId input_;
  std::array<std::vector<int>, 3> axes_;
  std::int64_t first_channel_;
};

std::vector<int> multiples(int count, int step) {
  std::vector<int> values(count);
  for (int index = 0; index < count; ++index) values[index] = index * step;
  return values;
}

}  // namespace

void write_moving_layer(LayerWriter& writer) {
  const Layer& layer = writer.layer();
  const Shape& out = layer.output.shape;
  std::vector<Move> moves;
  for (int first_channel = 0; const TensorId id : inputs_of(layer)) {
    const auto share = static_cast<int>(writer.builder().network.tensor(id).shape.elements() / out.pixels());
    moves.emplace_back(writer, id,
                       layer.kind == LayerKind::kGather
                           ? layer.sources
                           : Sources{multiples(out.height, out.width * share), multiples(out.width, share),
                                     multiples(share, 1)},
                       first_channel);
    first_channel += share;
  }
  writer.for_each_tile([&](const LoopBox& tile) {
    for (const Move& move : moves) move.write_tile(tile);
  });
}

}  // namespace hydrate
