#include <cstring>

#include "model/compiler/slices.hpp"
#include "model/kernels/elements.hpp"
#include "model/timing/blocks.hpp"

namespace hydrate {
namespace {

// Cycles after each phase's last step.
constexpr int kEncoderDrain = 5;  // two to read the feature, two its level, count, write
constexpr int kDecoderDrain = 7;  // two to read, two to count, add, sum, pack
constexpr int kVoteDrain = 4;     // read the query, then its votes, add, pack

constexpr int kVoteBytesPerQuad = 2 * 32;

}  // namespace

bool Hd::legal() const {
  const auto step = descriptor().get<HdTask>();
  const auto& hd = design_.hd;
  return counts_up_to(step.features, hd.max_features) &&
         counts_up_to(step.slices, hd.dimensions / slice_bits(hd)) &&
         counts_up_to(step.words, hd.dimensions / hd.decoder_bits) &&
         counts_up_to(step.exemplar_quads, ceil_div(hd.dimensions, 32)) &&
         counts_up_to(step.classes, hd.max_classes);
}

Task Hd::execute(Cycle& now) {
  const auto step = descriptor().get<HdTask>();
  const auto& hd = design_.hd;
  const bool training = step.train != 0;
  const std::int64_t bindings = step.slices * step.features * (slice_bits(hd) / hd.encoder_bits);
  const std::int64_t comparisons = training ? 0 : step.classes * step.words;
  const std::int64_t quads = training ? step.exemplar_quads : 0;
  const std::int64_t vote_bytes = kVoteBytesPerQuad * quads;
  const std::int64_t sum_bytes = training ? 0 : 4 * step.classes;
  const int drain = kEncoderDrain + (training ? kVoteDrain : kDecoderDrain);

  now += bindings + comparisons + quads + drain;
  counters_.busy_cycles += bindings + comparisons + quads;
  counters_.pipeline_stalls += 1 + drain;
  counters_.bit_ops += bindings * hd.encoder_bits + comparisons * hd.decoder_bits;
  counters_.data_read_bytes += bindings + vote_bytes + sum_bytes;
  counters_.data_write_bytes += vote_bytes + 2 * sum_bytes + 4 * quads;
  counters_.table_read_bytes += (2 * bindings * slice_bits(hd) + comparisons * hd.decoder_bits) / 8;
  if (!with_values_) co_return;
  encode(step);
  training ? vote(step) : compare(step);
}

void Hd::encode(const HdTask& step) {
  const int slice_bytes = slice_bits(design_.hd) / 8;
  const std::int64_t bytes = step.slices * slice_bytes;
  if (std::ssize(positions_) != step.features * bytes || std::ssize(levels_) != kHdLevels * bytes) {
    positions_ = transposed(first_bytes(sliced_positions_, step.features * bytes), step.slices, slice_bytes);
    levels_ = transposed(first_bytes(sliced_levels_, kHdLevels * bytes), step.slices, slice_bytes);
  }
  encoded_.resize(bytes);
  const int element_bytes = design_.activation_bytes();
  encode_features(values_of(first_bytes(features_, step.features * element_bytes), element_bytes), positions_,
                  levels_, encoded_);
}

void Hd::compare(const HdTask& step) {
  const std::int64_t pitch = step.exemplar_pitch * design_.hd.decoder_bits / 8;
  const ByteView exemplars = first_bytes(exemplars_, step.classes * pitch);
  if (step.first_step != 0) sums_.clear();
  sums_.resize(step.classes);
  for (std::int64_t index = 0; index < step.classes; ++index) {
    sums_[index] += hamming_distance(encoded_, exemplars.subspan(index * pitch, encoded_.size()));
  }
  output_.resize(4 * sums_.size());
  std::memcpy(output_.data(), sums_.data(), output_.size());
}

void Hd::vote(const HdTask& step) {
  if (step.first_step != 0 || !votes_) votes_.emplace(8 * encoded_.size());
  votes_->add(encoded_);
  output_ = votes_->result();
}

ByteSpan Hd::load_target(int load, std::int64_t bytes) {
  if (load == 2) return first_bytes(exemplars_, bytes);
  if (load == 0 && header().execute != 0) return first_bytes(features_, bytes);
  positions_.clear();
  return first_bytes(load == 0 ? sliced_positions_ : sliced_levels_, bytes);
}

}  // namespace hydrate
