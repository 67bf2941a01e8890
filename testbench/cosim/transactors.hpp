// Pin-level transactors for the control bus and the camera, and the reader of an engine's trace port.
// Each cycle, drive() sets the inputs for it. After its clock edge, sample() sees the next cycle's outputs.
#pragma once

#include <optional>

#include "model/design/design.hpp"
#include "model/timing/observer.hpp"
#include "testbench/cosim/rtl_model.hpp"
#include "tlm/context.hpp"

namespace hydrate {

class ApbTransactor {
 public:
  // A single engine sees only the offset in its window.
  ApbTransactor(const RtlModel& model, const Clock& clock, bool single_engine);

  // Called from a thread in the setup cycle. Returns in the access cycle.
  void access(RegisterAccess& access);
  void drive(Cycle now);

 private:
  const Clock& clock_;
  bool single_engine_;
  Pin select_, enable_, write_, address_, write_data_, read_data_;
  std::optional<RegisterAccess> pending_;
};

class PixelTransactor {
 public:
  explicit PixelTransactor(const RtlModel& model)
      : valid_(model.pin("pixel_valid_i")),
        first_(model.pin("pixel_first_i")),
        pixel_(model.pin("pixel_i")) {}

  // The bytes must stay until the frame has been sent.
  void begin_frame(ByteView rgb) {
    rgb_ = rgb;
    next_ = 0;
  }
  void drive();

 private:
  Pin valid_, first_, pixel_;
  ByteView rgb_;
  std::size_t next_ = 0;
};

// Gathers what an engine computes and stores, and reports each descriptor as it retires.
class EngineTracer {
 public:
  // `place` of `places` says which share of the trace ports is this engine's.
  EngineTracer(const RtlModel& model, const Context& context, int engine, int place, int places);

  void stored(ByteView bytes) { stored_.insert(stored_.end(), bytes.begin(), bytes.end()); }
  void sample(Cycle next);
  void forget();

 private:
  struct LayerPins {
    Pin offset, bytes, data;
  };
  struct SlicePins {
    Pin valid, bits;
  };

  void pack_outputs();

  Observer& observer_;
  int engine_;
  int item_bytes_;
  Pin retired_, tag_, faults_, counters_, item_;
  std::optional<LayerPins> layer_;
  std::optional<SlicePins> slice_;
  Bytes computed_, stored_;
  std::vector<Stamp> computed_stamps_, stored_stamps_;
};

}  // namespace hydrate
