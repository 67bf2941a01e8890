#include "testbench/cosim/places.hpp"

#include "model/design/stage_sizes.hpp"

#include <fmt/core.h>

#include "model/control/driver.hpp"

namespace hydrate {

Place PlaceQueue::retire(int engine) {
  retired_[engine] = current(engine);
  if (!staged_[engine].empty()) staged_[engine].pop_front();
  return retired_[engine];
}

std::string PlaceNames::name(const Place& place) const {
  const Divergence where = divergence(place, 0);
  if (!where.frame) return where.layer.empty() ? where.block : where.layer;
  const bool on_lstm = place.engine >= Design::lstm_engine(0) && place.engine < design_.hd_engine();
  std::string work = where.layer;
  if (network_.is_video_pipeline()) {
    if (on_lstm || place.engine == design_.hd_engine()) work = fmt::format("step {}", place.step);
  } else if (on_lstm) {
    work += place.step == kNoStep ? ", weights" : fmt::format(", step {}", place.step);
  }
  return fmt::format("frame {}, {}, {}", place.frame, where.block, work);
}

Divergence PlaceNames::divergence(const Place& place, Cycle cycle) const {
  Divergence where{.block = design_.engine_name(place.engine), .cycle = cycle};
  if (place.tag == PlaceQueue::kNoTag) return where;
  const TaskInfo& task = program_.tasks[place.tag];
  where.layer = task.name;
  if (!task.loads_tables) where.frame = place.frame;
  return where;
}

bool PlaceNames::projects(const Place& place) const {
  return place.engine == Design::lstm_engine(0) &&
         (program_.tasks[place.tag].projects || program_.tasks[place.tag].loads_tables);
}

int PlaceNames::element_bytes(const Place& place) const {
  return projects(place) ? 1 : hydrate::element_bytes(design_, place.engine);
}

std::string PlaceNames::element(const Place& place, bool stored, std::int64_t offset) const {
  if (design_.stream.enabled) {
    const StreamEnds ends(design_);
    const StreamStage& last = design_.stream.stages.back();
    const std::int64_t result = offset % ends.result_bytes * 8 / last.output_bits;
    const auto [pixel, channel] =
        std::div(result, std::int64_t{StageSizes{design_, last}.groups()} * last.units);
    return fmt::format("the batch's frame {}, {}, pixel ({},{}), channel {}", offset / ends.result_bytes,
                       last.name, pixel / last.output.width, pixel % last.output.width, channel);
  }
  if (place.engine == Design::kPreEngine || place.engine == Design::kNnpeEngine) {
    const TaskInfo& task = program_.tasks[place.tag];
    const Shape& shape = network_.tensor(place.engine == Design::kPreEngine ? 0 : task.layer + 1).shape;
    const std::int64_t index = task.part.count() > 0 ? task.part.element(offset) : offset;
    const std::int64_t pixel = index / shape.channels;
    return fmt::format("pixel ({},{}), channel {}", pixel / shape.width, pixel % shape.width,
                       index % shape.channels);
  }
  if (place.engine == design_.post_engine())
    return fmt::format("result word {}, byte {}", offset / 4, offset % 4);
  if (projects(place)) return fmt::format("projection of gate row {}, byte {}", offset / 4, offset % 4);
  if (place.engine != design_.hd_engine()) return fmt::format("hidden unit {}", offset);
  if (stored && place.frame >= training_frames_) {
    return fmt::format("distance of class {}, byte {}", offset / 4, offset % 4);
  }
  return fmt::format("{} dimensions {} to {}", stored ? "exemplar" : "encoded", 8 * offset, 8 * offset + 7);
}

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto place = std::ssize(digits) - 3; place > (number < 0 ? 1 : 0); place -= 3)
    digits.insert(place, 1, ',');
  return digits;
}

}  // namespace hydrate
