// Writes one layer's descriptors for the NNPE, with the loads and stores that its tiles need.
#pragma once

#include <optional>

#include "model/compiler/boxes.hpp"
#include "model/compiler/builder.hpp"
#include "model/compiler/placement.hpp"

namespace hydrate {

class LayerWriter {
 public:
  LayerWriter(Builder& builder, const LayerPlan& plan, int index);

  Builder& builder() const { return builder_; }
  const Layer& layer() const { return layer_; }
  const Tiling& tiling() const { return plan_.tiling; }

  // Calls `write` for each tile of the output.
  template <typename Write>
  void for_each_tile(const Write& write) {
    for_each_box(whole_box(box_size(layer_.output.shape)), tiling().tile, [&](const LoopBox& tile) {
      begin_tile(tile);
      write(tile);
      end_tile(tile);
    });
  }

  // The descriptors that follow read these elements. Gives the place that element 0 would have in the buffer.
  std::int64_t read(TensorId id, const Interval& elements);
  // Loads them to this place, in a descriptor of their own. It must be where they lie within a beat.
  void load_strip(const Interval& elements, std::int64_t place);
  std::int64_t place_in_beat(std::int64_t element) const;

  void fill_table();

  OutputPart part_of(const LoopBox& box) const;
  // Sets the buffers of `task`, and all that follows from `part`.
  void add(NnpeTask task, const OutputPart& part, const Tiles& tiles = {},
           std::optional<Address> first_weight = {});

 private:
  const TensorHome& home(TensorId id) const { return builder_.program.homes[id]; }
  void begin_tile(const LoopBox& tile);
  void end_tile(const LoopBox& tile);
  std::int64_t origin(TensorId id, std::int64_t first) const;
  void set_load(TensorId id, const Interval& elements, std::int64_t& address, std::int64_t& beats) const;
  void push(Header header, const Tiles& tiles, const NnpeTask& task, TaskInfo info = {});

  Builder& builder_;
  int index_;
  const Layer& layer_;
  const LayerPlan& plan_;
  bool broadcasts_;
  bool begun_ = false;
  Header loads_;  // of the next descriptor
  int input_buffer_;
  std::int64_t residual_origin_ = 0, output_origin_ = 0;
};

}  // namespace hydrate
