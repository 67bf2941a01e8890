#include "model/base/draft_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"

namespace hydrate {

namespace fs = std::filesystem;

DraftFile::DraftFile(fs::path path)
    : path_(std::move(path)), draft_(fmt::format("{}.{}.part", path_.string(), getpid())) {
  std::error_code ignored;  // opening names the cause
  // Renaming over a device or a pipe would replace it.
  if (path_.empty() || (fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored))) {
    refuse("{}: cannot be written: it is not a plain file", path_.string());
  }
  InputGuard::check_output(path_);
  out_.open(draft_, std::ios::binary);
  check();
}

DraftFile::~DraftFile() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void DraftFile::write(std::string_view text) {
  out_.write(text.data(), static_cast<std::streamsize>(text.size()));
  check();
}

void DraftFile::publish() {
  InputGuard::check_output(path_);
  out_.close();
  check();
  std::error_code error;
  fs::rename(draft_, path_, error);
  if (error) refuse("{}: cannot be written: {}", path_.string(), error.message());
}

void DraftFile::check() const {
  if (!out_) refuse("{}: cannot be written: {}", path_.string(), std::strerror(errno));
}

}  // namespace hydrate
