#include "model/learning/cache.hpp"

#include <fstream>
#include <mutex>
#include <sstream>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {

namespace {

std::filesystem::path file_of(const std::string& name) { return cache_folder() / "features" / name; }

std::string stored_under(const std::string& name) try {
  std::ostringstream stored;
  stored << std::ifstream(file_of(name), std::ios::binary).rdbuf();
  return std::move(stored).str();
} catch (const InputError&) {
  return "";
}

void store(const std::string& name, const std::string& entry) try {
  static std::mutex turn;  // two copies of a clip would share a draft
  const std::scoped_lock lock(turn);
  std::error_code ignored;
  std::filesystem::create_directories(file_of(name).parent_path(), ignored);
  write_file(file_of(name), entry);
} catch (const InputError&) {  // a cache that cannot be written only costs time
}

}  // namespace

Bytes cached(const std::string& key, const std::function<Bytes()>& compute) {
  const std::string name = hash_of(HYDRATE_VERSION + key);
  const std::string entry = stored_under(name);  // a checksum, and then the bytes
  if (entry.size() >= name.size() && entry.starts_with(hash_of(std::string_view(entry).substr(name.size()))))
    return {entry.begin() + name.size(), entry.end()};
  Bytes bytes = compute();
  const std::string contents(bytes.begin(), bytes.end());
  store(name, hash_of(contents) + contents);
  return bytes;
}

}  // namespace hydrate
