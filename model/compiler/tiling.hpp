// Cuts a layer to fit the buffers, and estimates its cycles. docs/architecture.md describes the choices.
#pragma once

#include <cstdint>
#include <optional>

#include "model/compiler/boxes.hpp"
#include "model/compiler/window_nest.hpp"

namespace hydrate {

// Which of a layer's tensors pass through DRAM.
struct Spills {
  bool input = false;
  bool residual = false;
  bool output = false;
};

// How the input comes from DRAM.
enum class Feed {
  kOneRun,     // all that a tile reads
  kStrips,     // the same, in a load for each kernel row
  kEachPiece,  // what one descriptor reads
};

struct Tiling {
  BoxSize tile{};   // of the output: it is stored at once
  BoxSize chain{};  // of a tile: its sums are carried from piece to piece
  BoxSize piece{};  // of the window: a descriptor's share
  Feed feed = Feed::kOneRun;
  int most_packed = 1;
  Cycle cycles = 0;
};

class Tiler {
 public:
  Tiler(const Design& design, const Network& network, const Layer& layer);

  // The size that each buffer must have for any tiling to fit.
  std::int64_t least_buffer_bytes() const;

  // Of the tilings that fit, the one with the fewest cycles: the datapath's, one for each beat of activations
  // and of weights, and DRAM's latency for each descriptor, load and store.
  Tiling best(const Spills& spills) const;

  // The input that a box of the output reads in a piece of the window, at most, from its first element to its
  // last. `length` is a tap's.
  std::int64_t reach(const BoxSize& box, const BoxSize& piece, std::int64_t length) const;

 private:
  struct Pieces {
    BoxSize size{};
    int most_packed = 1;
    std::int64_t count = 1;
    std::int64_t steps = 0;  // of a sum
  };

  bool fits(std::int64_t elements, std::int64_t whole) const;
  Cycle transfer(std::int64_t transfers, std::int64_t elements) const;
  std::int64_t strips_bytes(const BoxSize& tile) const;
  std::int64_t tap_length(const BoxSize& tile) const;
  BoxSize chain_in(const BoxSize& tile) const;
  Pieces pieces(int most_packed, const std::optional<BoxSize>& fed_chain) const;
  Tiling priced(const BoxSize& tile, const Pieces& pieces, Feed feed) const;
  std::optional<Tiling> fed(const BoxSize& tile) const;

  const Design& design_;
  WindowNest nest_;
  BoxSize outputs_;
  std::int64_t input_elements_ = 0;
  Cycle latency_;
  Pieces pieces_;  // if only the parameter buffer limits them
};

// Of a buffer, for a run of a tensor that has `whole` elements: a part may start mid-beat.
std::int64_t run_bytes(const Design& design, std::int64_t elements, std::int64_t whole);

// From one strip to the next in a buffer, in elements. Each lies within its beats as it does in memory.
std::int64_t strip_pitch(const WindowNest& nest, std::int64_t length);

}  // namespace hydrate
