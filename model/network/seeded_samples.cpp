#include "model/network/seeded_samples.hpp"

#include <algorithm>
#include <cmath>

#include "model/media/clips.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/graph.hpp"
#include "model/network/seeded.hpp"
#include "model/network/seeding.hpp"

namespace hydrate {

Bytes seeded_input(const Network& network, std::int64_t index) {
  return seeding::Random(static_cast<std::uint32_t>(index), seeding::kInputStream)
      .activations(network.frame.shape.elements());
}

namespace seeding {
namespace {

constexpr int kMostSamples = 24;
constexpr int kFewestSamples = 2;
constexpr int kSceneFrames = 3;  // of the generated clip
constexpr std::int64_t kProductsInAll = 2'000'000'000;
constexpr int kProductsPerByte = 64;  // that take as long as writing it

// Only a video pipeline's head needs many. A large CNN has enough pixels in few.
int count_samples(const Network& network) {
  if (network.is_video_pipeline()) return kMostSamples;
  std::int64_t products = count_products(network) + kProductsPerByte * network.frame.shape.elements();
  for (const Layer& layer : network.layers) products += kProductsPerByte * layer.output.shape.elements();
  return static_cast<int>(std::clamp<std::int64_t>(kProductsInAll / products, kFewestSamples, kMostSamples));
}

// Few samples still show many scenes, each in a band of rows.
Picture mixed_scenes(FrameSource& clip, std::size_t scenes) {
  Picture mixed;
  for (std::size_t scene = 0; scene < scenes; ++scene) {
    const Picture picture = clip.next().value();
    for (int frame = 1; frame < kSceneFrames; ++frame) clip.next();
    if (scene == 0) mixed = picture;
    const auto first = static_cast<std::int64_t>(picture.height * scene / scenes * 3 * picture.width);
    std::copy(picture.rgb.begin() + first, picture.rgb.end(), mixed.rgb.begin() + first);
  }
  return mixed;
}

}  // namespace

Samples::Samples(const Network& network, std::optional<TensorId> kept)
    : network_(network),
      measured_every_(network.is_video_pipeline() ? kSceneFrames : 1),
      samples_(count_samples(network)),
      reads_left_(network.layers.size() + 1) {
  for (const Layer& layer : network.layers) {
    for (const TensorId id : tensors_read(layer)) ++reads_left_[id];
  }
  if (kept) ++reads_left_[*kept];

  const auto clip = generated_clip(network.frame.shape.width, network.frame.shape.height);
  const auto scenes = ceil_div(kMostSamples / kSceneFrames, std::ssize(samples_));
  for (int index = 0; auto& tensors : samples_) {
    if (!network.takes_pictures) {
      tensors.push_back(seeded_input(network, index++));
    } else {
      tensors.push_back(frame_of(
          network, network.is_video_pipeline() ? clip->next().value() : mixed_scenes(*clip, scenes)));
    }
  }
}

void Samples::pass_through(const Layer& layer, std::optional<Convolution>& kernel) {
  const std::vector<TensorId> read = tensors_read(layer);
  const bool is_read = reads_left_[depends_on_input_.size()] > 0;
  depends_on_input_.push_back(std::ranges::any_of(read, [&](TensorId id) { return depends_on_input(id); }));
  for (const TensorId id : read) --reads_left_[id];
  for (auto& tensors : samples_) {
    tensors.push_back(is_read ? evaluate(network_, layer, tensors, kernel) : Bytes());
    for (const TensorId id : read) {
      if (reads_left_[id] == 0) tensors[id] = Bytes();
    }
  }
}

std::vector<std::span<const Bytes>> Samples::measured() const {
  std::vector<std::span<const Bytes>> chosen;
  for (std::size_t index = 0; index < samples_.size(); index += measured_every_)
    chosen.emplace_back(samples_[index]);
  return chosen;
}

double Samples::root_mean_square(TensorId id) const {
  const int zero_point = network_.tensor(id).zero_point;
  std::int64_t squares = 0;
  std::int64_t count = 0;
  for (const auto tensors : measured()) {
    for (const int value : tensors[id]) squares += (value - zero_point) * (value - zero_point);
    count += std::ssize(tensors[id]);
  }
  return std::sqrt(std::max(static_cast<double>(squares) / static_cast<double>(count), 1.0));
}

}  // namespace seeding
}  // namespace hydrate
