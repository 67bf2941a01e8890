#include "testbench/tests/import/tiny_resnet.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "model/import/input_format.hpp"
#include "model/import/resnet_reader.hpp"
#include "model/media/clips.hpp"

namespace hydrate::test {
namespace {

struct Builder {
  StoredTensors tensors;
  std::mt19937 random{1};

  void add(const std::string& name, const Dimensions& shape, double centre, double reach) {
    std::int64_t count = 1;
    for (const std::int64_t size : shape) count *= size;
    std::vector<float> values(count);
    for (float& value : values)
      value = static_cast<float>(centre + reach * (static_cast<double>(random()) / 0x1p31 - 1));
    tensors[name] = {shape, values};
  }

  void add_layer(const std::string& convolution, const std::string& norm, int outputs, int inputs, int size) {
    add(convolution + ".weight", {outputs, inputs, size, size}, 0, std::sqrt(6.0 / (inputs * size * size)));
    add(norm + ".weight", {outputs}, 1, 0.3);
    add(norm + ".bias", {outputs}, 0.1, 0.3);
    add(norm + ".running_mean", {outputs}, 0, 0.3);
    add(norm + ".running_var", {outputs}, 1.5, 0.5);
    add(norm + ".num_batches_tracked", {}, 0, 0);
  }
};

}  // namespace

StoredTensors tiny_resnet(bool bottleneck) {
  Builder builder;
  int channels = 8;
  builder.add_layer("conv1", "bn1", channels, 3, 7);
  for (const std::string block : {"layer1.0.", "layer1.1.", "layer2.0.", "layer2.1."}) {
    const int width = block.starts_with("layer1") ? 8 : 12;
    const int outputs = bottleneck ? 4 * width : width;
    builder.add_layer(block + "conv1", block + "bn1", width, channels, bottleneck ? 1 : 3);
    builder.add_layer(block + "conv2", block + "bn2", width, width, 3);
    if (bottleneck) builder.add_layer(block + "conv3", block + "bn3", outputs, width, 1);
    if (outputs != channels)
      builder.add_layer(block + "downsample.0", block + "downsample.1", outputs, channels, 1);
    channels = outputs;
  }
  builder.add("fc.weight", {kTinyClasses, channels}, 0, 1);
  builder.add("fc.bias", {kTinyClasses}, 0, 1);
  return builder.tensors;
}

std::string safetensors_file(const std::string& header, const std::string& data) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + data;
}

std::string safetensors_file(const StoredTensors& tensors) {
  std::string header = R"({"__metadata__":{"format":"pt"})";
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t begin = data.size();
    data.append(reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float));
    header += fmt::format(R"(,"{}":{{"dtype":"F32","shape":[{}],"data_offsets":[{},{}]}})", name,
                          fmt::join(tensor.shape, ","), begin, data.size());
  }
  return safetensors_file(header + "}", data);
}

TinyModel::TinyModel(const StoredTensors& tensors) {
  write_file(folder_ / "model.safetensors", safetensors_file(tensors));
  write_file(folder_ / "config.json",
             fmt::format(R"({{"pretrained_cfg":{{"input_size":[3,{0},{0}]}}}})", kTinyFrame));
}

FloatNetwork TinyModel::read() const { return read_resnet(find_checkpoint(source(), no_progress)); }

std::vector<Sample> tiny_pictures(int count, std::uint32_t seed) {
  constexpr int kSize = usual_photo_size({kTinyFrame, kTinyFrame}).width;
  std::vector<Sample> pictures(count);
  for (int i = 0; i < count; ++i)
    pictures[i] = generated_clip(kSize, kSize, 1000 * seed + i)->next().value_or(Picture{});
  return pictures;
}

}  // namespace hydrate::test
