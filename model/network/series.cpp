#include "model/network/series.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/number_rows.hpp"

namespace hydrate {
namespace {

// By its words, its name, or its rising in every row while it is not alone.
bool begins_with_times(const NumberRows& table) {
  constexpr std::array kNames{"",  "unnamed0", "index",     "id",   "step",
                              "t", "time",     "timestamp", "date", "datetime"};
  if (table.columns < 2) return false;
  if (table.word_column == 0) return table.words.size() == table.row_numbers.size();
  if (std::ssize(table.header) == table.columns &&
      std::ranges::count(kNames, plain_name(table.header[0])) > 0)
    return true;
  for (std::size_t cell = table.columns; cell < table.values.size(); cell += table.columns) {
    if (table.values[cell] <= table.values[cell - table.columns]) return false;
  }
  constexpr std::size_t kLeastRows = 10;  // fewer might rise by chance
  return table.row_numbers.size() >= kLeastRows;
}

}  // namespace

Series read_series(const std::filesystem::path& table) {
  const NumberRows rows = read_number_rows(table);
  const int skipped = begins_with_times(rows) ? 1 : 0;
  rows.allow_words_only_in(skipped - 1, table);
  Series series{table, rows.columns - skipped};
  for (auto row = rows.values.begin(); row != rows.values.end(); row += rows.columns)
    series.values.insert(series.values.end(), row + skipped, row + rows.columns);
  if (skipped > 0)
    series.notes.emplace_back(
        "The table's first column is taken for the time, and the rows for even steps of it.");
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
