#include "model/interface/descriptor.hpp"

#include <bit>
#include <functional>
#include <numeric>

#include "model/base/error.hpp"

namespace hydrate {

static_assert(std::endian::native == std::endian::little, "simulated memory is accessed as host words");

using Words = std::array<std::uint32_t, kDescriptorBytes / 4>;

std::uint32_t Descriptor::parity() const {
  const auto words = std::bit_cast<Words>(bytes);
  return std::reduce(words.begin(), words.end(), 0U, std::bit_xor());
}

void Descriptor::seal() {
  auto words = std::bit_cast<Words>(bytes);
  words.back() ^= parity() ^ kDescriptorSeal;
  bytes = std::bit_cast<decltype(bytes)>(words);
}

void Descriptor::refuse_value(const char* name, std::int64_t value, int width) {
  refuse("{} = {} does not fit the {} bits that a descriptor has for it", name, value, width);
}

}  // namespace hydrate
