// Turns each layer into descriptors.
#include <algorithm>

#include "model/compiler/builder.hpp"
#include "model/compiler/layer_kinds.hpp"
#include "model/kernels/elements.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

// The layer that needs most is the one to name, so that one change of the key is enough.
void require_buffers(const Builder& builder) {
  const auto needs = [&](const Layer& layer) {
    if (layer.kind != LayerKind::kMaxPool) return std::int64_t{0};
    return ceil_div(Tiler(builder.design, builder.network, layer).least_buffer_bytes(), 1024);
  };
  const Layer& layer = *std::ranges::max_element(builder.network.layers, {}, needs);
  builder.require(layer.name, "nnpe.buffer_kib", builder.design.nnpe.buffer_kib, needs(layer));
}

void allocate_tensors(Builder& builder, const Placement& placement) {
  Program& program = builder.program;
  program.homes = {{.address = program.frames.base}};
  for (TensorId id = 1; id < builder.network.last_tensor(); ++id) {
    const Layer& layer = builder.network.layers[id - 1];
    TensorHome& home = program.homes.emplace_back(TensorHome{placement.buffers[id]});
    if (!home.buffer) home.address = builder.activation_slots(layer.output.shape.elements(), 1).base;
    if (layer.kind == LayerKind::kConstant && builder.with_values)
      program.image.push_back({home.address, elements_of(layer.values, builder.design.activation_bytes())});
  }
  program.homes.push_back({.address = program.features.base});
  for (const TensorId id : outputs_of(builder.network)) program.outputs.push_back(program.homes[id].address);
}

}  // namespace

void compile_cnn(Builder& builder) {
  require_buffers(builder);
  const Placement placement = place_tensors(builder.network, builder.design);
  builder.program.estimated_cycles = placement.cycles;
  const auto resident = keep_weights_on_chip(builder, placement);
  allocate_tensors(builder, placement);
  const std::vector<TensorHome>& homes = builder.program.homes;
  for (int index = 0; index < std::ssize(builder.network.layers); ++index) {
    const Layer& layer = builder.network.layers[index];
    if (layer.kind == LayerKind::kLstm)
      compile_steps(builder, index, homes[layer.input].address, homes[index + 1].address);
    if (!runs_on_nnpe(layer)) continue;
    LayerWriter writer(builder, placement.layers[index], index);
    layer.kind <= LayerKind::kMaxPool ? write_window_layer(writer, resident[index])
                                      : write_moving_layer(writer);
  }
}

}  // namespace hydrate
