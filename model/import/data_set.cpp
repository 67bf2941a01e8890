#include "model/import/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/unzipped.hpp"
#include "model/import/file_lists.hpp"
#include "model/import/idx_file.hpp"
#include "model/media/clips.hpp"
#include "model/network/limits.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

DataSet read_idx_pictures(const fs::path& path, const Network& network, bool labelled) {
  DataSet data{{}, path};
  const IdxFile pictures = read_idx(path, 3);
  const std::int64_t height = pictures.sizes[1], width = pictures.sizes[2];
  Shape frame = network.frame.shape;
  if (frame.channels == 0)
    frame.channels = static_cast<int>(std::min<std::int64_t>(width * height, limits::kChannels));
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
  if (!labelled) return data;

  const fs::path beside = idx_labels_beside(path);
  for (const int label : read_idx(beside, 1).values) data.add_label(std::to_string(label), beside.string());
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

bool holds_numbers(const fs::path& path) {
  if (std::error_code absent; fs::is_directory(path, absent))
    return find_idx_pictures(path, true).has_value();
  const std::string contents = read_file(path);
  const std::string_view start = std::string_view(contents).substr(0, 1 << 16);
  return start.find('\0') != start.npos || !(is_split_list(start) || is_table_of_files(start));
}

std::string DataSet::name_of(std::int64_t index) const {
  if (!files.empty()) return files[index].string();
  return row_numbers.empty() ? fmt::format("picture {}", index) : fmt::format("row {}", row_numbers[index]);
}

DataSet DataSet::part(const std::vector<bool>& taken) const {
  DataSet kept = *this;
  const auto filter = [&](auto& items) {
    std::erase_if(items, [&](const auto& item) { return !taken[&item - items.data()]; });
  };
  filter(kept.files);
  filter(kept.samples);
  filter(kept.labels);
  filter(kept.row_numbers);
  return kept;
}

DataSet read_data_set(const fs::path& path, const Network& network, DataUse use,
                      const std::optional<fs::path>& root) {
  const bool labelled = use != DataUse::kCalibration;
  if (std::error_code absent; fs::is_directory(path, absent)) {
    if (const auto pictures = find_idx_pictures(path, use != DataUse::kTest))
      return read_idx_pictures(*pictures, network, labelled);
    if (network.takes_pictures) return read_class_folders(path);
    refuse("{}: is a folder without MNIST's IDX files; give a table, since the network takes rows of numbers",
           path.string());
  }
  const std::string contents = read_unzipped(path);
  const bool is_mp4 = contents.size() > 8 && contents.substr(4, 4) == "ftyp";  // which begins with zeros too
  if (is_idx(contents) && !is_mp4) return read_idx_pictures(path, network, labelled);
  if (!network.takes_pictures || holds_pixels(contents, network.frame.shape))
    return {read_sample_table(path, network, labelled), path};
  const bool is_text = contents.find('\0') == contents.npos;
  if (is_text && is_split_list(contents)) return read_split_list(path, contents, root);
  if (is_text && is_table_of_files(contents)) return read_table_of_files(path, labelled, root);
  refuse(
      "{}: is no data for {}, which takes pictures: a folder for each class, a list of CLASS/FILE lines, or "
      "a UTF-8 table with a header that names the columns file{}",
      path.string(), network.name, labelled ? " and label" : "");
}

DataSet read_data_set(const fs::path& path, const Network& network, std::optional<int> classes) {
  DataSet data = read_data_set(path, network, classes ? DataUse::kTest : DataUse::kCalibration);
  if (classes) data.adopt_classes(std::vector<std::string>(*classes));
  return data;
}

}  // namespace hydrate
