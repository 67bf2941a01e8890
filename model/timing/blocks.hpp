// The five blocks. Each mirrors the module of its name in rtl/, where the pipelines behind its delays are.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include "model/compiler/placement.hpp"
#include "model/kernels/hypervector.hpp"
#include "model/timing/sacc_engine.hpp"

namespace hydrate {

// Makes an on-chip memory at least this long, and gives that much of it. Only what is used costs the host.
inline ByteSpan first_bytes(Bytes& memory, std::int64_t bytes) {
  constexpr std::int64_t kLargestMemory = std::int64_t{1} << 30;
  if (bytes > kLargestMemory) throw std::invalid_argument("a transfer is longer than any on-chip memory");
  if (std::ssize(memory) < bytes) memory.resize(bytes);
  return std::span(memory).first(bytes);
}

class Pre : public Engine {
 public:
  using Engine::Engine;

  // A frame's first pixel arrives now, and the others follow one a cycle. `rgb` is empty without values.
  void begin_frame(ByteView rgb, Cycle now);
  // From when a frame would be captured, or kNever.
  Cycle awaiting_from() const { return awaiting_.latest() != 0 ? awaiting_.changed() : kNever; }
  std::uint32_t dropped_frames() const { return dropped_frames_.latest(); }
  std::uint32_t read_register(Register offset, Cycle setup) const override;

 private:
  bool legal() const override;
  Task execute(Cycle& now) override;
  ByteSpan load_target(int /*load*/, std::int64_t bytes) override { return first_bytes(unused_, bytes); }
  ByteSpan store_source(std::int64_t bytes) override { return first_bytes(frame_, bytes); }

  Registered awaiting_, captured_frame_, dropped_frames_;
  std::uint32_t frames_ = 0;
  ByteView picture_;
  Bytes frame_, unused_;
};

class Nnpe : public SaccEngine {
 public:
  using SaccEngine::SaccEngine;

 private:
  bool legal() const override;
  Task execute(Cycle& now) override;
  ByteSpan load_target(int load, std::int64_t bytes) override;
  ByteSpan store_source(std::int64_t bytes) override;
  ByteView computed() const override { return output_; }
  int store_latency() const override { return 4; }

  ByteSpan buffer(std::int64_t number, std::int64_t address, std::int64_t bytes);
  void count(const NnpeTask& layer, std::int64_t groups, std::int64_t steps_per_sum);

  void compute(const NnpeTask& task, const Tiles& tiles);
  template <typename Value>
  void pool(const NnpeTask& task, std::span<Value> outputs,
            void (*reduce)(const Geometry&, ByteView, std::span<Value>));
  void convolve(const NnpeTask& task, const Tiles& tiles, ByteSpan outputs);
  void finish(const NnpeTask& task, std::span<std::int32_t> sums, std::span<const ChannelScale> scales,
              ByteSpan outputs);
  ByteView residual(const NnpeTask& task);
  const Parameters::Kernel& kernel(const NnpeTask& task, const Geometry& geometry, const Tiles& tiles);

  std::array<Bytes, kActivationBuffers> buffers_;
  std::array<std::uint8_t, 256> table_{};
  std::vector<std::int32_t> carried_;
  ByteSpan output_;
  Bytes gathered_, residual_, packed_outputs_;  // scratch
  Bytes resident_scales_, resident_weights_;
  std::map<std::pair<std::int64_t, std::int64_t>, Parameters> resident_;  // by first row and group
};

class Lstm : public SaccEngine {
 public:
  explicit Lstm(const EngineSetup& setup);

 private:
  bool legal() const override;
  Task execute(Cycle& now) override;
  ByteSpan load_target(int load, std::int64_t bytes) override;
  ByteSpan store_source(std::int64_t bytes) override { return first_bytes(output_, bytes); }

  void count(const LstmTask& step);
  void compute(const LstmTask& step, const Tiles& tiles);
  void advance_cells(bool from_zero);

  int layer_;
  int lanes_;
  int max_inputs_;
  Parameters resident_;
  bool resident_loaded_ = false;  // since it was last decoded
  Bytes input_, hidden_, sigmoid_, operand_, gates_, output_;
  std::vector<std::int16_t> cells_;
  std::vector<std::int32_t> sums_;
};

class Hd : public Engine {
 public:
  using Engine::Engine;

 private:
  bool legal() const override;
  Task execute(Cycle& now) override;
  ByteSpan load_target(int load, std::int64_t bytes) override;
  ByteSpan store_source(std::int64_t bytes) override { return first_bytes(output_, bytes); }
  ByteView computed() const override { return encoded_; }

  void encode(const HdTask& step);
  void compare(const HdTask& step);
  void vote(const HdTask& step);

  Bytes features_, sliced_positions_, sliced_levels_, exemplars_;
  Bytes positions_, levels_;  // vector by vector, as the kernel takes them; emptied by a load
  Bytes encoded_, output_;
  std::vector<std::uint32_t> sums_;
  std::optional<Bundle> votes_;
};

class Post : public Engine {
 public:
  using Engine::Engine;

 private:
  bool legal() const override;
  Task execute(Cycle& now) override;
  ByteSpan load_target(int /*load*/, std::int64_t bytes) override { return first_bytes(distances_, bytes); }
  ByteSpan store_source(std::int64_t bytes) override { return first_bytes(result_, bytes); }

  Bytes distances_, result_;
};

}  // namespace hydrate
