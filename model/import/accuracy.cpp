#include "model/import/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "model/base/error.hpp"
#include "model/import/parallel.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

constexpr std::int64_t kBatches = 50;
constexpr std::int64_t kSmallestBatch = 32;

int place_of_largest(const auto& scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

bool keeps_the_winner(const std::string& host_node) {
  constexpr std::array kOperators{"Softmax",
                                  "LogSoftmax",
                                  "Hardmax",
                                  "ArgMax",
                                  "TopK",
                                  "LpNormalization",
                                  "Identity",
                                  "Cast",
                                  "Reshape",
                                  "Flatten",
                                  "Squeeze",
                                  "Unsqueeze",
                                  "Shape",
                                  "ai.onnx.ml.ZipMap",
                                  "ai.onnx.ml.ArrayFeatureExtractor"};
  return std::ranges::any_of(kOperators,
                             [&](const char* op) { return host_node.ends_with(fmt::format("({})", op)); });
}

std::vector<int> classify_each(const Network& outline, const DataSet& data, std::string_view task,
                               const Progress& progress, const std::function<int(const Sample&)>& class_of) {
  std::vector<int> classes(data.size());
  classes[0] = class_of(data.sample(outline, 0));  // alone, since it prepares the kernels
  const std::int64_t batch = std::max(kSmallestBatch, data.size() / kBatches);
  for (std::int64_t first = 1; first < data.size(); first += batch) {
    const std::int64_t count = std::min(batch, data.size() - first);
    parallel_for(count,
                 [&](std::int64_t i) { classes[first + i] = class_of(data.sample(outline, first + i)); });
    progress(task, first + count, data.size());
  }
  return classes;
}

}  // namespace

bool scores_classes(const Network& network) {
  if (network.has_classifier() || network.forecasts()) return false;
  const Layer& last = network.layers.back();
  return last.kind != LayerKind::kLstm && last.output.shape.pixels() == 1 && last.output.shape.channels > 1;
}

int count_classes(const Network& network) {
  const int classes =
      scores_classes(network) ? static_cast<int>(network.features()) : network.classifier.classes;
  if (classes < 2)
    refuse("{}: its output is not one score for each of several classes, so it has no accuracy",
           network.name);
  for (const std::string& node : network.host_nodes) {
    if (!keeps_the_winner(node))
      refuse("{}: its class comes from {}, which is left to the host, so it has no accuracy here",
             network.name, node);
  }
  return classes;
}

std::vector<int> classify(const Network& network, const DataSet& data, const Progress& progress) {
  Reference reference(network);
  return classify_each(network, data, "classifying", progress, [&](const Sample& sample) {
    return place_of_largest(reference.tensors(frame_of_sample(network, sample)).back());
  });
}

std::vector<int> classify(const FloatNetwork& network, const DataSet& data, const Progress& progress) {
  return classify_each(network.outline, data, "classifying in floats", progress, [&](const Sample& sample) {
    return place_of_largest(float_tensors(network, float_frame_of_sample(network, sample)).back());
  });
}

double agreement(std::span<const int> a, std::span<const int> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::equal_to()) /
         static_cast<double>(a.size());
}

}  // namespace hydrate
