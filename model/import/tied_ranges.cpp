#include "model/import/tied_ranges.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "model/import/parallel.hpp"
#include "model/network/graph.hpp"

namespace hydrate {
namespace {

// Widens the range until no colour is clipped.
ByteRange holding_every_colour(const FloatNetwork& trained, const ByteRange& range) {
  const InputFormat& input = trained.input;
  double lowest = -double{range.step} * range.zero_point, highest = lowest + 255.0 * range.step;
  for (int c = 0; c < trained.outline.frame.shape.channels; ++c) {
    lowest = std::min(lowest, -input.mean[c] / input.spread[c]);
    highest = std::max(highest, (1 - input.mean[c]) / input.spread[c]);
  }
  const double step = (highest - lowest) / 255;
  return {static_cast<float>(step), static_cast<std::uint8_t>(std::lround(-lowest / step))};
}

std::optional<ByteRange> range_of_numbers(std::span<const Sample> samples) {
  Histogram histogram;
  for (const Sample& sample : samples) {
    if (const auto* numbers = std::get_if<Floats>(&sample))
      histogram.add(std::vector<BFloat16>(numbers->begin(), numbers->end()));
  }
  return histogram.least_error_range();
}

// For each owner whose range several tensors bring values into, those tensors.
std::map<TensorId, std::vector<TensorId>> several_sources(const Network& outline,
                                                          const std::vector<TensorId>& owners) {
  std::map<TensorId, std::vector<TensorId>> sources;
  for (TensorId id = 0; id <= outline.last_tensor(); ++id) {
    if (id == 0 || !outline.layers[id - 1].keeps_range()) sources[owners[id]].push_back(id);
  }
  std::erase_if(sources, [](const auto& kin) { return kin.second.size() == 1; });
  return sources;
}

std::map<TensorId, Histogram> measure_sources(const FloatNetwork& trained, std::span<const Sample> samples,
                                              const std::map<TensorId, std::vector<TensorId>>& sources) {
  std::map<TensorId, Histogram> histograms;
  std::mutex counting;
  parallel_for(sources.empty() ? 0 : std::ssize(samples), [&](std::int64_t sample) {
    const auto tensors = float_tensors(trained, float_frame_of_sample(trained, samples[sample]));
    const std::scoped_lock lock(counting);
    for (const auto& [owner, ids] : sources) {
      for (const TensorId id : ids)
        histograms[owner].add(std::vector<BFloat16>(tensors[id].begin(), tensors[id].end()));
    }
  });
  return histograms;
}

}  // namespace

std::vector<std::optional<ByteRange>> tied_ranges(const FloatNetwork& trained,
                                                  std::span<const Sample> samples, float headroom) {
  const Network& outline = trained.outline;
  const std::vector<TensorId> owners = range_owners(outline);
  std::vector<std::optional<ByteRange>> ranges(owners.size());
  for (const auto& [owner, histogram] : measure_sources(trained, samples, several_sources(outline, owners))) {
    // The layer whose values are not finite is refused in its turn.
    ByteRange range = histogram.least_error_range().value_or(ByteRange{});
    range.step *= headroom;
    ranges[owner] = range;
  }
  if (outline.takes_pictures) {
    const bool has_numbers = std::holds_alternative<Floats>(samples.front());  // which need not be colours
    if (!ranges[0] && has_numbers) ranges[0] = range_of_numbers(samples);
    ranges[0] = holding_every_colour(trained, ranges[0].value_or(ByteRange{0}));
  }
  for (TensorId id = 1; id <= outline.last_tensor(); ++id) {
    if (outline.layers[id - 1].kind == LayerKind::kLstm)
      ranges[owners[id]] = {static_cast<float>(kHiddenStep), kHiddenZeroPoint};
  }
  return ranges;
}

std::array<ColourScale, 3> colour_scales(const InputFormat& input, const ByteRange& frame) {
  std::array<ColourScale, 3> colours;
  for (int c = 0; c < 3; ++c) {
    const double steps_per_unit = 1 / (input.spread[c] * frame.step);
    const double black = frame.zero_point - input.mean[c] * steps_per_unit;
    colours[c] = {static_cast<std::int32_t>(std::lround(256 * steps_per_unit / 255)),
                  static_cast<std::int32_t>(std::lround(256 * (black + 0.5)))};
  }
  return colours;
}

}  // namespace hydrate
