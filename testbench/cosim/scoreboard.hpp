#pragma once

#include <array>
#include <deque>
#include <vector>

#include "model/timing/observer.hpp"
#include "testbench/cosim/findings.hpp"

namespace hydrate {

// Compares the model's events with the RTL's, engine by engine and in order, as soon as both have come.
class Scoreboard {
 public:
  Scoreboard(const Design& design, Places places, Findings& findings);

  Observer& model() { return sides_[0]; }
  Observer& rtl() { return sides_[1]; }

  // Reports the events that one side had and the other never did.
  void finish();

 private:
  struct Retired {
    int tag;
    Cycle cycle;
    Activity counters;
    Bytes computed, stored;
  };

  template <typename Event>
  using Pair = std::array<std::deque<Event>, 2>;

  struct Streams {
    Pair<BurstRecord> bursts;
    Pair<Retired> retirements;
    Pair<Cycle> interrupts;
    Pair<RegisterAccess> accesses;
  };

  class Side : public Observer {
   public:
    Side(Scoreboard& board, int side) : board_(board), side_(side) {}
    void on_burst(const BurstRecord& burst) override;
    void on_retirement(const Retirement& retirement) override;
    void on_interrupt(int engine, Cycle raised) override;
    void on_register(const RegisterAccess& access) override;

   private:
    template <typename Event>
    void add(int engine, Pair<Event> Streams::*stream, Event event);

    Scoreboard& board_;
    int side_;
  };

  void compare(int engine, const BurstRecord& model, const BurstRecord& rtl);
  void compare(int engine, const Retired& model, const Retired& rtl);
  void compare(int engine, Cycle model, Cycle rtl);
  void compare(int engine, const RegisterAccess& model, const RegisterAccess& rtl);

  const Design& design_;
  Places places_;
  Findings& findings_;
  std::array<Side, 2> sides_{Side(*this, 0), Side(*this, 1)};
  std::vector<Streams> streams_;
};

}  // namespace hydrate
