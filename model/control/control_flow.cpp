#include "model/control/control_flow.hpp"

#include <xxhash.h>

#include <cstring>
#include <utility>

#include "model/base/error.hpp"
#include "model/kernels/elements.hpp"

namespace hydrate {
namespace {

Bytes chained(std::uint64_t& hash, Bytes values) {
  hash = XXH3_64bits_withSeed(values.data(), values.size(), hash);
  return values;
}

std::vector<std::uint32_t> words_of(const Bytes& bytes) {
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

ControlFlow::ControlFlow(const Workload& workload, Observers& observers)
    : workload_(workload),
      design_(workload.design),
      program_(workload.program),
      observer_(observers),
      jobs_(program_, design_, workload.training_frames),
      table_(program_),
      descriptor_faults_(workload.faults) {
  observers.add_except_bursts(table_);
}

void ControlFlow::restart(Processor& cpu) {
  constexpr int kMostBoots = 8;
  if (++boots_without_result_ > kMostBoots) throw ToolError("the accelerator faults again after every reset");
  cpu_ = &cpu;
  // Until the first result, training or the warm window may be incomplete, so the run starts over.
  const auto results = std::ssize(measurement_.results);
  first_frame_ = results > 0 ? workload_.training_frames + results : 0;
  if (first_frame_ == 0 && workload_.with_values) {
    for (const Segment& segment : program_.image) cpu.write_memory(segment.address, segment.bytes);
  }
  reset_by_button_ = std::exchange(booted_, true) && !std::exchange(reset_requested_, false);

  drivers_.clear();
  for (int engine = 0; engine < design_.engines(); ++engine)
    drivers_.emplace_back(cpu, engine, program_.rings[engine], observer_, descriptor_faults_);
}

Task ControlFlow::open(int engine) {
  const bool tells_of_reset = std::exchange(reset_by_button_, false);
  Completion completion;
  co_await drivers_[engine].open(completion.status);
  if (tells_of_reset) measurement_.faults.push_back({cpu_->now(), std::nullopt, completion.status});
  if (auto tables = jobs_.tables(engine, first_frame_ > 0)) {
    co_await drivers_[engine].run(*tables, completion);
    co_await check(engine, completion);
  }
}

Task ControlFlow::check(int engine, const Completion& completion) {
  if (completion.status == 0) co_return;
  measurement_.faults.push_back({cpu_->now(), engine, completion.status});
  reset_requested_ = true;
  cpu_->port().request_reset();
  co_await cpu_->sleep_until(kNever);
}

Bytes ControlFlow::read_values(Address address, std::int64_t count, int element_bytes) const {
  Bytes elements(count * element_bytes);
  cpu_->port().read_memory(address, elements);
  return values_of(elements, element_bytes);
}

Bytes ControlFlow::digest_tensor(Address address, std::int64_t count) {
  return digest(read_values(address, count, design_.activation_bytes()));
}

Bytes ControlFlow::digest(Bytes output) { return chained(tensors_hash_, std::move(output)); }

void ControlFlow::add_result(std::int64_t frame, FrameResult result, FrameOutputs outputs) {
  if (workload_.with_values && jobs_.classifies()) {
    const auto read_words = [&](Address address, int count) {
      return words_of(chained(results_hash_, read_values(address, 4 * count)));
    };
    outputs.distances = read_words(program_.distances[frame], jobs_.classes());
    const std::vector<std::uint32_t> words = read_words(program_.results[frame], kResultWords);
    result.ranking = {words[1], words[2], words[3], words[4]};
  }
  outputs.latency = result.latency;
  if (workload_.with_values && on_outputs) on_outputs(result.frame, outputs);
  measurement_.results.push_back(result);
  boots_without_result_ = 0;
}

Task ControlFlow::finish() {
  Activity counters;
  for (Driver& driver : drivers_) co_await driver.read_counters(counters);
  measurement_.cycles = cpu_->now();
  if (workload_.with_values) {
    if (workload_.training_frames > 0) {
      measurement_.trained_exemplar =
          chained(results_hash_, read_values(program_.exemplars[program_.classes], program_.exemplar_bytes));
    }
    measurement_.output_digest = tensors_hash_ ^ results_hash_;
  }
  cpu_->halt();
}

Measurement ControlFlow::measurement() const {
  Measurement measurement = measurement_;
  measurement.tasks = table_.rows();
  return measurement;
}

}  // namespace hydrate
