#pragma once

#include <utility>
#include <vector>

#include "model/compiler/program.hpp"
#include "model/control/measurement.hpp"
#include "model/timing/observer.hpp"

namespace hydrate {

// Sums up each layer's activity from the counters that come with each retirement.
class TaskTable : public Observer {
 public:
  explicit TaskTable(const Program& program) : before_(program.rings.size()) {
    for (const TaskInfo& task : program.tasks) {
      if (!task.loads_tables && !task.continues)
        rows_.push_back({.name = task.name,
                         .engine = task.engine,
                         .tag = static_cast<int>(row_of_.size()),
                         .real_weights = task.real_weights});
      row_of_.push_back(task.loads_tables ? -1 : static_cast<int>(rows_.size()) - 1);
    }
  }

  const std::vector<TaskActivity>& rows() const { return rows_; }

  void on_retirement(const Retirement& retirement) override {
    const Activity before = std::exchange(before_[retirement.engine], retirement.counters);
    if (retirement.faults != 0 || retirement.tag >= std::ssize(row_of_) || row_of_[retirement.tag] < 0)
      return;
    Activity& total = rows_[row_of_[retirement.tag]].activity;
    for (const Counter& counter : kCounters) {
      total.*counter.member += retirement.counters.*counter.member - before.*counter.member;
    }
  }

  void on_reset(Cycle /*cycle*/) override { before_.assign(before_.size(), {}); }

 private:
  std::vector<TaskActivity> rows_;
  std::vector<int> row_of_;       // per tag; -1 for none
  std::vector<Activity> before_;  // per engine
};

}  // namespace hydrate
