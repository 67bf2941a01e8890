#include "model/base/unzipped.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {

std::string read_unzipped(const std::filesystem::path& path, std::size_t most_gib) {
  std::string contents = read_file(path);
  if (!contents.starts_with("\x1F\x8B")) return contents;

  constexpr std::size_t kUsualRatio = 8;  // pages that stay untouched cost nothing
  const std::size_t guess = std::min(kUsualRatio * contents.size(), most_gib << 30);
  contents.clear();
  contents.reserve(guess);
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::array<char, 1 << 16> piece{};
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    if (contents.append(piece.data(), size).size() > most_gib << 30)
      refuse("{}: unpacks to more than {} GiB", path.string(), most_gib);
  }
  int error = Z_ERRNO;
  gzerror(file.get(), &error);
  if (error != Z_OK) {
    refuse("{}:{}: the compressed data is {}", path.string(), 1 + std::ranges::count(contents, '\n'),
           error == Z_BUF_ERROR ? "cut short" : "damaged");
  }
  return contents;
}

}  // namespace hydrate
