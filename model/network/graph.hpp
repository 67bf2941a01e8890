// What follows from a network's connections and sizes, and the steps of building one that several readers
// share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/network/network.hpp"

namespace hydrate {

// Its inputs in their order, without the residual.
std::vector<TensorId> inputs_of(const Layer& layer);

// Those, and the residual.
std::vector<TensorId> tensors_read(const Layer& layer);

// The further outputs, then the last tensor.
std::vector<TensorId> outputs_of(const Network& network);

// The outputs of layers, but the last, that no layer reads.
std::vector<TensorId> unread_tensors(const Network& network);

// For each tensor, the last layer that reads it, or else the one that writes it. Outputs outlast all layers.
std::vector<int> last_uses(const Network& network);

// Layers that move bytes tie their inputs' range to their output's. Gives the first of each tensor's kin.
std::vector<TensorId> range_owners(const Network& network);

// The sizes of Layer::weights and Layer::scales, once it has values.
std::int64_t weight_count(const Network& network, const Layer& layer);
std::int64_t scale_count(const Layer& layer);

// The multiplications by weights in `layers`, for one input. Those by padding count.
std::int64_t count_products(const Network& network);

// Appends an LSTM over `steps` rows of the input, each of which begins with `inputs` values. Rows of another
// length than kStepPitch allows are first padded, by a layer of their own. Gives the output.
TensorId append_lstm(Network& network, const std::string& name, TensorId input, int steps, int inputs,
                     int hidden);

// A video pipeline's CNN without the LSTM and the HD classifier, and with its own classifier, if it had one.
Network cnn_alone(Network pipeline);

// Keeps at most the first so many dimensions of each hypervector, and notes it. No dimension depends on
// another, so they make a smaller classifier.
void cut_dimensions(Network& network, int dimensions);

}  // namespace hydrate
