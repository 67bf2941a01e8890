#include "model/import/resnet_reader.hpp"

#include <cmath>
#include <cstdio>

#include "model/base/error.hpp"
#include "model/import/input_format.hpp"
#include "model/import/safetensors.hpp"
#include "model/network/resnet.hpp"

namespace hydrate {
namespace {

constexpr double kNormEpsilon = 1e-5;  // PyTorch's default, which checkpoints do not record

struct Modules {
  std::string convolution;
  std::string norm;
};

// Finds the modules behind a layer of the outline, which has torchvision's names.
class Naming {
 public:
  explicit Naming(const Safetensors& file) {
    for (const char* root : {"", "resnet."}) {
      if (file.has(root + std::string("embedder.embedder.convolution.weight"))) transformers_root_ = root;
    }
  }

  std::string classifier() const { return transformers_root_ ? "classifier.1" : "fc"; }
  std::string weights(const std::string& layer) const { return modules(layer).convolution + ".weight"; }

  Modules modules(const std::string& layer) const {
    const bool is_shortcut = layer.ends_with("downsample.0");
    if (!transformers_root_) {
      return {layer, is_shortcut ? layer.substr(0, layer.size() - 1) + "1"
                                 : layer.substr(0, layer.rfind("conv")) + "bn" + layer.back()};
    }
    std::string unit = "embedder.embedder";
    if (int stage = 0, block = 0; std::sscanf(layer.c_str(), "layer%d.%d", &stage, &block) == 2) {
      unit = fmt::format("encoder.stages.{}.layers.{}.{}", stage - 1, block,
                         is_shortcut ? "shortcut" : fmt::format("layer.{}", layer.back() - '1'));
    }
    return {*transformers_root_ + unit + ".convolution", *transformers_root_ + unit + ".normalization"};
  }

 private:
  std::optional<std::string> transformers_root_;
};

ResNetShape infer_shape(const Safetensors& file, const Naming& naming, int frame_size) {
  const auto has = [&](const std::string& layer) { return file.has(naming.weights(layer)); };
  const auto outputs = [&](const std::string& layer) {
    return static_cast<int>(file.shape(naming.weights(layer), 4)[0]);
  };
  for (const char* layer : {"conv1", "layer1.0.conv1"}) {
    if (has(layer)) continue;
    const auto names = file.names();
    const auto nearest = std::lower_bound(names.begin(), names.end(), std::string(layer, 5));
    refuse("{}: is not a plain ResNet: it has no tensor {}{}", file.file_name(), naming.weights(layer),
           names.empty() ? "" : ", but has " + (nearest == names.end() ? names.back() : *nearest));
  }
  ResNetShape shape{.height = frame_size,
                    .width = frame_size,
                    .stem_channels = outputs("conv1"),
                    .bottleneck = has("layer1.0.conv3")};
  for (int stage = 1; has(fmt::format("layer{}.0.conv1", stage)); ++stage) {
    int blocks = 1;
    while (has(fmt::format("layer{}.{}.conv1", stage, blocks))) ++blocks;
    shape.blocks.push_back(blocks);
    shape.widths.push_back(outputs(fmt::format("layer{}.0.conv1", stage)));
  }
  return shape;
}

Affine read_convolution(Safetensors& file, const Modules& modules, const Geometry& geometry) {
  const int outputs = geometry.output.channels;
  const int inputs = geometry.input.channels;
  const int taps = geometry.window.height * geometry.window.width;
  const auto weights = file.take(modules.convolution + ".weight",
                                 {outputs, inputs, geometry.window.height, geometry.window.width});
  const auto gamma = file.take(modules.norm + ".weight", {outputs});
  const auto beta = file.take(modules.norm + ".bias", {outputs});
  const auto mean = file.take(modules.norm + ".running_mean", {outputs});
  const auto variance = file.take(modules.norm + ".running_var", {outputs});
  file.discard(modules.norm + ".num_batches_tracked");  // only training reads it

  Affine folded{Matrix(outputs, taps * inputs), std::vector<float>(outputs)};
  for (int out = 0; out < outputs; ++out) {
    if (variance[out] < 0) {
      refuse("{}: value {} of tensor {}.running_var is negative", file.file_name(), out, modules.norm);
    }
    const auto gain = static_cast<float>(gamma[out] / std::sqrt(variance[out] + kNormEpsilon));
    folded.bias[out] = beta[out] - gain * mean[out];
    const float* source = &weights[std::int64_t{out} * inputs * taps];
    for (int in = 0; in < inputs; ++in) {
      for (int tap = 0; tap < taps; ++tap) folded.weights[out][tap * inputs + in] = gain * *source++;
    }
  }
  return folded;
}

void append_classifier(Safetensors& file, const std::string& module, FloatNetwork& network) {
  if (!file.has(module + ".weight")) return;
  Network& outline = network.outline;
  const std::int64_t classes = file.shape(module + ".weight", 2)[0];
  Affine classifier;
  classifier.weights.values = file.take(module + ".weight", {classes, outline.features()});
  classifier.weights.rows = static_cast<int>(classes);
  classifier.weights.columns = static_cast<int>(outline.features());
  classifier.bias = file.take(module + ".bias", {classes});
  outline.layers.push_back(
      {.name = "fc", .input = outline.last_tensor(), .output = {{1, 1, classifier.weights.rows}}});
  network.layers.push_back({std::move(classifier)});
}

}  // namespace

FloatNetwork read_resnet(const Checkpoint& checkpoint) {
  Safetensors file(checkpoint.weights);
  const Naming naming(file);
  FloatNetwork network{.input = read_model_config(checkpoint)};
  network.outline = resnet_outline(infer_shape(file, naming, network.input.size));
  network.outline.name = checkpoint.name;
  network.outline.origin.cnn = checkpoint.name;
  network.outline.window = 1;
  network.outline.photo = usual_photo_size(network.outline.frame.shape);
  for (const Layer& layer : network.outline.layers) {
    network.layers.push_back(
        {layer.kind == LayerKind::kConvolution
             ? read_convolution(file, naming.modules(layer.name), network.outline.geometry(layer))
             : Affine{}});
  }
  append_classifier(file, naming.classifier(), network);
  file.refuse_leftovers();
  return network;
}

}  // namespace hydrate
