// The points that have been evaluated: a file that only grows, with a line of JSON for each after a header.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <vector>

#include "app/explore/evaluator.hpp"
#include "app/explore/fingerprint.hpp"

namespace hydrate {

// In memory it holds 16 bytes a point. One thread at a time may use it.
class Journal {
 public:
  // Opens or makes the file, and holds its lock. Refuses one that is in use, or that other inputs have
  // filled.
  Journal(std::filesystem::path path, const Fingerprint& inputs);

  // The record is in the file on return, so that a kill cannot lose it.
  void add(const PointRecord& record);
  // Takes the records of another journal of the same inputs, from `offset` to its last whole line.
  void absorb(const std::filesystem::path& other, std::int64_t& offset);

  bool has(PointIndex point) { return find(point) != nullptr; }
  PointRecord read(PointIndex point);
  std::int64_t records() const { return std::ssize(entries_); }
  std::int64_t simulations() const { return simulations_; }
  std::int64_t damaged_lines() const { return damaged_lines_; }

  // The results of a smaller budget would replace better ones, so it refuses one below any that has finished.
  void check_budget(std::int64_t budget) const;
  void finish(std::int64_t budget);

  // The results are the visited points, since an interrupted run with a larger budget may have left others.
  void mark_visited(PointIndex point) { entry(point).visited = 1; }
  bool was_visited(PointIndex point);
  void for_each_visited(const std::function<void(const PointRecord&)>& take);  // by index

 private:
  struct Line {
    PointIndex point;
    std::uint64_t offset : 63;
    std::uint64_t visited : 1;
  };

  [[noreturn]] void refuse_header(const std::string& line) const;
  void append(const std::string& line);
  void note(const PointRecord& record);
  Line* find(PointIndex point);
  Line& entry(PointIndex point);
  void settle();

  std::filesystem::path path_;
  std::string header_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> out_;
  std::ifstream in_;
  std::int64_t size_ = 0;
  std::vector<Line> entries_;
  std::int64_t sorted_ = 0;  // of the first entries
  std::int64_t simulations_ = 0;
  std::int64_t damaged_lines_ = 0;
  std::int64_t finished_budget_ = 0;
};

}  // namespace hydrate
