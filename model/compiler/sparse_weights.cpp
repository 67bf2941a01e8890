#include "model/compiler/sparse_weights.hpp"

#include <cstring>

#include "model/base/error.hpp"
#include "model/kernels/arithmetic.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kOctetBytes = 3;

std::uint32_t packed_quad(std::span<const std::int8_t> weights) {
  std::uint32_t bits = 0;
  for (unsigned lane = 0, kept = 0; lane < 4; ++lane) {
    if (weights[lane] == 0) continue;
    if (kept == 2) refuse("its weights are not pruned, as nnpe.sparse needs; import it with --prune");
    bits |= unsigned{encode_weight(weights[lane])} << (4 * kept) | lane << (8 + 2 * kept);
    ++kept;
  }
  return bits;
}

}  // namespace

void pack_sparse_weights(std::span<const std::int8_t> weights, ByteSpan packed) {
  for (std::size_t octet = 0; octet < weights.size() / 8; ++octet) {
    const std::uint32_t bits =
        packed_quad(weights.subspan(8 * octet)) | packed_quad(weights.subspan(8 * octet + 4)) << 12;
    std::memcpy(&packed[kOctetBytes * octet], &bits, kOctetBytes);
  }
}

void unpack_sparse_weights(ByteView packed, std::span<std::int8_t> weights) {
  for (std::size_t quad = 0; quad < weights.size() / 4; ++quad) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &packed[kOctetBytes * (quad / 2)], kOctetBytes);
    bits >>= 12 * (quad % 2);
    const std::uint32_t codes = (bits & 15) << 4 * (bits >> 8 & 3) | (bits >> 4 & 15) << 4 * (bits >> 10 & 3);
    for (unsigned lane = 0; lane < 4; ++lane) weights[4 * quad + lane] = decode_weight(codes >> 4 * lane);
  }
}

}  // namespace hydrate
