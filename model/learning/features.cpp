#include "model/learning/features.hpp"

#include <fmt/format.h>

#include <mutex>

#include "model/base/digest.hpp"
#include "model/learning/cache.hpp"
#include "model/learning/damage.hpp"
#include "model/learning/each_sample.hpp"
#include "model/network/evaluation.hpp"
#include "model/network/metadata.hpp"
#include "model/network/reference.hpp"

namespace hydrate {
namespace {

template <typename Value>
std::string hash_of_values(const std::vector<Value>& values) {
  return hash_of({reinterpret_cast<const char*>(values.data()), values.size()});
}

Steps split(ByteView joined, std::size_t parts) {
  Steps steps;
  const std::size_t size = joined.size() / parts;
  for (auto part = joined.begin(); part != joined.end(); part += size) steps.emplace_back(part, part + size);
  return steps;
}

// May be called from many threads. The first call prepares the kernels, and so goes alone.
class Cnn {
 public:
  explicit Cnn(const Network& network) : reference_(network) {}
  Bytes operator()(Bytes frame) {
    std::call_once(prepared_, [&] { reference_.tensors(frame); });
    return std::move(reference_.tensors(std::move(frame)).back());
  }

 private:
  Reference reference_;
  std::once_flag prepared_;
};

// Many windows share each pass over the weights, which do not fit the processor's cache.
void run_lstm(const LstmLayer& layer, std::size_t window, std::span<const std::span<Bytes>> windows) {
  constexpr std::int64_t kAtOnce = 32;
  const std::int64_t batch = std::min(kAtOnce, std::ssize(windows));
  const Convolution kernel = lstm_kernel(layer, static_cast<int>(batch));
  parallel_for(ceil_div(std::ssize(windows), batch), [&](std::int64_t turn) {
    const auto taken = windows.subspan(turn * batch, std::min(batch, std::ssize(windows) - turn * batch));
    Steps inputs(window);
    for (std::size_t step = 0; step < window; ++step) {
      for (const std::span<Bytes> each : taken)
        inputs[step].insert(inputs[step].end(), each[step].begin(), each[step].end());
      inputs[step].resize(batch * layer.inputs);
    }
    for (std::size_t step = 0; const Bytes& hidden : evaluate(layer, kernel, inputs)) {
      Steps parts = split(hidden, batch);
      for (std::size_t index = 0; index < taken.size(); ++index) taken[index][step] = std::move(parts[index]);
      ++step;
    }
  });
}

}  // namespace

std::string digest_of_cnn(const Network& network) {
  std::string text =
      write_metadata({.frame = network.frame, .colours = network.colours, .layers = network.layers});
  for (const Layer& layer : network.layers) {
    text += hash_of_values(layer.weights) + hash_of_values(layer.cell.weights) + hash_of_values(layer.values);
    if (layer.table) text += hash_of_values(layer.table->entries);
    for (const auto* scales : {&layer.scales, &layer.cell.scales}) {
      for (const auto& [bias, multiplier, shift] : *scales)
        text += fmt::format("{} {} {},", bias, multiplier, shift);
    }
  }
  return hash_of(text);
}

PhotoSize picture_size(const Network& network, PhotoSize camera) {
  return network.is_video_pipeline() ? camera : photo_size(network);
}

std::vector<Steps> clip_features(const Network& network, std::span<const Clip> clips, PhotoSize size,
                                 double noise, const FeatureMaker& maker, const Progress& progress) {
  std::vector<Steps> features(clips.size());
  for_each_sample(std::ssize(clips), "computing features", progress, [&](std::int64_t index) {
    const std::vector<std::int64_t> numbers = window_frames(network, clips[index].frames);
    const auto compute = [&] {
      const auto frames = open_frames(clips[index], numbers, size, noise);
      Bytes joined, latest;
      for (std::size_t step = 0; const auto picture = frames->next(); ++step) {
        if (step == 0 || numbers[step] != numbers[step - 1]) latest = maker.make(*picture);
        joined.insert(joined.end(), latest.begin(), latest.end());
      }
      return joined;
    };
    const std::string key = fmt::format("{} {} {}x{} {} {}", maker.digest, clips[index].digest, size.width,
                                        size.height, noise, fmt::join(numbers, ","));
    features[index] = split(maker.digest.empty() ? compute() : cached(key, compute), numbers.size());
  });
  return features;
}

std::vector<Steps> features_of(const Network& network, const Material& material, PhotoSize camera,
                               const Progress& progress, double noise, Caching caching) {
  Cnn cnn(network);
  if (!material.clips.empty()) {
    const FeatureMaker maker{caching == Caching::kKept ? digest_of_cnn(network) : "",
                             [&](const Picture& picture) { return cnn(frame_of(network, picture)); }};
    return clip_features(network, material.clips, picture_size(network, camera), noise, maker, progress);
  }
  std::vector<Steps> features(material.size());
  for_each_sample(material.size(), "computing features", progress, [&](std::int64_t index) {
    Bytes frame = frame_of_sample(network, material.data.samples[index]);
    if (noise > 0) {
      Dice dice(index);
      add_noise(frame, noise, dice);
    }
    features[index].push_back(cnn(std::move(frame)));
  });
  return features;
}

std::vector<Steps> classifier_inputs(const Network& network, std::vector<Steps> features) {
  std::vector<std::span<Bytes>> windows;
  for (Steps& steps : features) {
    for (std::size_t first = 0; first < steps.size(); first += network.window)
      windows.push_back(std::span(steps).subspan(first, network.window));
  }
  for (const LstmLayer& layer : network.lstm) run_lstm(layer, network.window, windows);
  return features;
}

std::vector<Steps> encodings(const Classifier& classifier, std::span<const Steps> inputs) {
  std::vector<Steps> encoded(inputs.size());
  for_each_sample(std::ssize(inputs), "", no_progress, [&](std::int64_t index) {
    for (const Bytes& step : inputs[index]) encoded[index].push_back(encode(classifier, step));
  });
  return encoded;
}

}  // namespace hydrate
