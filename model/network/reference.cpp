#include "model/network/reference.hpp"

#include "model/base/error.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/network/evaluation.hpp"

namespace hydrate {

struct Reference::Kernels {
  std::vector<std::optional<Convolution>> cnn;  // by layer
  std::vector<Convolution> lstm;
};

Reference::Reference(const Network& network) : network_(network), kernels_(std::make_unique<Kernels>()) {}

Reference::~Reference() = default;

std::vector<Bytes> Reference::tensors(const Picture& picture) { return tensors(frame_of(network_, picture)); }

std::vector<Bytes> Reference::tensors(Bytes frame) {
  kernels_->cnn.resize(network_.layers.size());
  std::vector<Bytes> tensors{std::move(frame)};
  for (std::size_t index = 0; index < network_.layers.size(); ++index) {
    tensors.push_back(evaluate(network_, network_.layers[index], tensors, kernels_->cnn[index]));
  }
  return tensors;
}

WindowValues Reference::window(std::span<const Bytes> features) {
  WindowValues values;
  std::span<const Bytes> inputs = features;
  for (std::size_t index = 0; index < network_.lstm.size(); ++index) {
    const LstmLayer& layer = network_.lstm[index];
    if (index == kernels_->lstm.size()) kernels_->lstm.push_back(lstm_kernel(layer));
    values.hidden.push_back(evaluate(layer, kernels_->lstm[index], inputs));
    inputs = values.hidden.back();
  }

  const Classifier& classifier = network_.classifier;
  values.distances.resize(classifier.classes);
  for (const Bytes& hidden : inputs) {
    const Bytes& encoded = values.encoded.emplace_back(encode(classifier, hidden));
    for (std::size_t index = 0; index < values.distances.size(); ++index) {
      const ByteView exemplar =
          ByteView(classifier.exemplars).subspan(index * encoded.size(), encoded.size());
      values.distances[index] += hamming_distance(encoded, exemplar);
    }
  }
  values.ranking = rank_classes(values.distances);
  return values;
}

Bytes features_of(const Network& network, const Picture& picture) {
  std::vector<Bytes> tensors{frame_of(network, picture)};
  for (int index = 0; index < std::ssize(network.layers); ++index) {
    std::optional<Convolution> kernel;
    tensors.push_back(evaluate(network, network.layers[index], tensors, kernel));
    drop_dead_tensors(network, index, tensors);
  }
  return std::move(tensors.back());
}

Region centre_region(const Network& network, int picture_width, int picture_height) {
  const Shape& frame = network.frame.shape;
  if (picture_width < frame.width || picture_height < frame.height) {
    refuse("a picture of {}x{} pixels is smaller than the network's frame of {}x{}", picture_width,
           picture_height, frame.width, frame.height);
  }
  return {(picture_width - frame.width) / 2, (picture_height - frame.height) / 2, frame.width, frame.height};
}

}  // namespace hydrate
