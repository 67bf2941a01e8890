#include "model/import/without_data.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/import/input_format.hpp"
#include "model/import/quantiser.hpp"
#include "model/media/clips.hpp"
#include "model/network/graph.hpp"
#include "model/network/seeded.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

// These keep the work to about a second.
constexpr std::int64_t kProductsInAll = 4'000'000'000;
constexpr int kProductsPerValue = 256;  // that take as long as the passes over it
constexpr int kFewestSamples = 2, kMostSamples = 256;
constexpr std::int64_t kMostWeightsToRefit = 50'000;

int count_samples(const Network& outline) {
  std::int64_t products = count_products(outline);
  for (TensorId id = 0; id <= outline.last_tensor(); ++id)
    products += kProductsPerValue * outline.tensor(id).shape.elements();
  return static_cast<int>(std::clamp<std::int64_t>(kProductsInAll / products, kFewestSamples, kMostSamples));
}

Sample generated_sample(const Network& outline, int index) {
  const Shape& frame = outline.frame.shape;
  if (outline.takes_pictures)
    return generated_clip(frame.width, frame.height, index + 1)->next().value_or(Picture{});
  return real_values({frame, 1.0F / 64, 128}, seeded_input(outline, index));
}

std::string assumed_input(const Network& network, const InputFormat& input) {
  if (network.takes_pictures)
    return "colours from 0 to 1 with " + describe_colours(input, network.frame.shape.channels);
  const Floats ends = real_values(network.frame, Bytes{0, 255});
  return fmt::format("inputs from {:.2g} to {:.2g}", ends[0], ends[1]);
}

}  // namespace

Network quantise_without_data(FloatNetwork trained, bool prune, const Progress& progress) {
  settle_input(trained);
  std::vector<Sample> samples(count_samples(trained.outline));
  for (int index = 0; Sample & sample : samples) sample = generated_sample(trained.outline, index++);
  const InputFormat input = trained.input;
  const QuantiseOptions options{.prune = prune,
                                .refit = count_weights(trained.outline) <= kMostWeightsToRefit,
                                .samples_are_real = false};
  Network network = quantise(std::move(trained), samples, options, progress).network;
  network.notes.push_back(
      fmt::format("The weights are {} without data: ranges come from generated inputs, assuming {}. "
                  "'hydrate import --calibrate' is more accurate, and for a deep network far more.",
                  prune ? "pruned and quantised" : "quantised", assumed_input(network, input)));
  return network;
}

}  // namespace hydrate
