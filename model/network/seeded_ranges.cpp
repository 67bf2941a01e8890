#include "model/network/seeded_ranges.hpp"

#include <algorithm>

#include "model/network/graph.hpp"

namespace hydrate::seeding {
namespace {

constexpr int kChoices = 16;  // of a zero point
constexpr int kBelowSilu = 8;
constexpr int kBelowSigned = 120;

// The steps that a layer's output needs below zero, given those of the tensors before it.
int room_below_zero(const Layer& layer, const std::vector<int>& room) {
  if (layer.kind == LayerKind::kLstm) return kHiddenZeroPoint;
  if (layer.table) return kBelowSilu;
  if (layer.relu) return 0;
  int inputs = 0;
  for (const TensorId id : tensors_read(layer)) inputs = std::max(inputs, room[id]);
  if (layer.keeps_range()) return inputs;
  const bool keeps_sign = layer.kind == LayerKind::kAveragePool || layer.kind == LayerKind::kMultiply;
  return keeps_sign && inputs == 0 ? 0 : kBelowSigned;
}

void give_hidden_range(Tensor& tensor) { tensor = {tensor.shape, kHiddenStep, kHiddenZeroPoint}; }

}  // namespace

Ranges::Ranges(Network& network)
    : network_(network), owners_(range_owners(network)), lowest_zero_points_{kBelowSigned} {
  std::vector<int>& lowest = lowest_zero_points_;
  for (const Layer& layer : network.layers) lowest.push_back(room_below_zero(layer, lowest));
  for (std::size_t id = 0; id < lowest.size(); ++id)
    lowest[owners_[id]] = std::max(lowest[owners_[id]], lowest[id]);

  // Like a trained network's, the colours' scales differ, and padding is not with zero.
  if (network.takes_pictures) network.colours = {{{244, 500}, {250, 900}, {238, 2600}}};
  network.frame.zero_point = 122;
  network.frame.step = 1.0F / 56;
  if (lowest[0] == kHiddenZeroPoint) give_hidden_range(network.frame);
}

void Ranges::choose(TensorId id, double step, Random& random) {
  Tensor& output = network_.layers[id - 1].output;
  if (owners_[id] != id) {
    output.step = network_.tensor(owners_[id]).step;
    output.zero_point = network_.tensor(owners_[id]).zero_point;
  } else if (lowest_zero_points_[id] == kHiddenZeroPoint) {
    give_hidden_range(output);
  } else {
    output.step = static_cast<float>(step);
    output.zero_point = lowest_zero_points_[id] + random.below(kChoices);
  }
}

bool Ranges::may_stay_low(TensorId id) const {
  return owners_[id] == id && lowest_zero_points_[id] == 0 &&
         network_.tensor(network_.layers[id - 1].input).zero_point < kChoices;
}

}  // namespace hydrate::seeding
