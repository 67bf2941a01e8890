#include "model/base/digest.hpp"

#include <xxhash.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "model/base/error.hpp"

namespace hydrate {
namespace {

std::string in_hex(XXH64_hash_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace

std::string hash_of(std::string_view bytes) { return in_hex(XXH3_64bits(bytes.data(), bytes.size())); }

std::string hash_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 16, '\0');
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    XXH3_64bits_update(state.get(), piece.data(), file.gcount());
  if (!file.eof()) refuse("{}: cannot be read: {}", path.string(), std::strerror(errno));
  return in_hex(XXH3_64bits_digest(state.get()));
}

}  // namespace hydrate
