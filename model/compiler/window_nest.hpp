// A layer that slides a window, as the NNPE's loops see it.
#pragma once

#include <cstdint>
#include <vector>

#include "model/compiler/boxes.hpp"
#include "model/compiler/kernel_rows.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// All of a descriptor's outputs see the same inputs. So a convolution's groups go in bundles, in which each
// output has zeros for the other groups' inputs.
struct WindowNest {
  WindowNest(const Design& design, const Geometry& geometry, LayerKind kind);

  bool convolves() const { return kind == LayerKind::kConvolution; }
  std::int64_t bundles() const { return ceil_div(geometry.output.channels, bundle_outputs); }
  // What these output channels read of a tap.
  Interval tap_inputs(const Interval& outputs) const;
  // Kernel rows, taps and a tap's inputs, for outputs of one bundle. A pool takes one input of each tap.
  BoxSize window(const Interval& outputs) const;
  BoxSize window() const { return window({0, 1}); }
  KernelRows rows(const BoxSize& piece, int most_packed) const {
    return {design, piece, row_length, unaligned, geometry.window.dilation_y == 1 ? most_packed : 1};
  }

  // The share of the weights that the lanes apply which are the layer's own.
  double real_weights() const;

  // The weights of some outputs of one bundle, for a piece of its window.
  std::vector<std::int8_t> weights(std::span<const std::int8_t> all, const Interval& outputs,
                                   const LoopBox& piece) const;

  const Design& design;
  Geometry geometry;
  LayerKind kind;
  std::int64_t row_length;  // elements
  std::int64_t bundle_outputs, bundle_inputs;
  std::int64_t tap_step = 0;
  bool one_tap = false;  // a kernel row's inputs are adjacent
  bool unaligned = true;
  // Sparse lanes take weights that cannot be pruned in two passes, of half the lanes each.
  int passes = 1;

 private:
  void bundle(std::int64_t groups);
};

}  // namespace hydrate
