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
  Scoreboard(int engines, Check check, Findings& findings);

  Observer& model() { return sides_[0]; }
  Observer& rtl() { return sides_[1]; }

  // Reports the earliest event that one side had and the other never did.
  void finish();

 private:
  struct Retired {
    int tag;
    Activity counters;
    Bytes computed, stored;
    std::uint32_t faults;
    std::vector<Stamp> computed_stamps, stored_stamps;
  };
  struct Interrupt {};

  template <typename Detail>
  struct Event {
    Place place;
    Cycle cycle;
    Detail detail;
  };

  template <typename Detail>
  using Pair = std::array<std::deque<Event<Detail>>, 2>;

  struct Streams {
    Pair<BurstRecord> bursts;
    Pair<Retired> retirements;
    Pair<Interrupt> interrupts;
    Pair<RegisterAccess> accesses;
  };

  class Side : public Observer {
   public:
    Side(Scoreboard& board, int side, int engines) : board_(board), side_(side), places_(engines) {}
    void on_stage(const Place& place) override { places_.stage(place); }
    void on_burst(const BurstRecord& burst) override;
    void on_retirement(const Retirement& retirement) override;
    void on_interrupt(int engine, Cycle raised) override;
    void on_register(const RegisterAccess& access) override;
    void on_reset(Cycle cycle) override;

   private:
    template <typename Detail>
    void add(Check least, Pair<Detail> Streams::*stream, Event<Detail> event);

    Scoreboard& board_;
    int side_;
    PlaceQueue places_;
  };

  void compare(const Event<BurstRecord>& model, const Event<BurstRecord>& rtl);
  void compare(const Event<Retired>& model, const Event<Retired>& rtl);
  void compare(const Event<Interrupt>& model, const Event<Interrupt>& rtl);
  void compare(const Event<RegisterAccess>& model, const Event<RegisterAccess>& rtl);

  Check check_;
  Findings& findings_;
  std::array<Side, 2> sides_;
  std::vector<Streams> streams_;
};

}  // namespace hydrate
