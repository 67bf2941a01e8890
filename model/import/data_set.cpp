#include "model/import/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/number_rows.hpp"
#include "model/base/unzipped.hpp"
#include "model/import/idx_file.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeaderReach = 4096;  // bytes
constexpr int kSuspectRun = 100;            // of equal labels

int checked_label(double label, int classes, std::string_view place, std::string_view written) {
  if (label < 0 || label >= classes || label != std::floor(label))  // pandas writes 7 as 7.0
    refuse("{}: label '{}' is not a class number from 0 to {}", place, written, classes - 1);
  return static_cast<int>(label);
}

// Grey values are repeated in each colour.
template <typename Value>
Picture picture_of(std::span<const Value> values, int width, int height) {
  Picture picture{width, height, Bytes(std::size_t{3} * width * height)};
  const std::size_t repeats = picture.rgb.size() / values.size();
  for (std::size_t i = 0; i < picture.rgb.size(); ++i)
    picture.rgb[i] = static_cast<std::uint8_t>(values[i / repeats]);
  return picture;
}

DataSet read_table_of_files(const fs::path& table, std::optional<int> classes) {
  DataSet data{table};
  std::vector<CsvColumn> columns{{"file", {"filename", "filepath", "path"}}};
  if (classes) columns.push_back({"label"});
  for (const CsvRow& row : read_csv(table, columns)) {
    const fs::path& file = data.files.emplace_back(table.parent_path() / row.text("file"));
    if (classes) {
      const std::string& label = row.text("label");
      data.labels.push_back(checked_label(decimal_number(label).value_or(-1), *classes, row.place, label));
    }
    if (std::error_code error; !fs::is_regular_file(file, error))
      refuse("{}: there is no file {}", row.place, file.string());
  }
  return data;
}

DataSet read_idx_pictures(const fs::path& path, const Network& network, std::optional<int> classes) {
  DataSet data{path};
  const IdxFile pictures = read_idx(path, 3);
  const Shape& frame = network.frame.shape;
  const std::int64_t height = pictures.sizes[1], width = pictures.sizes[2];
  if (network.takes_pictures ? width != frame.width || height != frame.height
                             : width * height != frame.elements()) {
    refuse("{}: its pictures have {}x{} pixels, but the network takes {}x{}x{} values", path.string(), width,
           height, frame.width, frame.height, frame.channels);
  }
  for (ByteView rest = pictures.values; !rest.empty(); rest = rest.subspan(width * height)) {
    const ByteView pixels = rest.first(width * height);
    data.samples.push_back(network.takes_pictures ? Sample(picture_of(pixels, frame.width, frame.height))
                                                  : Sample(real_values({frame, 1.0F / 255}, pixels)));
  }
  if (!network.takes_pictures) data.notes.emplace_back("The pixels enter as numbers from 0 to 1.");
  if (!classes) return data;

  const fs::path beside = idx_labels_beside(path);
  for (const int label : read_idx(beside, 1).values)
    data.labels.push_back(checked_label(label, *classes, beside.string(), std::to_string(label)));
  if (data.labels.size() != data.samples.size())
    refuse("{}: has {} labels for {} pictures", beside.string(), data.labels.size(), data.samples.size());
  return data;
}

struct Columns {
  std::vector<std::int64_t> inputs;
  std::optional<std::int64_t> label;
  bool label_is_assumed = false;
};

// The label is the column of that name, or else the last, if there is one too many.
Columns sort_columns(const NumberRows& rows, std::int64_t inputs) {
  Columns columns;
  for (std::int64_t column = 0; column < rows.columns; ++column) {
    const std::string name =
        std::ssize(rows.header) == rows.columns ? plain_name(rows.header[column]) : "any";
    const bool counts_rows =
        column == 0 && (name.empty() || name == "unnamed0" || name == "index" || name == "id");
    if (name == "label" && !columns.label) {
      columns.label = column;
    } else if (!counts_rows) {
      columns.inputs.push_back(column);
    }
  }
  if (!columns.label && std::ssize(columns.inputs) == inputs + 1) {
    columns.label = columns.inputs.back();
    columns.inputs.pop_back();
    columns.label_is_assumed = true;
  }
  return columns;
}

std::vector<int> labels_in(const NumberRows& rows, std::int64_t column, int classes, const fs::path& table) {
  std::vector<int> labels;
  for (const int row : rows.row_numbers) {
    const float label = rows.values[std::ssize(labels) * rows.columns + column];
    labels.push_back(
        checked_label(label, classes, fmt::format("{}, row {}", table.string(), row), fmt::to_string(label)));
  }
  return labels;
}

// A table whose labels come first often ends in a column of zeros.
void check_assumed_labels(const NumberRows& rows, const std::vector<int>& labels, const fs::path& table) {
  if (std::ranges::any_of(rows.header, [](const std::string& name) { return plain_name(name) == "label"; }))
    refuse("{}: its header has {} cells, but its rows have {}", table.string(), rows.header.size(),
           rows.columns);
  if (labels.size() >= kSuspectRun && std::ranges::count(labels, labels[0]) == std::ssize(labels)) {
    refuse("{}: every row ends in {}; if the labels are in another column, name it 'label' in a header",
           table.string(), labels[0]);
  }
}

bool are_colours(const Floats& values) {
  return std::ranges::max(values) > 1 && std::ranges::all_of(values, [](float value) {
           return value >= 0 && value <= 255 && value == std::floor(value);
         });
}

DataSet read_table_of_numbers(const fs::path& table, const Network& network, std::optional<int> classes) {
  DataSet data{table};
  const NumberRows rows = read_number_rows(table);
  const Shape& frame = network.frame.shape;
  const std::int64_t size = frame.elements();
  const Columns columns = sort_columns(rows, size);
  const bool rows_are_steps = !classes && std::ssize(columns.inputs) == size / frame.height;
  if (std::ssize(columns.inputs) != size && !rows_are_steps) {
    refuse("{}: its rows have {} numbers, but the network takes {}{}", table.string(), rows.columns, size,
           classes ? ", and then comes a label" : "");
  }
  if (classes && !columns.label)
    refuse("{}: has the network's {} inputs, but no column of labels", table.string(), size);
  if (classes && columns.label) data.labels = labels_in(rows, *columns.label, *classes, table);
  if (columns.label_is_assumed) {
    check_assumed_labels(rows, data.labels, table);
    data.notes.emplace_back("The table's last column is taken for the label.");
  }
  if (!rows.header.empty())
    data.notes.emplace_back("The inputs are taken in the columns' order, whatever their names.");

  Floats values;
  for (std::size_t first = 0; first < rows.values.size(); first += rows.columns) {
    for (const std::int64_t column : columns.inputs) values.push_back(rows.values[first + column]);
  }
  const bool are_pictures = network.takes_pictures && are_colours(values);
  std::span<const float> rest = values;
  for (; std::ssize(rest) >= size; rest = rest.subspan(size)) {
    data.samples.push_back(are_pictures ? Sample(picture_of(rest.first(size), frame.width, frame.height))
                                        : Sample(Floats(rest.begin(), rest.begin() + size)));
  }
  if (data.samples.empty())
    refuse("{}: has {} rows, but a sample takes {}", table.string(), rows.row_numbers.size(), frame.height);
  if (are_pictures) data.notes.emplace_back("The table's numbers are taken for colours from 0 to 255.");
  if (frame.pixels() > 1 && frame.channels > 1 && !rows_are_steps) {
    data.notes.push_back(fmt::format("A row is read as {} pixels or steps, each of {} adjacent channels.",
                                     frame.pixels(), frame.channels));
  }
  if (!rest.empty())
    data.notes.push_back(
        fmt::format("The last {} rows make no whole sample.", rest.size() / columns.inputs.size()));
  return data;
}

// A picture's numbers make a long line.
bool holds_pixels(std::string_view text, const Shape& frame) {
  if (plain_name(text.substr(0, kHeaderReach)).find("file") != std::string::npos) return false;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    if (static_cast<std::int64_t>(end - start) > frame.elements()) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace

PhotoSize photo_size(const Network& network) {
  return network.photo.value_or(PhotoSize{network.frame.shape.width, network.frame.shape.height});
}

Sample DataSet::sample(const Network& network, std::int64_t index) const {
  if (files.empty()) return samples[index];
  const auto [width, height] = photo_size(network);
  const auto frames = open_video(files[index], width, height);
  Picture picture = frames->next().value_or(Picture{});  // never empty
  if (frames->next()) refuse("{}: is a clip, but accuracy is checked on images", files[index].string());
  return picture;
}

DataSet read_data_set(const fs::path& path, const Network& network, std::optional<int> classes) {
  if (std::error_code absent; fs::is_directory(path, absent)) {
    if (const auto pictures = find_idx_pictures(path, !classes))
      return read_idx_pictures(*pictures, network, classes);
    refuse("{}: is a folder without MNIST's IDX files; give a table{}", path.string(),
           network.takes_pictures ? " of files and labels" : ", since the network takes rows of numbers");
  }
  const std::string contents = read_unzipped(path);
  if (is_idx(contents)) return read_idx_pictures(path, network, classes);
  if (network.takes_pictures && !holds_pixels(contents, network.frame.shape))
    return read_table_of_files(path, classes);
  return read_table_of_numbers(path, network, classes);
}

}  // namespace hydrate
