#include "model/import/idx_file.hpp"

#include <algorithm>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/unzipped.hpp"

namespace hydrate {

namespace fs = std::filesystem;

bool is_idx(std::string_view contents) { return contents.starts_with(std::string_view("\0\0", 2)); }

IdxFile read_idx(const fs::path& path, int rank) {
  constexpr char kUnsignedBytes = 8;
  const std::string contents = read_unzipped(path);
  const std::size_t header_bytes = 4 + 4 * rank;
  if (contents.size() < header_bytes || !is_idx(contents) || contents[2] != kUnsignedBytes ||
      contents[3] != rank)
    refuse("{}: is not an IDX file of {}", path.string(), rank == 1 ? "labels" : "grey pictures");
  IdxFile file{std::vector<std::int64_t>(rank), Bytes(contents.begin() + header_bytes, contents.end())};
  double count = 1;
  for (std::size_t at = 4; std::int64_t & size : file.sizes) {
    for (const unsigned char byte : contents.substr(at, 4)) size = 256 * size + byte;
    count *= static_cast<double>(size);
    at += 4;
  }
  if (count != static_cast<double>(file.values.size()))
    refuse("{}: has {} values, but its header says {}", path.string(), file.values.size(), count);
  if (file.values.empty()) refuse("{}: has no values", path.string());
  return file;
}

std::optional<fs::path> find_idx_pictures(const fs::path& folder, bool for_training) {
  std::optional<fs::path> found;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    const std::string name = plain_name(entry.path().filename().string());
    if (name.find("imagesidx3") == name.npos || (name.find("train") != name.npos) != for_training) continue;
    if (found && found->filename() != entry.path().stem() && found->stem() != entry.path().filename())
      refuse("{}: holds several IDX files of pictures; name one of them", folder.string());
    found = std::min(found.value_or(entry.path()), entry.path());
  }
  return found;
}

fs::path idx_labels_beside(const fs::path& pictures) {
  std::string name = pictures.filename().string();
  const std::size_t images = name.rfind("images"), rank = name.rfind("idx3");
  if (images == name.npos)
    refuse("{}: its name has no 'images', so its labels cannot be found", pictures.string());
  if (rank != name.npos) name.replace(rank, 4, "idx1");
  return pictures.parent_path() / name.replace(images, 6, "labels");
}

}  // namespace hydrate
