#pragma once

#include <string>
#include <vector>

#include "model/base/draft_file.hpp"
#include "model/compiler/program.hpp"
#include "testbench/traces/transcriber.hpp"

namespace hydrate {

// Records a run as a trace.
class TraceWriter {
 public:
  TraceWriter(const std::filesystem::path& path, TraceHeader header);

  // Gives the observer that the run must have.
  Observer& begin(const Program& program);
  void finish(Cycle end);

 private:
  void write(const TraceEvent& event);
  std::string comment_on(const TraceEvent& event) const;

  DraftFile file_;
  TraceHeader header_;
  std::vector<TaskInfo> tasks_;
  Transcriber transcriber_{[this](const TraceEvent& event) { write(event); }};
};

}  // namespace hydrate
