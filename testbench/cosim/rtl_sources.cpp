#include "testbench/cosim/rtl_sources.hpp"

#include <set>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {

namespace fs = std::filesystem;

SourceFiles read_sources(const std::optional<fs::path>& folder) {
  const fs::path rtl = folder.value_or(data_folder() / "rtl");
  if (!fs::is_regular_file(rtl / "hydrate.f")) {
    refuse("{}: this is no copy of rtl/, since it has no hydrate.f that lists its files", rtl.string());
  }
  SourceFiles sources;
  for (const auto& entry : fs::recursive_directory_iterator(rtl)) {
    if (!entry.is_regular_file()) continue;  // such as an editor's lock
    const auto extension = entry.path().extension();
    if (!std::set<fs::path>{".sv", ".svh", ".v", ".vh", ".f"}.contains(extension)) continue;
    sources["rtl" / entry.path().lexically_relative(rtl)] = read_file(entry.path());
  }
  return sources;
}

void write_sources(const fs::path& folder, const SourceFiles& sources) {
  for (const auto& [path, text] : sources) {
    std::error_code ignored;  // write_file names the cause
    fs::create_directories((folder / path).parent_path(), ignored);
    write_file(folder / path, text);
  }
}

std::string identity_of(const SourceFiles& sources) {
  std::string identity;
  for (const auto& [path, text] : sources) identity += fmt::format("\n{} {}", path.string(), hash_of(text));
  return identity;
}

void make_cache_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    refuse("{}: cannot be made: {}; set HYDRATE_CACHE to a folder that can", folder.string(),
           error.message());
  }
}

}  // namespace hydrate
