#include "model/import/accuracy.hpp"

#include <algorithm>
#include <numeric>

#include "model/import/calibration.hpp"
#include "model/import/parallel.hpp"
#include "model/media/clips.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kImagesAtOnce = 32;

int best_class(const Affine& classifier, const std::vector<float>& features) {
  std::vector<float> scores = classifier.bias;
  for (int i = 0; i < classifier.weights.rows; ++i) {
    scores[i] = std::inner_product(features.begin(), features.end(), classifier.weights[i], scores[i]);
  }
  return static_cast<int>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

}  // namespace

std::vector<float> real_values(const Tensor& tensor, ByteView bytes) {
  std::vector<float> values(bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i)
    values[i] = tensor.step * static_cast<float>(bytes[i] - tensor.zero_point);
  return values;
}

Accuracy measure_accuracy(const FloatNetwork& trained, const Network& quantised,
                          std::span<const LabelledImage> images, const Progress& progress) {
  const int size = picture_size_for(trained.input.size);
  Reference reference(quantised);
  int float_right = 0, quantised_right = 0, same = 0;
  for (std::size_t first = 0; first < images.size(); first += kImagesAtOnce) {
    const auto batch = images.subspan(first, std::min(kImagesAtOnce, images.size() - first));
    std::vector<Picture> pictures(batch.size());
    std::vector<int> float_classes(batch.size());
    parallel_for(std::ssize(batch), [&](std::int64_t i) {
      pictures[i] = open_video(batch[i].file, size, size)->next().value_or(Picture{});  // never empty
      float_classes[i] = best_class(trained.classifier, float_features(trained, pictures[i]));
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto features =
          real_values(quantised.layers.back().output, reference.tensors(pictures[i]).back());
      const int quantised_class = best_class(trained.classifier, features);
      float_right += float_classes[i] == batch[i].label;
      quantised_right += quantised_class == batch[i].label;
      same += quantised_class == float_classes[i];
    }
    progress("checking accuracy", static_cast<std::int64_t>(first + batch.size()), std::ssize(images));
  }
  const auto count = static_cast<double>(images.size());
  return {static_cast<int>(images.size()), float_right / count, quantised_right / count, same / count};
}

}  // namespace hydrate
