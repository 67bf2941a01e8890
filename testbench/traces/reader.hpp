#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "model/base/error.hpp"
#include "testbench/traces/event.hpp"

namespace hydrate {

// Reads a trace an event at a time, and refuses what is misspelt. survey() judges what the events say.
class TraceReader {
 public:
  explicit TraceReader(const std::filesystem::path& path);

  const TraceHeader& header() const { return header_; }
  // The last event is the end, which is then given again.
  TraceEvent next();

  template <typename... Args>
  [[noreturn]] void refuse_at(std::int64_t line, fmt::format_string<Args...> message, Args&&... args) const {
    refuse("{}:{}: {}", path_.string(), line, fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  void advance();
  void read_signature();
  void read_header();
  void read_fields(TraceEvent& event, std::size_t first_word) const;
  void read_data(TraceEvent& event);
  std::uint64_t number(std::string_view text, const EventField& field) const;
  int choice(std::size_t word, const char* what, const std::vector<std::string>& names) const;

  std::filesystem::path path_;
  std::ifstream in_;
  std::int64_t line_ = 0;
  std::vector<std::string> words_;  // of that line; none at the end of the file
  TraceHeader header_;
  std::vector<std::string> kinds_, engines_;
  std::optional<TraceEvent> end_;
};

}  // namespace hydrate
