#include "model/import/file_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostNamed = 5;
constexpr std::array kFileHeadings{"file", "filename", "filepath", "path"};
constexpr std::array kClipHeadings{"video", "clip", "image"};  // unless it has one of those above
constexpr int kDeepest = 32;                                   // a link may lead in a circle

bool is_clutter(const fs::path& path) {
  const std::string name = path.filename();
  constexpr std::array kSidecars{"txt", "md", "json", "xml", "xgtf", "csv", "srt", "db", "ini"};
  std::error_code absent;
  return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir" ||
         (std::ranges::count(kSidecars, plain_name(path.extension().string())) > 0 &&
          !fs::is_directory(path, absent));
}

std::vector<fs::path> entries_of(const fs::path& folder, std::vector<std::string>& left_out) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), fs::directory_iterator{});
  if (error) refuse("{}: cannot be read: {}", folder.string(), error.message());
  std::ranges::sort(entries);
  std::erase_if(entries, [&](const fs::path& entry) {
    if (is_clutter(entry)) left_out.push_back(entry);
    return is_clutter(entry);
  });
  return entries;
}

bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

void collect(const fs::path& folder, int depth, std::vector<fs::path>& files,
             std::vector<std::string>& left_out) {
  if (depth > kDeepest) refuse("{}: is more than {} folders deep", folder.string(), kDeepest);
  for (const fs::path& entry : entries_of(folder, left_out))
    is_folder(entry) ? collect(entry, depth + 1, files, left_out) : files.push_back(entry);
}

bool has_cell(std::string_view text, std::span<const char* const> names) {
  bool found = false;
  for (const char separator : {',', ';', '\t'}) {
    for_each_row(text.substr(0, 1 << 16), separator, [&](const CsvCells& row) {
      for (const std::string& cell : row.cells) found |= std::ranges::count(names, plain_name(cell)) > 0;
    });
  }
  return found;
}

// Windows separates folders with backslashes.
fs::path listed_path(std::string text) {
  std::ranges::replace(text, '\\', '/');
  return text;
}

void add_file(DataSet& data, const fs::path& file, const std::string& place) {
  if (std::error_code absent; !fs::is_regular_file(file, absent))
    refuse("{}: there is no file {}{}", place, file.string(),
           data.files.empty() ? "; --root gives the folder of the listed files" : "");
  data.files.push_back(file);
}

// Calls `take` with each line's number, file and label, until it returns false.
void for_each_listed(std::string_view text,
                     const std::function<bool(int, const fs::path&, const std::string&)>& take) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    if (line.empty() || line.starts_with('#')) continue;
    std::string label;
    const std::size_t before_digits = line.find_last_not_of("0123456789");
    if (before_digits != line.npos && std::isblank(static_cast<unsigned char>(line[before_digits])) != 0) {
      label = line.substr(before_digits + 1);
      line = trimmed(line.substr(0, before_digits));
    }
    if (!take(number, listed_path(line), label)) return;
  }
}

}  // namespace

std::vector<fs::path> files_in(const fs::path& folder, std::vector<std::string>& left_out) {
  std::vector<fs::path> files;
  collect(folder, 0, files, left_out);

  return files;
}

void note_left_out(std::vector<std::string>& notes, const std::vector<std::string>& left_out) {
  if (left_out.empty()) return;
  const std::size_t named = std::min(left_out.size(), kMostNamed);
  notes.push_back(
      fmt::format("Left out, as hidden, empty, text or in no class's folder: {}{}.",
                  fmt::join(left_out.begin(), left_out.begin() + named, ", "),
                  named < left_out.size() ? fmt::format(" and {} more", left_out.size() - named) : ""));
}

DataSet read_class_folders(const fs::path& folder) {
  DataSet data{{}, folder};
  std::vector<std::string> left_out;
  for (const fs::path& entry : entries_of(folder, left_out)) {
    if (!is_folder(entry)) {
      left_out.push_back(entry);
      continue;
    }
    const std::vector<fs::path> files = files_in(entry, left_out);
    if (files.empty()) {
      left_out.push_back(entry);
      continue;
    }
    if (plain_name(entry.filename().string()) == "train" && files.front().parent_path() != entry)
      refuse("{}: holds a whole data set; name one part of it, such as {}", folder.string(), entry.string());
    for (const fs::path& file : files) {
      data.files.push_back(file);
      data.add_label(entry.filename(), entry);
    }
  }
  if (data.files.empty())
    refuse("{}: has neither a folder for each class nor MNIST's IDX files", folder.string());
  note_left_out(data.notes, left_out);
  return data;
}

bool is_split_list(std::string_view text) {
  bool found = false;
  for_each_listed(text, [&](int /*line*/, const fs::path& file, const std::string& /*label*/) {
    const bool has_cells = file.string().find_first_of(",;\t") != std::string::npos;
    found = !has_cells && file.has_parent_path() && file.has_extension();
    return !found && !has_cells;
  });
  return found;
}

DataSet read_split_list(const fs::path& list, std::string_view text, const std::optional<fs::path>& root) {
  DataSet data{{}, list};
  std::optional<fs::path> folder = root;
  std::map<fs::path, std::string> labels;  // by folder
  for_each_listed(text, [&](int line, const fs::path& file, const std::string& label) {
    const std::string place = fmt::format("{}, line {}", list.string(), line);
    if (!file.has_parent_path()) {
      if (!data.files.empty() || file.has_extension())
        refuse("{}: must be CLASS/FILE, not '{:.60}'", place, file.string());
      data.notes.push_back(fmt::format("Line {} of the list is taken for a title.", line));
      return true;
    }
    if (labels.emplace(file.parent_path(), label).first->second != label)
      refuse(
          "{}: a list's class is the folder, but {} has several labels; use a table with the columns file "
          "and label",
          place, file.parent_path().string());
    // UCF101's two archives unpack side by side.
    for (const char* beside : {"", "UCF-101", "../UCF-101", ".."}) {
      if (!folder && is_folder(list.parent_path() / beside / file.parent_path()))
        folder = list.parent_path() / beside;
    }
    add_file(data, folder.value_or(list.parent_path()) / file, place);
    data.add_label(file.parent_path().filename(), place);
    return true;
  });
  return data;
}

bool is_table_of_files(std::string_view text) {
  return has_cell(text, kFileHeadings) || has_cell(text, kClipHeadings);
}

DataSet read_table_of_files(const fs::path& table, bool labelled, const std::optional<fs::path>& root) {
  DataSet data{{}, table};
  std::vector<CsvColumn> columns{{"file", {kFileHeadings.begin(), kFileHeadings.end()}}};
  const std::string text = read_file(table);
  if (!has_cell(text, kFileHeadings)) columns[0].other_names = {kClipHeadings.begin(), kClipHeadings.end()};
  if (labelled) columns.push_back({"label"});
  if (labelled && !has_cell(text, std::array{"label"})) columns[1].other_names = {"class"};
  for (const CsvRow& row : read_csv(table, columns)) {
    if (labelled) {
      const std::string& label = row.text("label");
      const auto number = decimal_number(label);  // pandas writes 7 as 7.0
      data.add_label(number && label.ends_with(".0") ? fmt::to_string(*number) : label, row.place);
    }
    add_file(data, root.value_or(table.parent_path()) / listed_path(row.text("file")), row.place);
  }
  return data;
}

}  // namespace hydrate
