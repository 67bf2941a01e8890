#include "model/base/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "model/base/draft_file.hpp"
#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"

namespace hydrate {

namespace fs = std::filesystem;

fs::path data_folder() { return HYDRATE_DATA_FOLDER; }

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value ? value : "");
  };
  if (const auto own = variable("HYDRATE_CACHE"); !own.empty()) return fs::absolute(own);
  if (const auto common = variable("XDG_CACHE_HOME"); common.is_absolute()) return common / "hydrate";
  if (const auto home = variable("HOME"); home.is_absolute()) return home / ".cache" / "hydrate";
  refuse("there is no cache folder: set HYDRATE_CACHE or HOME");
}

std::string read_file(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) refuse("{}: cannot be read: {}", path.string(), error.message());
  InputGuard::note_input(path);
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size))) {
    refuse("{}: cannot be read: {}", path.string(), std::strerror(errno));
  }
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  DraftFile file(path);
  file.write(contents);
  file.publish();
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::error_code ignored;  // mkdtemp names the cause
  fs::create_directories(parent, ignored);
  std::string name = parent / "hydrate-XXXXXX";
  if (!mkdtemp(name.data())) refuse("{}: cannot be written: {}", parent.string(), std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace hydrate
