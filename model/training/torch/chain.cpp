// SYQ's Algorithm 1, and its like for the other lanes. Real weights stand behind the coded ones, and take
// their gradient. Batch norm follows each layer, so only the ratios of an output's weights matter.
#include "model/training/torch/cnn.hpp"
#include "model/training/torch/descent.hpp"

namespace hydrate::training {
namespace {

constexpr double kFirstWeights = 0.1;  // of their limit
constexpr double kZeroBelow = 0.7;     // times a layer's mean size: eta, as in ternary weight networks
constexpr double kNormRate = 2;        // of middles, spreads and scales

Values straight_through(const Values& real, const Values& coded) { return real + (coded - real).detach(); }

class ChainLearner {
 public:
  explicit ChainLearner(const ChainJob& job)
      : job_(job),
        layers_(std::span(job.network.layers).subspan(job.first)),
        descent_(job.plan, std::ssize(job.labels), 1),
        inputs_(tensor_of(job.inputs, descent_.device).view({std::ssize(job.labels), -1})),
        labels_(tensor_of(job.labels, descent_.device)) {
    for (const Layer& layer : layers_)
      parts_.push_back(layer.kind == LayerKind::kMaxPool ? Part{} : part_of(layer));
  }

  ChainResult learn() {
    Descent::Group weights, norms{{}, kNormRate};
    for (const Part& part : parts_) {
      if (!part.weights.defined()) continue;
      weights.parameters.push_back(part.weights);
      norms.parameters.insert(norms.parameters.end(), {part.middles, part.spreads, part.scales});
    }
    const auto limit = [&] {
      for (const Part& part : parts_) {
        if (!part.weights.defined()) continue;
        part.weights.detach().clamp_(-1, 1);
        part.scales.detach().clamp_min_(1.0 / INT8_MAX);
      }
    };
    ChainResult result{
        std::vector<ChainLayer>(job_.first),
        descent_.run(
            {weights, norms}, [&](Indices batch, int /*epoch*/) { return add_gradients(batch); }, limit)};
    for (const Part& part : parts_) {
      result.layers.push_back(!part.weights.defined()
                                  ? ChainLayer{}
                                  : ChainLayer{values_of<std::int8_t>(integers(part).round()),
                                               values_of<float>(part.middles),
                                               values_of<float>(part.spreads)});
    }
    return result;
  }

 private:
  struct Part {
    Values weights;  // [output][run of taps][the rest]
    Values scales;   // SYQ's alpha, for each run
    Values middles, spreads;
  };

  Part part_of(const Layer& layer) const {
    const Geometry geometry = job_.network.geometry(layer);
    const int outputs = geometry.output.channels,
              runs = std::max(1, tap_scale_count(job_.precision.scales, geometry));
    const bool is_last = &layer == &layers_.back();
    const auto learnt = [&](const Values& values) {
      return values.detach().to(descent_.device).requires_grad_();
    };
    const Values weights =
        (2 * torch::rand({outputs, runs, geometry.weights_per_output() / runs}) - 1) * kFirstWeights;
    return {learnt(weights), learnt(weights.abs().mean(2).mean(0).unsqueeze(1) / weights.abs().mean()),
            learnt(torch::full({outputs}, is_last ? 0.0 : 0.5)),
            learnt(torch::full({outputs}, is_last ? 1.0 : 0.5))};
  }

  // The hardware's weights.
  Values integers(const Part& part) const {
    using enum Precision::Weights;
    const Values real = part.weights.detach();
    const Precision::Weights kind = job_.precision.weights;
    if (kind == kBinary || kind == kTernary) {
      const Values signs = kind == kBinary ? 1.0 - 2.0 * (real < 0)
                                           : real.sign() * (real.abs() > kZeroBelow * real.abs().mean());
      const Values scales = part.scales * (INT8_MAX / part.scales.detach().max());
      const Values codes = straight_through(part.weights, signs);
      return part.scales.numel() == 1 ? codes : codes * straight_through(scales, scales.round().clamp_min(1));
    }
    const Values scaled =
        part.weights * ((kind == kBytes ? INT8_MAX : kLargestWeight) / real.abs().amax({1, 2}, true));
    const Values sizes = scaled.detach().abs();
    const Values coded =
        kind == kBytes ? sizes.round() : sizes.clamp_min(1).log2().round().exp2() * (sizes > 0.5);
    return straight_through(scaled, real.sign() * coded);
  }

  // A pool takes the levels before they are rounded, which gives the same, and the gradient one winner.
  Values scores(Values values) const {
    const int top = (1 << job_.precision.activation_bits) - 1;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
      const Geometry geometry = job_.network.geometry(layers_[index]);
      const Part& part = parts_[index];
      if (!part.weights.defined()) {
        values = maxima(values, geometry).contiguous();
        continue;
      }
      if (index > 0) {
        values = torch::hardtanh(values, 0, 1) * top;
        values.detach().round_();  // unseen by the gradient
      }
      const Values weights = integers(part).flatten(1);
      const bool is_dense = geometry.output.pixels() == 1 &&
                            geometry.window == Window{geometry.input.height, geometry.input.width};
      const Values sums = is_dense ? torch::linear(values.view({-1, weights.size(1)}), weights)
                                   : convolve(values, geometry, weights).flatten(0, 1);
      values = torch::batch_norm(sums, part.spreads, part.middles, {}, {}, true, 0, kLeastVariance, false);
    }
    return values;
  }

  Values add_gradients(Indices batch) const {
    const Values chosen = tensor_of(std::vector(batch.begin(), batch.end()), descent_.device);
    const Values inputs =
        inputs_.index_select(0, chosen).to(torch::kFloat) - job_.network.tensor(job_.first).zero_point;
    const Values loss = torch::cross_entropy_loss(scores(inputs), labels_.index_select(0, chosen));
    loss.backward();
    return loss.detach() * std::ssize(batch);
  }

  const ChainJob& job_;
  std::span<const Layer> layers_;
  Descent descent_;
  Values inputs_, labels_;
  std::vector<Part> parts_;
};

}  // namespace
}  // namespace hydrate::training

void hydrate_learn_chain(const hydrate::training::ChainJob& job, hydrate::training::ChainResult& result) {
  hydrate::training::guarded([&] { result = hydrate::training::ChainLearner(job).learn(); });
}
