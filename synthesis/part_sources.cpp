#include "synthesis/part_sources.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "model/base/error.hpp"
#include "model/power/hardware.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

std::string without_comments(const std::string& text) {
  std::string code;
  for (std::size_t at = 0; at < text.size();) {
    const auto skip_to = [&](std::string_view end) { at = std::min(text.find(end, at + 2), text.size()); };
    if (text.compare(at, 2, "//") == 0) {
      skip_to("\n");
    } else if (text.compare(at, 2, "/*") == 0) {
      skip_to("*/");
      at += 2;
      code += ' ';
    } else {
      code += text[at++];
    }
  }
  return code;
}

std::vector<std::string_view> words_of(std::string_view code) {
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::vector<std::string_view> words;
  for (auto start = code.begin(); (start = std::find_if(start, code.end(), in_word)) != code.end();) {
    const auto end = std::find_if_not(start, code.end(), in_word);
    words.emplace_back(start, end);
    start = end;
  }
  return words;
}

// Empty where the code does not define the module, as a package's does not.
std::string header_of(const std::string& code, const std::string& module) {
  const auto words = words_of(code);
  const auto keyword = std::ranges::adjacent_find(
      words, [&](auto word, auto next) { return word == "module" && next == module; });
  if (keyword == words.end()) return "";
  const std::size_t start = keyword->data() - code.data();
  return code.substr(start, code.find(';', start) - start) + ";\nendmodule\n";
}

}  // namespace

std::vector<fs::path> listed_files(const SourceFiles& rtl) {
  std::vector<fs::path> files;
  const auto streams = rtl.find("rtl/stream.f");
  std::istringstream list(
      without_comments(rtl.at("rtl/hydrate.f") + '\n' + (streams == rtl.end() ? "" : streams->second)));
  for (std::string word; list >> word;) {
    const fs::path path = (fs::path("rtl") / word).lexically_normal();
    if (rtl.contains(path)) files.push_back(path);
  }
  return files;
}

PartSources part_sources(const SourceFiles& rtl, const std::string& module) {
  const std::vector<fs::path> listed = listed_files(rtl);
  std::map<std::string, fs::path, std::less<>> unread;
  for (const auto& [path, text] : rtl) {
    if (path.extension() == ".svh" || path.extension() == ".vh") unread[path.stem()] = path;
  }
  for (const fs::path& path : listed) unread[path.stem()] = path;
  if (!unread.contains(module)) refuse("hydrate.f lists no file that is named as the module {}", module);

  PartSources sources;
  std::set<fs::path> headers;
  for (std::vector<fs::path> due{unread.extract(module).mapped()}; !due.empty();) {
    const fs::path path = due.back();
    due.pop_back();
    std::string code = without_comments(rtl.at(path));
    const std::string name = path.stem();
    const std::string header = name != module && is_part(name) ? header_of(code, name) : "";
    if (!header.empty()) {
      code = header;
      headers.insert(path);
    }
    sources.files[path.filename()] = header.empty() ? rtl.at(path) : header;
    for (const std::string_view word : words_of(code)) {
      if (const auto named = unread.find(word); named != unread.end())
        due.push_back(unread.extract(named).mapped());
    }
  }
  for (const fs::path& path : listed) {
    if (!sources.files.contains(path.filename())) continue;
    (headers.contains(path) ? sources.headers : sources.bodies).push_back(path.filename());
  }
  return sources;
}

}  // namespace hydrate
