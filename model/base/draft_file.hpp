#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace hydrate {

// A file that is written piece by piece, and appears whole or not at all.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path path);
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  void write(std::string_view text);
  // Where it lies until then, for a library that writes it itself.
  const std::filesystem::path& draft() const { return draft_; }
  void publish();

 private:
  void check() const;

  std::filesystem::path path_, draft_;
  std::ofstream out_;
};

}  // namespace hydrate
