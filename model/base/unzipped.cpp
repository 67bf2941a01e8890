#include "model/base/unzipped.hpp"

#include <zlib.h>

#include <array>
#include <memory>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {

std::string read_unzipped(const std::filesystem::path& path) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 30;
  std::string contents = read_file(path);
  if (!contents.starts_with("\x1F\x8B")) return contents;

  contents.clear();
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::array<char, 1 << 16> piece{};
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    if (contents.append(piece.data(), size).size() > kMostBytes)
      refuse("{}: unpacks to more than 1 GiB", path.string());
  }
  int error = Z_ERRNO;
  gzerror(file.get(), &error);
  if (error != Z_OK) refuse("{}: is a gzip file that is cut short or damaged", path.string());
  return contents;
}

}  // namespace hydrate
