#include "model/training/examples.hpp"

#include <cmath>
#include <cstring>
#include <random>

#include "model/base/error.hpp"
#include "model/import/parallel.hpp"
#include "model/network/evaluation.hpp"

namespace hydrate::training {
namespace {

constexpr std::size_t kTrialClips = 8;  // on which a wrong teacher shows, before the long work

// In the steps of the quantised features.
Floats in_steps(const Bytes& stored, const Tensor& features) {
  Floats values(stored.size() / sizeof(float));
  std::memcpy(values.data(), stored.data(), stored.size());
  for (float& value : values) value = value / features.step + static_cast<float>(features.zero_point);
  return values;
}

}  // namespace

Examples::Examples(const Source& source, const Material& material, const Progress& progress)
    : source_(source),
      material_(material),
      features_(features_of(source.network, material, source.camera, progress)) {
  const Network& network = source.network;
  if (source.teacher) {
    float_features_ = float_features(std::min(kTrialClips, material.clips.size()), no_progress);
    check_teacher();
    float_features_ = float_features(material.clips.size(), progress);
  }
  for (std::int64_t clip = 0; clip < material.size(); ++clip) {
    for (std::size_t step = 0; step < features()[clip].size(); step += network.window) {
      clips_of_windows_.push_back(clip);
      windows_.push_back({clip, step});
    }
  }
}

std::vector<Steps> Examples::float_features(std::size_t clips, const Progress& progress) const {
  const FloatNetwork& cnn = source_.teacher->network;
  const auto make = [&](const Picture& picture) {
    const Floats values = std::move(float_tensors(cnn, float_frame(cnn, picture)).back());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
    return Bytes(bytes, bytes + sizeof(float) * values.size());
  };
  return clip_features(source_.network, std::span(material_.clips).first(clips), source_.camera, 0,
                       {source_.teacher->digest, make}, [&](auto /*task*/, auto done, auto total) {
                         progress("computing float features", done, total);
                       });
}

void Examples::check_teacher() const {
  constexpr double kMostError = 0.8;
  const Tensor& tensor = source_.network.layers.back().output;
  double error = 0, size = 0;
  for (std::size_t clip = 0; clip < float_features_.size(); ++clip) {
    for (std::size_t i = 0; const float value : in_steps(float_features_[clip][0], tensor)) {
      const double byte = features()[clip][0][i++];
      error += std::pow(value - byte, 2);
      size += std::pow(byte - tensor.zero_point, 2);
    }
  }
  if (std::sqrt(error) <= kMostError * std::sqrt(size)) return;
  refuse(
      "--teacher: its features differ from those of {} by {:.0f}%, so that was not imported from it in the "
      "usual way",
      source_.network.name, 100 * std::sqrt(error / size));
}

Batch Examples::drawn(std::span<const std::int64_t> clips, int epoch, std::uint32_t seed) const {
  const Network& network = source_.network;
  std::vector<Choice> choices;
  for (const std::int64_t clip : clips) {
    std::seed_seq seeds{std::int64_t{seed}, std::int64_t{epoch}, clip};
    std::mt19937 dice(seeds);
    choices.push_back({clip, dice() % (features_[clip].size() - network.window + 1)});
  }
  return batch_of(choices);
}

Batch Examples::windows(std::span<const std::int64_t> numbers) const {
  std::vector<Choice> choices;
  for (const std::int64_t number : numbers) choices.push_back(windows_[number]);
  return batch_of(choices);
}

Batch Examples::batch_of(std::span<const Choice> choices) const {
  const Network& network = source_.network;
  const std::int64_t size = source_.whole ? network.frame.shape.elements() : network.features();
  Batch batch{Bytes(std::ssize(choices) * network.window * size)};
  if (source_.teacher) batch.teacher_inputs.resize(batch.inputs.size());
  parallel_for(std::ssize(choices), [&](std::int64_t index) {
    const auto& [clip, first] = choices[index];
    std::unique_ptr<FrameSource> frames;
    if (source_.whole) {
      const auto all = window_frames(network, material_.clips[clip].frames);
      frames = open_frames(material_.clips[clip], {all.begin() + first, all.begin() + first + network.window},
                           source_.camera);
    }
    for (std::int64_t step = 0, at = index * network.window * size; step < network.window;
         ++step, at += size) {
      std::ranges::copy(
          frames ? frame_of(network, frames->next().value_or(Picture{})) : features_[clip][first + step],
          &batch.inputs[at]);
      if (source_.teacher) {
        std::ranges::copy(in_steps(float_features_[clip][first + step], network.layers.back().output),
                          &batch.teacher_inputs[at]);
      }
    }
  });
  return batch;
}

}  // namespace hydrate::training
