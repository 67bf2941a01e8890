// What the NNPE and the LSTM share: SACC units that are fed by a ring of parameter slots.
#pragma once

#include <map>
#include <variant>
#include <vector>

#include "model/compiler/parameter_layout.hpp"
#include "model/design/stage_sizes.hpp"
#include "model/kernels/convolution.hpp"
#include "model/kernels/float_convolution.hpp"
#include "model/timing/engine.hpp"

namespace hydrate {

// A weight matrix's bytes as an engine last read them, and the kernels decoded from those bytes.
class Parameters {
 public:
  struct Kernel {
    // `input` is elements, as in a buffer. The residual and the output are values.
    void run(ByteView input, const OutputStage& stage, ByteView residual, ByteSpan output) const;
    void accumulate(ByteView input, std::span<std::int32_t> sums) const;

    std::variant<Convolution, FloatConvolution> convolution;
    std::vector<ChannelScale> scales;
  };

  // Call after `bytes` may have changed. Kernels are kept if they have not.
  void refresh();
  const Kernel& kernel(const Geometry& geometry, const ParameterLayout& layout, const Tiles& tiles);

  Bytes bytes;
  Version version = 0;

 private:
  std::uint64_t hash_ = 0;
  std::map<Geometry, Kernel> kernels_;
};

class SaccEngine : public Engine {
 public:
  using Engine::Engine;

 protected:
  struct Schedule {
    std::int64_t groups = 0;
    std::int64_t steps_per_group = 0;
    int slots = 0;
    int release_delay = 0;  // from a tile's last step to its slot being free
    int drain = 0;          // from the last step to the done pulse
  };

  // Steps through the groups as their tiles arrive, from the start pulse to the done pulse.
  Task run_groups(Cycle& now, Schedule schedule, Tiles tiles);

  Parameters& streamed(const Tiles& tiles) { return streamed_[tiles.address]; }

 private:
  std::map<Address, Parameters> streamed_;
};

}  // namespace hydrate
