#include "model/compiler/resident_weights.hpp"

#include <algorithm>
#include <numeric>

#include "model/compiler/weight_blocks.hpp"
#include "model/design/buffer_shape.hpp"

namespace hydrate {
namespace {

void add_load(Builder& builder, bool scales, Address address, std::int64_t bytes) {
  const TaskInfo task{scales ? "nnpe scales" : "nnpe weights", Design::kNnpeEngine, true};
  builder.program.cnn_tables.push_back(
      Descriptor()
          .set(Header{
              .tag = builder.add_task(task), .load2_address = address, .load2_beats = builder.beats(bytes)})
          .set(NnpeTask{.loads_scales = scales}));
}

}  // namespace

std::vector<std::optional<ResidentLayer>> keep_weights_on_chip(Builder& builder, const Placement& placement) {
  const Network& network = builder.network;
  const Design& design = builder.design;
  std::vector<std::optional<ResidentLayer>> kept(network.layers.size());
  if (design.nnpe.resident_rows == 0) return kept;
  std::vector<int> order(kept.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int index) { return network.layers[index].output.shape.pixels(); });

  ResidentLayer next;
  ResidentLayer all;
  std::int64_t weight_pitch = 0;
  std::int64_t scale_pitch = 0;
  Bytes scales;
  Bytes weights;
  for (const int index : order) {
    const Layer& layer = network.layers[index];
    if (layer.kind != LayerKind::kConvolution) continue;
    const WindowNest nest(design, network.geometry(layer), layer.kind);
    const Tiling& tiling = placement.layers[index].tiling;
    const WeightBlock block{{0, layer.output.shape.channels}, whole_box(nest.window())};
    if (nest.bundles() * nest.passes > 1 || tiling.piece != nest.window() ||
        tiling.chain[2] < block.outputs.count)
      continue;
    const ParameterLayout layout = block.layout(nest, tiling);
    const std::int64_t rows = layout.groups() * layout.rows_per_group();
    all = {all.row + rows, all.group + layout.groups()};
    if (next.row + rows > design.nnpe.resident_rows || next.group + layout.groups() > resident_groups(design))
      continue;
    kept[index] = next;
    next = {next.row + rows, next.group + layout.groups()};
    weight_pitch = layout.weight_pitch();
    scale_pitch = layout.scale_pitch();
    if (!builder.with_values) continue;
    const Tiles whole = layout.whole();
    const Bytes packed = block.pack(builder, layer, nest, layout, whole);
    scales.insert(scales.end(), packed.begin(), packed.begin() + layout.groups() * scale_pitch);
    const auto first_row = packed.begin() + whole.scale_beats * design.bus_bytes();
    weights.insert(weights.end(), first_row, first_row + rows * weight_pitch);
  }
  builder.program.residence = {
      static_cast<int>(std::ssize(kept) - std::ranges::count_if(kept, std::logical_not{})), next.row,
      std::max(all.row, 2 * all.group - 1)};
  if (next.row == 0) return kept;

  const std::int64_t scale_bytes = next.group * scale_pitch;
  const std::int64_t weight_bytes = next.row * weight_pitch;
  add_load(builder, true, builder.add_constant(scale_bytes, [&] { return std::move(scales); }), scale_bytes);
  const Address address = builder.add_constant(weight_bytes, [&] { return std::move(weights); });
  add_load(builder, false, address, weight_bytes);
  for (auto& layer : kept) {
    if (layer) layer->first_weight = address + layer->row * weight_pitch;
  }
  return kept;
}

}  // namespace hydrate
