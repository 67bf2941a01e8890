#include "app/write_together.hpp"

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/input_guard.hpp"

namespace hydrate {

namespace fs = std::filesystem;

void write_together(const fs::path& folder, const std::map<std::string, std::string>& files) {
  const ScratchFolder drafts(folder);
  std::error_code error;
  for (const auto& [name, contents] : files) {
    if (fs::exists(folder / name, error) && !fs::is_regular_file(folder / name, error)) {
      refuse("{}: cannot be written: it is not a plain file", (folder / name).string());
    }
    InputGuard::check_output(folder / name);
    fs::create_directories((drafts / name).parent_path(), error);  // writing names the cause
    write_file(drafts / name, contents);
  }
  for (const auto& [name, contents] : files) {
    const fs::path parent = (folder / name).parent_path();
    fs::create_directories(parent, error);
    if (error) refuse("{}: cannot be written: {}", parent.string(), error.message());
  }
  for (const auto& [name, contents] : files) {
    fs::rename(drafts / name, folder / name, error);
    if (error) refuse("{}: cannot be written: {}", (folder / name).string(), error.message());
  }
}

}  // namespace hydrate
