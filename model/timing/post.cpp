#include <cstring>

#include "model/compiler/program.hpp"
#include "model/kernels/stream.hpp"
#include "model/timing/blocks.hpp"

namespace hydrate {

bool Post::legal() const {
  return counts_up_to(descriptor().get<PostTask>().classes, design_.hd.max_classes);
}

Task Post::execute(Cycle& now) {
  constexpr int kDrain = 3 + kResultWords;  // two to read, compare, then a word a cycle
  const auto task = descriptor().get<PostTask>();
  now += task.classes + kDrain;
  counters_.busy_cycles += task.classes;
  counters_.pipeline_stalls += 1 + kDrain;
  counters_.byte_ops += 2 * task.classes;
  counters_.data_read_bytes += 4 * task.classes;
  counters_.data_write_bytes += 4 * kResultWords;
  if (!with_values_) co_return;

  std::vector<std::uint32_t> distances(task.classes);
  std::memcpy(distances.data(), first_bytes(distances_, 4 * task.classes).data(), 4 * task.classes);
  const Ranking ranking = rank_classes(distances);
  const std::array<std::uint32_t, kResultWords> words{static_cast<std::uint32_t>(task.sequence_number),
                                                      ranking.best, ranking.best_distance, ranking.second,
                                                      ranking.second_distance};
  std::memcpy(first_bytes(result_, sizeof words).data(), words.data(), sizeof words);
}

}  // namespace hydrate
