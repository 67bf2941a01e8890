// A table with a row for each step in time, and the windows that a forecaster takes from it.
#pragma once

#include <cmath>
#include <filesystem>

#include "model/network/sample.hpp"

namespace hydrate {

struct Series {
  std::filesystem::path source;
  std::int64_t columns = 0;
  Floats values;  // row by row
  std::vector<std::string> notes;

  std::int64_t rows() const { return std::ssize(values) / columns; }
  // Those before the last `share` of them.
  std::int64_t rows_before(double share) const {
    return std::llround((1 - share) * static_cast<double>(rows()));
  }
};

// A column of times or of row numbers is left out, with a note.
Series read_series(const std::filesystem::path& table);

// Every history whose forecast is for a row from `first` to before `end`. A forecaster of one input takes
// each column on its own. Refuses a series that is too short, or of another width. The series must outlive
// it. With an `end` beyond it, only the histories may be asked for.
class Windows {
 public:
  Windows(const Series& series, const Network& network, std::int64_t first, std::int64_t end);

  std::int64_t size() const { return (end_ - first_) * strands_; }
  std::int64_t row(std::int64_t index) const { return first_ + index / strands_; }  // of its forecast
  std::int64_t first_column(std::int64_t index) const { return index % strands_; }
  Floats history(std::int64_t index) const;
  std::span<const float> wanted(std::int64_t index) const { return values_at(row(index), index); }

 private:
  std::span<const float> values_at(std::int64_t row, std::int64_t index) const;

  const Series& series_;
  std::int64_t steps_, width_, horizon_, strands_, first_, end_;
};

}  // namespace hydrate
