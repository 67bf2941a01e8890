#include "model/network/series.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/number_rows.hpp"

namespace hydrate {
namespace {

// 1 if a column never falls, -1 if it never rises, and otherwise 0. Times may repeat, since a float holds
// them coarsely.
template <typename Value>
int direction_of(const std::vector<Value>& column) {
  if (column.front() == column.back()) return 0;
  return std::ranges::is_sorted(column) ? 1 : std::ranges::is_sorted(column, std::greater{}) ? -1 : 0;
}

// By its words, its name, or its keeping one direction. Refuses times that run backwards.
bool holds_times(const NumberRows& table, std::int64_t column, const std::filesystem::path& path) {
  constexpr std::array kNames{"unnamed0", "index",     "id",   "step",    "t",
                              "time",     "timestamp", "date", "datetime"};
  constexpr std::size_t kLeastRows = 10;  // fewer might keep a direction by chance
  Floats numbers;
  for (std::size_t cell = column; cell < table.values.size(); cell += table.columns)
    numbers.push_back(table.values[cell]);
  const bool has_words = column == table.word_column;
  std::vector<std::string> words;
  for (auto word = table.words.begin(); has_words && word != table.words.end(); ++word)
    words.push_back(word->second);
  const bool has_name = std::ssize(table.header) == table.columns &&
                        (std::ranges::count(kNames, plain_name(table.header[column])) > 0 ||
                         (column == 0 && table.header[0].empty()));
  const int direction = has_words ? direction_of(words) : direction_of(numbers);
  const bool is_time = has_words ? words.size() == numbers.size()
                                 : has_name || (direction != 0 && numbers.size() >= kLeastRows);
  if (is_time && direction < 0)
    refuse(
        "{}: its column {} falls from row to row, so the newest row seems to be first; put the oldest first",
        path.string(), column + 1);
  return is_time;
}

}  // namespace

Series read_series(const std::filesystem::path& table) {
  const NumberRows rows = read_number_rows(table);
  Series series{table};
  std::vector<std::int64_t> kept;
  for (std::int64_t column = 0; column < rows.columns; ++column) {
    if (rows.columns > 1 && holds_times(rows, column, table)) {
      series.notes.push_back(fmt::format(
          "The table's column {} is taken for the time, and left out; the rows count as evenly spaced.",
          column + 1));
      continue;
    }
    if (column == rows.word_column) rows.allow_words_only_in(-1, table);
    kept.push_back(column);
  }
  if (kept.empty()) refuse("{}: each of its columns looks like a time", table.string());
  series.columns = std::ssize(kept);
  for (auto row = rows.values.begin(); row != rows.values.end(); row += rows.columns) {
    for (const std::int64_t column : kept) series.values.push_back(row[column]);
  }
  return series;
}

Windows::Windows(const Series& series, const Network& network, std::int64_t first, std::int64_t end)
    : series_(series),
      steps_(network.frame.shape.height),
      width_(network.frame.shape.channels),
      horizon_(network.forecaster.horizon),
      strands_(series.columns / width_),
      first_(std::max(first, steps_ + horizon_ - 1)),
      end_(end) {
  const std::string name = series.source.string();
  if (width_ != 1 && width_ != series.columns)
    refuse("{}: has {} columns, and network '{}' takes {}", name, series.columns, network.name, width_);
  if (end <= series.rows() && network.forecaster.outputs != width_)
    refuse("network '{}' has {} inputs and {} outputs, so it does not forecast its own input", network.name,
           width_, network.forecaster.outputs);
  if (first_ >= end_)
    refuse(
        "{}: rows {} to {} are too few, since a forecast takes {} rows of history and is for {} rows later",
        name, first + 1, std::min(end, series.rows()), steps_, horizon_);
}

Floats Windows::history(std::int64_t index) const {
  Floats values(steps_ * width_);
  const std::int64_t first = row(index) - horizon_ - steps_ + 1;
  for (std::int64_t step = 0; step < steps_; ++step)
    std::ranges::copy(values_at(first + step, index), values.begin() + step * width_);
  return values;
}

std::span<const float> Windows::values_at(std::int64_t row, std::int64_t index) const {
  return std::span(series_.values).subspan(row * series_.columns + first_column(index), width_);
}

}  // namespace hydrate
