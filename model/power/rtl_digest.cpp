#include "model/power/rtl_digest.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

void append_code(std::string_view text, std::string& code) {
  const auto skip_past = [&](std::string_view end, std::size_t from) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
  };
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = skip_past("\n", 2);
    } else if (text.starts_with("/*")) {
      length = skip_past("*/", 2);
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      if (text[0] == '"') length = skip_past("\"", 1);
      code += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
}

}  // namespace

std::string rtl_digest(const fs::path& folder, bool with_streams) {
  std::error_code error;
  std::set<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    const bool is_source = path.extension() == ".sv" || path.extension() == ".svh";
    const fs::path block = *path.lexically_relative(folder).begin();
    if (is_source && block != "checks" && (with_streams || block != "stream")) files.insert(path);
  }
  if (error) refuse("{}: cannot be read: {}", folder.string(), error.message());
  std::string code;
  for (const fs::path& file : files) append_code(read_file(file), code);
  return hash_of(code);
}

std::vector<std::string> stale_fits(const Technology& technology, const std::string& digest,
                                    const std::string& stream_digest) {
  std::vector<std::string> stale;
  for (const auto& [name, fit] :
       {std::pair{"parts", &technology.parts_fit}, {"energy", &technology.energy_fit}}) {
    if (!fit->rtl_digest.empty() && fit->rtl_digest != digest) stale.emplace_back(name);
  }
  if (!stream_digest.empty() && technology.stream_fit.rtl_digest != stream_digest)
    stale.emplace_back("stream");
  return stale;
}

}  // namespace hydrate
