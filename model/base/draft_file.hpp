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
  void publish();

 private:
  void check() const;

  std::filesystem::path path_, draft_;
  std::ofstream out_;
};

}  // namespace hydrate
