// The paper's equation 1. Teacher and student share their weights, which the student sees quantised.
#include <cmath>
#include <numeric>
#include <optional>

#include "model/training/torch/cnn.hpp"
#include "model/training/torch/descent.hpp"

namespace hydrate::training {
namespace {

// Chosen by cross-validation over the groups of training clips.
constexpr double kInputSpread = 0.25;  // of features and of ranges, as a layer takes them
constexpr double kInputDropout = 0.6, kOutputDropout = 0.2;
// Of all the units beside the trackers at once, so that the ranges must do alone.
constexpr double kLearntDropout = 0.5;
constexpr double kSmoothing = 0.5;  // of the labels
// Behind trackers a layer needs little memory of its own, and large first weights would stay as noise.
constexpr Start kBehindTrackers{0.2, -1};
// Times the rate: of theta, of the units beside the trackers, of an LSTM without any, and of the CNN.
constexpr double kThetaRate = 2, kBesideRate = 0.04, kPlainRate = 0.2, kCnnRate = 0.02;

// A CNN keeps every frame's tensors for the gradient, so a batch goes through it in pieces of so many frames.
constexpr std::int64_t kCpuFrames = 12, kGpuFrames = 96;

class Distiller {
 public:
  explicit Distiller(const Job& job)
      : job_(job),
        settings_(job.plan.settings),
        descent_(job.plan, std::ssize(job.labels), 2),
        device_(descent_.device) {
    if (settings_.whole) cnn_.emplace(job, device_);
    make_lstm();
    const int hidden = job.network.lstm.back().hidden;
    head_ = (torch::randn({job.classes, hidden}) / std::sqrt(hidden)).to(device_).requires_grad_();
    head_bias_ = torch::zeros({job.classes}, device_).requires_grad_();
  }

  void train(Result& result) {
    const auto take_batch = [&](Indices batch, int epoch) {
      Values losses = torch::zeros({2}, device_);
      in_pieces(batch, [&](Indices piece) { losses += add_gradients(piece, epoch, std::ssize(batch)); });
      for (const Values& theta : thetas_) (settings_.bit_weight * bit_loss(theta)).backward();
      return losses;
    };
    result.effort =
        descent_.run(grouped_parameters(), take_batch, [&] { std::ranges::for_each(thetas_, limit_theta); });
  }

  void report(Result& result) const {
    const torch::NoGradGuard no_gradients;
    if (cnn_) result.cnn = cnn_->trained();
    for (const TorchLstm& layer : lstm_) result.lstm.push_back(layer.trained());
    std::vector<std::int64_t> checks(job_.checks);
    std::iota(checks.begin(), checks.end(), 0);
    in_pieces(checks, [&](Indices piece) {
      const Batch batch = job_.check(piece);
      for (const Role role : {Role::kTeacher, Role::kStudent}) {
        auto& all = role == Role::kTeacher ? result.teacher_scores : result.student_scores;
        for (const float score : values_of<float>(scores(features(batch, piece, role), role, {}).mean(0)))
          all.push_back(score);
      }
    });
    const std::vector<std::int64_t> first{0};
    result.student_features = values_of<float>(features(job_.examples(first, 0), first, Role::kStudent));
  }

 private:
  std::int64_t pairs() const { return std::ssize(job_.trackers.features); }

  void make_lstm() {
    const auto filled = [&](std::int64_t count, double value) {
      return torch::full({count}, value, device_);
    };
    InputScaling scaling{tensor_of(job_.centre, device_),
                         filled(job_.network.features(), kInputSpread / job_.spread)};
    for (const LstmLayer& layer : job_.network.lstm) {
      const auto hidden = static_cast<int>(layer.hidden - (lstm_.empty() ? 2 * pairs() : 0));
      lstm_.emplace_back(hidden, scaling, lstm_.size() == 1 && pairs() > 0 ? kBehindTrackers : Start{});
      scaling = {filled(hidden, kHiddenZeroPoint), filled(hidden, kHiddenStep)};
      if (lstm_.size() > 1 || pairs() == 0) continue;
      const Values ranges = typical_ranges(), centre = ranges.mean(0);
      const double spread = std::max((ranges - centre).square().mean().sqrt().item<double>(), 1.0);
      scaling = {torch::cat({centre, scaling.centre}),
                 torch::cat({filled(pairs(), kInputSpread / spread), scaling.gains})};
    }
  }

  // [step of any window][pair]
  Values typical_ranges() const {
    constexpr std::int64_t kWindows = 256;
    const torch::NoGradGuard no_gradients;
    std::vector<Values> ranges;
    in_pieces(values_of<std::int64_t>(torch::randperm(std::ssize(job_.labels)).slice(0, 0, kWindows)),
              [&](Indices piece) {
                const Values taken = features(job_.examples(piece, 0), piece, Role::kStudent);
                ranges.push_back(tracked_ranges(job_.trackers, taken, Role::kStudent).flatten(0, 1));
              });
    return torch::cat(ranges);
  }

  std::vector<Descent::Group> grouped_parameters() {
    std::vector<Values> weights{head_, head_bias_}, first, cnn;
    if (cnn_) std::tie(cnn, thetas_) = std::pair{cnn_->parameters(), cnn_->thetas()};
    for (const TorchLstm& layer : lstm_) {
      const bool is_first = &layer == lstm_.data() && pairs() > 0;
      for (const Values& each : layer.parameters()) (is_first ? first : weights).push_back(each);
      thetas_.push_back(layer.theta);
    }
    return {{weights, pairs() > 0 ? 1 : kPlainRate},
            {thetas_, kThetaRate},
            {first, kBesideRate},
            {cnn, kCnnRate}};
  }

  void in_pieces(Indices windows, const std::function<void(Indices)>& take) const {
    const std::int64_t frames = device_.is_cuda() ? kGpuFrames : kCpuFrames;
    const std::size_t size = cnn_ ? ceil_div(frames, job_.network.window) : settings_.batch;
    for (std::size_t first = 0; first < windows.size(); first += size)
      take(windows.subspan(first, std::min(size, windows.size() - first)));
  }

  // [step][window][feature], as bytes.
  Values features(const Batch& batch, Indices windows, Role role) const {
    const bool has_own = role == Role::kTeacher && !batch.teacher_inputs.empty();
    Values values = has_own ? tensor_of(batch.teacher_inputs, device_)
                            : tensor_of(batch.inputs, device_).to(torch::kFloat);
    values = values.view({std::ssize(windows) * job_.network.window, -1});
    if (cnn_) values = cnn_->run(values, role);
    return values.view({std::ssize(windows), job_.network.window, -1}).transpose(0, 1).contiguous();
  }

  // [step][window][class]. Every step is scored, since the HD classifier sums its distances over them all.
  Values scores(const Values& features, Role role, std::span<const Values> masks) const {
    const auto mask = [&](std::size_t layer) {
      return masks.empty() ? torch::ones({}, device_) : masks[layer];
    };
    Values values = features;
    for (std::size_t layer = 0; layer < lstm_.size(); ++layer) {
      values = lstm_[layer].run(values, role, mask(layer));
      if (layer == 0 && pairs() > 0)
        values = torch::cat({tracked_ranges(job_.trackers, features, role), values}, 2);
    }
    return torch::linear((values - kHiddenZeroPoint) * (mask(lstm_.size()) * kHiddenStep), head_, head_bias_);
  }

  // For each layer's inputs, and the classifier's. Both roles drop the same values, so that the student's
  // loss is only its quantisation's.
  std::vector<Values> dropout_masks(std::int64_t windows) const {
    const auto mask = [&](std::int64_t width, double share) {
      return torch::dropout(torch::ones({windows, width}, device_), share, true);
    };
    std::vector<Values> masks;
    for (const LstmLayer& layer : job_.network.lstm)
      masks.push_back(mask(layer.inputs - (masks.size() == 1 ? pairs() : 0), kInputDropout));
    masks.push_back(mask(job_.network.lstm.back().hidden, kOutputDropout));
    if (pairs() > 0) masks[1].slice(1, pairs()).mul_(mask(1, kLearntDropout));
    return masks;
  }

  // Gives both losses, summed over the windows.
  Values add_gradients(Indices piece, int epoch, std::int64_t batch_size) const {
    const Batch batch = job_.examples(piece, epoch);
    const std::vector<Values> masks = dropout_masks(std::ssize(piece));
    std::vector<std::int64_t> labels;
    for (const std::int64_t example : piece) labels.push_back(job_.labels[example]);
    Values wanted = torch::one_hot(tensor_of(labels, device_), job_.classes) * (1 - kSmoothing) +
                    kSmoothing / job_.classes;
    // A step counts the more, the more of the window it has seen.
    const Values step_weights = torch::arange(1.0, job_.network.window + 1.0, device_).square();
    std::vector<Values> losses;
    for (const Role role : {Role::kTeacher, Role::kStudent}) {
      const Values logarithms = scores(features(batch, piece, role), role, masks).log_softmax(2);
      const Values loss = -(wanted * logarithms).sum({1, 2}).dot(step_weights / step_weights.sum());
      (loss * ((role == Role::kTeacher ? 1 : settings_.distillation) / batch_size)).backward();
      losses.push_back(loss.detach());
      wanted = logarithms.detach().exp();
    }
    return torch::stack(losses);
  }

  const Job& job_;
  const Settings& settings_;
  Descent descent_;
  torch::Device device_;
  std::optional<TorchCnn> cnn_;
  std::vector<TorchLstm> lstm_;
  Values head_, head_bias_;  // a linear classifier, whose place the HD classifier then takes
  std::vector<Values> thetas_;
};

}  // namespace
}  // namespace hydrate::training

void hydrate_distil(const hydrate::training::Job& job, hydrate::training::Result& result) {
  hydrate::training::guarded([&] {
    hydrate::training::Distiller distiller(job);
    distiller.train(result);
    distiller.report(result);
  });
}
