#include "model/network/sample_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/number_rows.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr float kExactLabels = 1 << 24;  // in a float
constexpr int kSuspectRun = 100;         // of equal labels
constexpr int kSuspectCount = 8;         // of rows that a first column numbers

bool is_whole(double value) { return value == std::floor(value); }

Floats column_of(const NumberRows& rows, std::int64_t column) {
  Floats values;
  for (std::size_t cell = column; cell < rows.values.size(); cell += rows.columns)
    values.push_back(rows.values[cell]);
  return values;
}

struct Columns {
  std::vector<std::int64_t> inputs;
  std::optional<std::int64_t> label;
  bool has_index = false;
};

Columns named_columns(const NumberRows& rows) {
  Columns columns;
  const bool has_names = std::ssize(rows.header) == rows.columns;
  for (std::int64_t column = 0; column < rows.columns; ++column) {
    const std::string name = has_names ? plain_name(rows.header[column]) : "";
    if (has_names && column == 0 &&
        (rows.header[0].empty() || name == "unnamed0" || name == "index" || name == "id" ||
         rows.header[0].ends_with("_id"))) {
      columns.has_index = true;
    } else if (name == "label" && !columns.label) {
      columns.label = column;
    } else {
      columns.inputs.push_back(column);
    }
  }
  return columns;
}

// The column too many, which holds the labels. Where it is not the last, it might also count the rows.
std::int64_t spare_column(const NumberRows& rows, const Columns& columns, const fs::path& table) {
  for (const std::int64_t column : columns.inputs) {
    const std::string name = std::ssize(rows.header) == rows.columns ? plain_name(rows.header[column]) : "";
    if (name == "class" || name == "target" || name == "activity" || name == "category") return column;
  }
  const bool has_names = 2 * rows.words.size() > rows.row_numbers.size();
  if (has_names && rows.word_column >= columns.inputs.front()) return rows.word_column;
  rows.allow_words_only_in(-1, table);
  if (std::ranges::any_of(rows.header, [](const std::string& name) { return plain_name(name) == "label"; }))
    refuse("{}: its header has {} cells, but its rows have {}", table.string(), rows.header.size(),
           rows.columns);
  const Floats first = column_of(rows, columns.inputs.front()), last = column_of(rows, columns.inputs.back());
  const auto doubt = [&](const std::string& cause) {
    refuse("{}: has a column besides the inputs, but {}; in a header, name it 'label' or 'index'",
           table.string(), cause);
  };
  if (last.size() >= kSuspectRun && std::ranges::count(last, last[0]) == std::ssize(last))
    doubt(fmt::format("every row ends in {}", last[0]));
  if (first.size() >= kSuspectCount &&
      std::ranges::adjacent_find(first, [](float one, float next) { return next != one + 1; }) == first.end())
    doubt("the first counts the rows");
  if (!std::ranges::all_of(last, is_whole)) doubt("the last holds no class numbers");
  const auto kinds = [&](std::int64_t place) {
    const Floats values = column_of(rows, columns.inputs[place]);
    return std::set(values.begin(), values.end());
  };
  const std::int64_t count = std::ssize(columns.inputs);
  if (count > 3 && std::ranges::all_of(first, is_whole) && kinds(0).size() > 1 && kinds(0) != kinds(1) &&
      kinds(count - 1) == kinds(count - 2) && kinds(count - 1) == kinds(1))
    doubt("the first looks more like labels than the last");
  return columns.inputs.back();
}

// Puts the inputs in the network's order, if both have the same names for them. Says whether they have.
bool match_names(SampleTable& data, const NumberRows& rows, Columns& columns, const Network& network) {
  std::map<std::string, std::int64_t> places;
  for (const std::int64_t column : columns.inputs) {
    if (std::ssize(rows.header) == rows.columns) places.emplace(plain_name(rows.header[column]), column);
  }
  if (places.size() != columns.inputs.size()) return false;
  for (const std::int64_t column : columns.inputs)
    data.input_names.push_back(plain_name(rows.header[column]));
  const std::set<std::string> wanted(network.input_names.begin(), network.input_names.end());
  if (network.input_names.size() != places.size() ||
      !std::ranges::equal(wanted, places, {}, {}, [](const auto& place) { return place.first; }))
    return false;
  std::ranges::transform(network.input_names, columns.inputs.begin(),
                         [&](const std::string& name) { return places.at(name); });
  return true;
}

bool are_colours(const Floats& values) {
  return std::ranges::max(values) > 1 && std::ranges::all_of(values, [](float value) {
           return is_whole(value) && value >= 0 && value <= 255;
         });
}

void add_samples(SampleTable& data, const Floats& values, const Shape& frame, bool takes_pictures) {
  const std::int64_t size = frame.elements();
  const bool are_pictures = takes_pictures && are_colours(values);
  if (are_pictures) data.notes.emplace_back("The table's numbers are taken for colours from 0 to 255.");
  std::span<const float> rest = values;
  for (; std::ssize(rest) >= size; rest = rest.subspan(size)) {
    data.samples.push_back(are_pictures ? Sample(picture_of(rest.first(size), frame.width, frame.height))
                                        : Sample(Floats(rest.begin(), rest.begin() + size)));
  }
  if (const std::int64_t left = std::ssize(rest) * frame.height / size; left > 0) {
    data.notes.push_back(fmt::format("The table's last {} left out, since a sample takes {} rows.",
                                     left == 1 ? "row is" : fmt::format("{} rows are", left), frame.height));
  }
}

void note_header(SampleTable& data, const NumberRows& rows, const Columns& columns, bool goes_by_names) {
  if (rows.header.empty()) return;
  if (columns.has_index) data.notes.emplace_back("The table's first column is taken for the rows' numbers.");
  if (goes_by_names) return;
  const bool counts =
      std::ranges::all_of(rows.header, [](auto& cell) { return decimal_number(cell).has_value(); });
  data.notes.emplace_back(
      counts ? "The table's row of 0, 1, 2 and so on is taken for a header."
             : fmt::format("The table's numbers begin after {} of words. They are taken in the columns' "
                           "order, whatever their names.",
                           rows.rows_above == 1 ? "a row" : fmt::format("{} rows", rows.rows_above)));
}

}  // namespace

void SampleTable::note_clipping(const Network& network) {
  const Tensor& frame = network.frame;
  std::int64_t clipped = 0;
  for (const Sample& sample : samples) {
    if (const auto* values = std::get_if<Floats>(&sample))
      clipped += std::ranges::count_if(scaled_input(network, *values),
                                       [&](float value) { return is_clipped(frame, value); });
  }
  if (clipped == 0) return;
  notes.push_back(fmt::format(
      "{} of the input's {} numbers lie outside the network's range of {:.4g} to {:.4g}, and are clipped.",
      clipped, std::ssize(samples) * frame.shape.elements(), -frame.zero_point * frame.step,
      (255 - frame.zero_point) * frame.step));
}

SampleTable read_sample_table(const fs::path& table, const Network& network, bool labelled) {
  SampleTable data;
  const NumberRows rows = read_number_rows(table);
  Columns columns = named_columns(rows);
  Shape frame = network.frame.shape;
  if (frame.channels == 0)
    frame.channels = std::max<int>(1, std::ssize(columns.inputs) - (columns.label ? 0 : 1));
  const std::int64_t size = frame.elements(), step_size = labelled ? size : size / frame.height;
  if (!columns.label && std::ssize(columns.inputs) == size + 1) {
    columns.label = spare_column(rows, columns, table);
    std::erase(columns.inputs, *columns.label);
    data.notes.push_back(
        *columns.label + 1 == rows.columns
            ? "The table's last column is taken for the label."
            : fmt::format("The table's column {} is taken for the label.", *columns.label + 1));
  }
  rows.allow_words_only_in(columns.label.value_or(-1), table);
  const std::int64_t inputs = std::ssize(columns.inputs);
  if (inputs != size && inputs != step_size) {
    refuse("{}: its rows have {} numbers{}, but the network takes {}{}", table.string(), inputs,
           inputs < rows.columns ? " besides an index or a label" : "", size,
           labelled           ? ", and then comes a label"
           : step_size < size ? fmt::format(", or {} rows of {}", frame.height, step_size)
                              : "");
  }
  if (labelled) {
    if (!columns.label)
      refuse("{}: has the network's {} inputs, but no column of labels", table.string(), size);
    for (std::size_t row = 0; const float label : column_of(rows, *columns.label)) {
      if (std::abs(label) >= kExactLabels)
        refuse("{}, row {}: a label that is a number must be below {:.0f}", table.string(),
               rows.row_numbers[row], kExactLabels);
      data.add_label(rows.words.contains(row) ? rows.words.at(row) : fmt::to_string(label),
                     fmt::format("{}, row {}", table.string(), rows.row_numbers[row]));
      ++row;
    }
    data.row_numbers = rows.row_numbers;
  }
  note_header(data, rows, columns, match_names(data, rows, columns, network));

  Floats values;
  values.reserve(rows.values.size());
  for (std::size_t first = 0; first < rows.values.size(); first += rows.columns) {
    for (const std::int64_t column : columns.inputs) values.push_back(rows.values[first + column]);
  }
  add_samples(data, values, frame, network.takes_pictures);
  if (data.samples.empty())
    refuse("{}: has {} rows, but a sample takes {}", table.string(), rows.row_numbers.size(), frame.height);
  if (frame.pixels() > 1 && frame.channels > 1 && inputs == size) {
    data.notes.push_back(fmt::format("A row is read as {} pixels or steps, each of {} adjacent channels.",
                                     frame.pixels(), frame.channels));
  }
  return data;
}

}  // namespace hydrate
