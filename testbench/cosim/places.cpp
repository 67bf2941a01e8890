#include "testbench/cosim/places.hpp"

#include <fmt/core.h>

namespace hydrate {

Place Places::next(int engine, int tag) {
  const std::int64_t count = retired_.at(tag)++;
  if (has_steps(engine))
    return {engine, tag, count / program_.window, static_cast<int>(count % program_.window)};
  return {engine, tag, count + (engine == design_.post_engine() ? training_frames_ : 0)};
}

std::string Places::name(const Place& place) const {
  const TaskInfo& task = program_.tasks[place.tag];
  if (task.loads_tables) return task.name;
  const std::string where = fmt::format("frame {}, {}", place.frame, design_.engine_name(place.engine));
  return has_steps(place.engine) ? fmt::format("{}, step {}", where, place.step)
                                 : fmt::format("{}, {}", where, task.name);
}

std::string Places::element(const Place& place, bool stored, std::int64_t offset) const {
  if (place.engine == Design::kPreEngine || place.engine == Design::kNnpeEngine) {
    const TaskInfo& task = program_.tasks[place.tag];
    const Shape& shape = network_.tensor(place.engine == Design::kPreEngine ? 0 : task.layer + 1).shape;
    const std::int64_t pixel = (task.first_output + offset) / shape.channels;
    return fmt::format("pixel ({},{}), channel {}", pixel / shape.width, pixel % shape.width,
                       offset % shape.channels);
  }
  if (place.engine == design_.post_engine())
    return fmt::format("result word {}, byte {}", offset / 4, offset % 4);
  if (place.engine != design_.hd_engine()) return fmt::format("hidden unit {}", offset);
  if (stored && place.frame >= training_frames_) {
    return fmt::format("distance of class {}, byte {}", offset / 4, offset % 4);
  }
  return fmt::format("{} dimensions {} to {}", stored ? "exemplar" : "encoded", 8 * offset, 8 * offset + 7);
}

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto place = std::ssize(digits) - 3; place > (number < 0 ? 1 : 0); place -= 3)
    digits.insert(place, 1, ',');
  return digits;
}

}  // namespace hydrate
