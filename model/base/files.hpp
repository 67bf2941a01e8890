#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hydrate {

// The folder that holds configs/ and rtl/.
std::filesystem::path data_folder();

// For compiled RTL and downloads: $HYDRATE_CACHE, or else hydrate/ in the user's cache folder.
std::filesystem::path cache_folder();

std::string read_file(const std::filesystem::path& path);

// Replaces the file at once, so that a failure leaves the old one whole.
void write_file(const std::filesystem::path& path, std::string_view contents);

// A folder that is removed with its contents at the end of the scope.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace hydrate
