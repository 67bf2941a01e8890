#include "model/import/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/unzipped.hpp"
#include "model/import/idx_file.hpp"
#include "model/media/clips.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

DataSet read_table_of_files(const fs::path& table, std::optional<int> classes) {
  DataSet data{{}, table};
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
  DataSet data{{}, path};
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

// A picture's numbers make a long line, and have no letters but an exponent's.
bool holds_pixels(std::string_view text, const Shape& frame) {
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    if (std::ssize(line) > frame.elements() && line.find_first_not_of("0123456789+-.eE,;\t \"") == line.npos)
      return true;
    start += line.size() + 1;
  }
  return false;
}

}  // namespace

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
  return {read_sample_table(path, network, classes), path};
}

}  // namespace hydrate
