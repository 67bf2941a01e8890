#include "model/network/resnet.hpp"

#include <string>
#include <utility>

#include "model/base/error.hpp"
#include "model/network/limits.hpp"

namespace hydrate {

namespace {

constexpr int kBottleneckExpansion = 4;

// Appends a layer with a square window, padded by half of it, and gives its output.
TensorId append(Network& network, std::string name, TensorId input, int size, int stride, int channels) {
  const Shape in = network.tensor(input).shape;
  const auto side = [&](int length) { return (length - 1) / stride + 1; };
  network.layers.push_back({.name = std::move(name),
                            .input = input,
                            .window = {size, size, stride, stride, size / 2, size / 2},
                            .output = {{side(in.height), side(in.width), channels}},
                            .relu = true});
  return static_cast<TensorId>(network.layers.size());
}

void append_block(Network& network, const ResNetShape& shape, const std::string& name, int width,
                  int stride) {
  const auto input = static_cast<TensorId>(network.layers.size());
  const int channels = shape.bottleneck ? kBottleneckExpansion * width : width;
  TensorId inner = 0;
  if (shape.bottleneck) {
    inner = append(network, name + ".conv1", input, 1, shape.stride_in_3x3 ? 1 : stride, width);
    inner = append(network, name + ".conv2", inner, 3, shape.stride_in_3x3 ? stride : 1, width);
  } else {
    inner = append(network, name + ".conv1", input, 3, stride, width);
  }
  TensorId shortcut = input;
  if (stride != 1 || network.tensor(input).shape.channels != channels) {
    shortcut = append(network, name + ".downsample.0", input, 1, stride, channels);
    network.layers.back().relu = false;
  }
  append(network, name + (shape.bottleneck ? ".conv3" : ".conv2"), inner, shape.bottleneck ? 1 : 3, 1,
         channels);
  network.layers.back().residual = shortcut;
}

void check_sizes(const ResNetShape& shape) {
  if (shape.blocks.empty() || shape.blocks.size() != shape.widths.size()) {
    refuse("a ResNet needs at least one stage and a width for each, but has {} stages and {} widths",
           shape.blocks.size(), shape.widths.size());
  }
  const auto check = [](const std::string& what, std::int64_t value, std::int64_t most) {
    if (value < 1 || value > most) refuse("{} is {}, but must be from 1 to {}", what, value, most);
  };
  check("the frame's height", shape.height, limits::kSide);
  check("the frame's width", shape.width, limits::kSide);
  std::int64_t blocks = 0;
  for (std::size_t stage = 0; stage < shape.blocks.size(); ++stage) {
    check(fmt::format("the number of blocks in stage {}", stage + 1), shape.blocks[stage], limits::kLayers);
    check(fmt::format("the width of stage {}", stage + 1), shape.widths[stage], limits::kChannels);
    blocks += shape.blocks[stage];
  }
  check("the number of blocks", blocks, limits::kLayers);
}

}  // namespace

Network resnet_outline(const ResNetShape& shape) {
  check_sizes(shape);
  Network network;
  network.frame.shape = {shape.height, shape.width, 3};
  const TensorId stem = append(network, "conv1", 0, 7, 2, shape.stem_channels);
  append(network, "maxpool", stem, 3, 2, shape.stem_channels);
  network.layers.back().kind = LayerKind::kMaxPool;
  network.layers.back().relu = false;

  for (std::size_t stage = 0; stage < shape.blocks.size(); ++stage) {
    for (int block = 0; block < shape.blocks[stage]; ++block) {
      append_block(network, shape, fmt::format("layer{}.{}", stage + 1, block), shape.widths[stage],
                   stage > 0 && block == 0 ? 2 : 1);
    }
  }

  const Shape last = network.layers.back().output.shape;
  network.layers.push_back({.name = "global_pool",
                            .kind = LayerKind::kAveragePool,
                            .input = static_cast<TensorId>(network.layers.size()),
                            .window = {last.height, last.width},
                            .output = {{1, 1, last.channels}}});
  return network;
}

void add_head_outline(Network& network, const std::vector<int>& lstm_hidden, int window, int dimensions,
                      int classes) {
  network.lstm.clear();
  int inputs = static_cast<int>(network.features());
  for (const int hidden : lstm_hidden) network.lstm.push_back({std::exchange(inputs, hidden), hidden});
  network.window = window;
  network.classifier = {dimensions, classes};
}

}  // namespace hydrate
