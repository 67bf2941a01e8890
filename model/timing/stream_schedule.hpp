// When each of a stream's stages takes each row. rtl/stream/stream_windows.sv has the rule.
#pragma once

#include <deque>

#include "model/design/stage_sizes.hpp"

namespace hydrate {

class StreamSchedule {
 public:
  // The design must outlive it. The stream is empty.
  explicit StreamSchedule(const Design& design);

  // The source has the first stage's next row from this cycle on. Gives the cycle in which it reads that
  // row's last pixel, and takes every row that can follow.
  Cycle feed(Cycle available);

  // The cycle of the latest result.
  Cycle finished() const { return finished_; }

 private:
  struct Stage {
    explicit Stage(const StageSizes& of);

    StageSizes sizes;
    Cycle row_cycles, closing;
    int last_step = 1, step_before = 1;  // the cycles of a row's last two steps
    int row = 0;
    int rows_seen = 0;           // of the input's frame
    std::deque<Cycle> arrivals;  // from when each further input row can be read
    std::deque<Cycle> room;      // from when each free row of the FIFO can be reserved
    Cycle next_step = 0, lanes_free = 0;
  };

  bool take_row(std::size_t index);

  bool waits_for_lanes_;
  std::vector<Stage> stages_;
  Cycle next_feed_ = 0, finished_ = 0;
};

// From a lone frame's being in the source until its last result is out.
Cycle pipeline_cycles(const Design& design);

}  // namespace hydrate
