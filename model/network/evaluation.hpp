// The steps of computing a network, for the reference and for whatever calibrates a network a layer at a
// time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/kernels/convolution.hpp"
#include "model/media/picture.hpp"
#include "model/network/network.hpp"

namespace hydrate {

// Tensor 0, from the picture's centre.
Bytes frame_of(const Network& network, const Picture& picture);

// What enters the output stage of a layer that has one, in the output's shape.
std::vector<std::int32_t> sums_of(const Network& network, const Layer& layer, std::span<const Bytes> tensors,
                                  std::optional<Convolution>& kernel);

// A layer's output, from the tensors before it. Its kernel, if it has weights, is prepared if it is not yet.
Bytes evaluate(const Network& network, const Layer& layer, std::span<const Bytes> tensors,
               std::optional<Convolution>& kernel);

// Frees the tensors that no layer after this one reads, except the outputs.
void drop_dead_tensors(const Network& network, int layer_index, std::span<Bytes> tensors);

// The layer's weights, to be multiplied by its input followed by its hidden state, for so many sequences at
// once.
Convolution lstm_kernel(const LstmLayer& layer, int sequences = 1);

// The hidden state after each input, from a zero state. Each of those holds the kernel's sequences in turn.
std::vector<Bytes> evaluate(const LstmLayer& layer, const Convolution& kernel, std::span<const Bytes> inputs);

Bytes encode(const Classifier& classifier, ByteView hidden);

}  // namespace hydrate
