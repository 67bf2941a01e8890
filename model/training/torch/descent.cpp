#include "model/training/torch/descent.hpp"

#include <torch/cuda.h>
#include <torch/serialize.h>
#include <torch/utils.h>

#include <chrono>
#include <filesystem>

namespace hydrate::training {

Descent::Descent(const Plan& plan, std::int64_t examples, std::int64_t losses)
    : device(torch::cuda::is_available() ? torch::kCUDA : torch::kCPU),
      plan_(plan),
      examples_(examples),
      steps_an_epoch_(ceil_div(examples, plan.settings.batch)),
      steps_(steps_an_epoch_ * plan.settings.epochs),
      losses_(torch::zeros({losses})) {
  torch::set_num_threads(plan.threads);  // it would take half of the cores
  seed(0);
}

Effort Descent::run(const std::vector<Group>& groups,
                    const std::function<Values(Indices, int)>& add_gradients,
                    const std::function<void()>& limit) {
  using Clock = std::chrono::steady_clock;
  std::vector<torch::optim::OptimizerParamGroup> parameters;
  parameters.reserve(groups.size());
  for (const Group& group : groups) parameters.emplace_back(group.parameters);
  adam_ = std::make_unique<torch::optim::Adam>(parameters);
  if (std::filesystem::exists(plan_.checkpoint)) resume();
  const std::int64_t resumed_steps = step();
  // Saving takes at most a thirtieth of the time.
  for (Clock::time_point next_save; step() < steps_;) {
    take_step(groups, add_gradients);
    limit();
    plan_.progress(step(), steps_);
    const auto now = Clock::now();
    if (now < next_save && step() < steps_) continue;
    save();
    next_save = now + 30 * (Clock::now() - now);
  }
  return {steps_, resumed_steps, values_of<double>(losses_), device.is_cuda() ? "GPU" : "CPU"};
}

// Chance depends on the step alone, so a resumed run repeats an unbroken one.
void Descent::seed(std::int64_t turn) const {
  torch::manual_seed(plan_.settings.seed + 0x9E3779B97F4A7C15ULL * turn);
}

void Descent::take_step(const std::vector<Group>& groups,
                        const std::function<Values(Indices, int)>& add_gradients) {
  constexpr double kWarmUp = 0.1;  // of the steps
  const std::int64_t now = step(), turn = now % steps_an_epoch_;
  const auto epoch = static_cast<int>(now / steps_an_epoch_);
  if (turn == 0 || batches_.empty()) {
    seed(-1 - epoch);
    batches_ = torch::randperm(examples_).tensor_split(steps_an_epoch_);
  }
  seed(1 + now);
  if (turn == 0) losses_.zero_();
  for (auto& group : adam_->param_groups()) {
    for (Values& parameter : group.params()) parameter.mutable_grad().reset();
  }
  losses_ += add_gradients(values_of<std::int64_t>(batches_[turn]), epoch).cpu() / examples_;
  if (!losses_.isfinite().all().item<bool>()) throw std::domain_error("the loss is no longer finite");

  const double share =
      std::min({1.0, (now + 1) / (kWarmUp * steps_), (steps_ - now) / ((1 - kWarmUp) * steps_)});
  for (std::size_t index = 0; const Group& group : groups)
    adam_->param_groups()[index++].options().set_lr(plan_.settings.rate * group.rate * share);
  adam_->step();
  step_ += 1;
}

std::vector<Values> Descent::state() const {
  std::vector<Values> all{step_, losses_};
  for (const auto& group : adam_->param_groups())
    all.insert(all.end(), group.params().begin(), group.params().end());
  return all;
}

void Descent::save() const {
  torch::serialize::OutputArchive archive;
  for (int index = 0; const Values& values : state()) archive.write(std::to_string(index++), values.detach());
  adam_->save(archive);
  const std::string draft = plan_.checkpoint + ".part";
  archive.save_to(draft);
  std::filesystem::rename(draft, plan_.checkpoint);
}

void Descent::resume() {
  torch::serialize::InputArchive archive;
  archive.load_from(plan_.checkpoint, device);
  for (int index = 0; const Values& values : state()) {
    Values stored;
    archive.read(std::to_string(index++), stored);
    values.detach().copy_(stored);
  }
  adam_->load(archive);
}

void guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const c10::Error& error) {
    throw std::runtime_error(error.what_without_backtrace());
  }
}

}  // namespace hydrate::training
