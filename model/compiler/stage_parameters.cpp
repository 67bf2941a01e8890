#include "model/compiler/stage_parameters.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "model/kernels/booth.hpp"

namespace hydrate {
namespace {

// Calls visit(index, row, unit, lane) for each weight of so many outputs.
template <typename Visit>
void for_each_weight(const StageSizes& sizes, std::int64_t outputs, Visit visit) {
  const int units = sizes.stage.units, lanes = sizes.stage.lanes;
  const int taps = sizes.taps(), operands = sizes.operands(), vectors = sizes.vectors();
  for (std::int64_t output = 0, index = 0; output < outputs; ++output) {
    for (int tap = 0; tap < taps; ++tap) {
      std::int64_t row = (output / units * taps + tap) * vectors;
      for (int first = 0; first < operands; first += lanes, ++row) {
        for (int lane = 0; lane < std::min(lanes, operands - first); ++lane)
          visit(index++, row, output % units, lane);
      }
    }
  }
}

std::int64_t outputs_of(const StageSizes& sizes, const StageParameters& parameters) {
  return std::ssize(parameters.weights) / sizes.taps() / sizes.operands();
}

// A weight's place in the rows, and its code there.
class WeightCoder {
 public:
  explicit WeightCoder(const StageSizes& sizes)
      : type_(sizes.design.lane.type),
        bits_(sizes.design.weight_bits()),
        lanes_(sizes.stage.lanes),
        row_bits_(8 * sizes.weight_pitch()) {}

  void put(ByteSpan bytes, std::int64_t row, std::int64_t unit, int lane, std::int32_t weight) const {
    const std::int64_t first = place(row, unit, lane);
    if (type_ == LaneType::kTernary) put_bits(bytes, first + lanes_, 1, weight != 0);
    if (has_signs(type_)) return put_bits(bytes, first, 1, weight < 0);
    put_bits(bytes, first, bits_,
             shifts(type_)              ? encode_weight(weight)
             : type_ == LaneType::kFp32 ? std::bit_cast<std::uint32_t>(static_cast<float>(weight))
                                        : static_cast<std::uint32_t>(weight));
  }

  std::int32_t take(ByteView bytes, std::int64_t row, std::int64_t unit, int lane) const {
    const std::int64_t first = place(row, unit, lane);
    if (type_ == LaneType::kTernary && take_bits(bytes, first + lanes_, 1) == 0) return 0;
    if (has_signs(type_)) return take_bits(bytes, first, 1) != 0 ? -1 : 1;
    if (shifts(type_)) return decode_weight(take_bits(bytes, first, bits_));
    if (type_ != LaneType::kFp32) return take_signed_bits(bytes, first, bits_);
    return static_cast<std::int32_t>(std::lrint(std::bit_cast<float>(take_bits(bytes, first, bits_))));
  }

 private:
  std::int64_t place(std::int64_t row, std::int64_t unit, int lane) const {
    return row * row_bits_ + unit * lanes_ * bits_ + lane * (has_signs(type_) ? 1 : bits_);
  }

  LaneType type_;
  int bits_, lanes_;
  std::int64_t row_bits_;
};

std::int64_t ending_bit(const StageSizes& sizes, std::int64_t output) {
  const auto [group, unit] = std::div(output, std::int64_t{sizes.stage.units});
  return 8 * (sizes.first_ending_byte() + group * sizes.ending_pitch() + unit * sizes.ending_bytes());
}

std::int64_t threshold_bit(const StageSizes& sizes, std::int64_t index) {
  return ending_bit(sizes, index / sizes.thresholds()) +
         index % sizes.thresholds() * 8 * sizes.threshold_bytes();
}

}  // namespace

std::int32_t StageParameters::scaled_weight(const StageSizes& sizes, std::int64_t index) const {
  if (tap_scales.empty()) return weights[index];
  return weights[index] *
         tap_scales[index / sizes.operands() % sizes.taps() * tap_scales.size() / sizes.taps()];
}

std::vector<std::int64_t> StageParameters::excess(const StageSizes& sizes) const {
  const LaneType type = sizes.design.lane.type;
  const int inverted = has_signs(type)             ? (1 << sizes.stage.input_bits) - 1
                       : type == LaneType::kOffset ? 255
                                                   : 0;
  const std::int64_t row = std::int64_t{sizes.taps()} * sizes.operands();
  std::vector<std::int64_t> sums(outputs_of(sizes, *this));
  for (std::int64_t index = 0; std::int64_t & sum : sums) {
    for (const std::int64_t end = index + row; index < end; ++index)
      sum -= inverted * std::min(scaled_weight(sizes, index), 0);
  }
  return sums;
}

Bytes pack_stage(const StageSizes& sizes, const StageParameters& parameters) {
  Bytes bytes(sizes.parameter_bytes());
  const WeightCoder coder(sizes);
  for_each_weight(sizes, outputs_of(sizes, parameters),
                  [&](std::int64_t index, std::int64_t row, std::int64_t unit, int lane) {
                    coder.put(bytes, row, unit, lane, parameters.weights[index]);
                  });
  for (std::int64_t index = 0; const std::int32_t threshold : parameters.thresholds)
    put_bits(bytes, threshold_bit(sizes, index++), sizes.stage.sum_bits, threshold);
  for (std::int64_t output = 0; const auto [bias, multiplier, shift] : parameters.scales) {
    const std::int64_t first = ending_bit(sizes, output++);
    put_bits(bytes, first, 32, bias);
    put_bits(bytes, first + 32, 16, multiplier);
    put_bits(bytes, first + 48, 5, shift);
  }
  const ByteSpan settings = ByteSpan(bytes).subspan(sizes.first_setting_byte());
  std::ranges::copy(
      Bytes{parameters.pad_level, parameters.stage.zero_point, parameters.stage.lowest, parameters.highest},
      settings.begin());
  std::ranges::copy(parameters.tap_scales, settings.begin() + kFirstStageSettings);
  if (sizes.recurs())
    std::memcpy(&settings[kFirstStageSettings], parameters.tanh.data(), sizeof parameters.tanh);
  return bytes;
}

StageParameters unpack_stage(const StageSizes& sizes, ByteView bytes) {
  const std::int64_t outputs = std::int64_t{sizes.groups()} * sizes.stage.units;
  const ByteView settings = bytes.subspan(sizes.first_setting_byte());
  StageParameters parameters{
      .pad_level = static_cast<std::uint8_t>(take_bits(settings, 0, std::min(sizes.stage.input_bits, 8))),
      .stage = {settings[1], settings[2]},
      .highest = settings[3]};
  for (const std::uint8_t scale : settings.subspan(kFirstStageSettings, sizes.stage.tap_scales))
    parameters.tap_scales.push_back(scale & INT8_MAX);
  for (int first = 8 * kFirstStageSettings;
       TanhSegment & segment : std::span(parameters.tanh).first(sizes.recurs() ? kTanhSegments : 0)) {
    segment = std::bit_cast<TanhSegment>(take_bits(settings, first, 32));
    first += 32;
  }
  const WeightCoder coder(sizes);
  parameters.weights.resize(outputs * sizes.taps() * sizes.operands());
  for_each_weight(sizes, outputs, [&](std::int64_t index, std::int64_t row, std::int64_t unit, int lane) {
    parameters.weights[index] = coder.take(bytes, row, unit, lane);
  });
  for (std::int64_t index = 0; index < outputs * sizes.thresholds(); ++index)
    parameters.thresholds.push_back(
        take_signed_bits(bytes, threshold_bit(sizes, index), sizes.stage.sum_bits));
  for (std::int64_t output = 0; output < outputs && sizes.stage.ending == Ending::kScaled; ++output) {
    const std::int64_t first = ending_bit(sizes, output);
    parameters.scales.push_back({take_signed_bits(bytes, first, 32),
                                 static_cast<std::int16_t>(take_bits(bytes, first + 32, 16)),
                                 static_cast<std::uint8_t>(take_bits(bytes, first + 48, 5))});
  }
  return parameters;
}

Bytes booth_step_cycles(const StageSizes& sizes, const StageParameters& parameters) {
  const int bits = sizes.design.weight_bits();
  Bytes cycles(sizes.pixel_steps(), serial_booth_cycles(bits));
  for_each_weight(sizes, outputs_of(sizes, parameters),
                  [&](std::int64_t index, std::int64_t row, std::int64_t /*unit*/, int /*lane*/) {
                    cycles[row] =
                        std::max<int>(cycles[row], two_speed_cycles(parameters.weights[index], bits));
                  });
  return cycles;
}

void put_bits(ByteSpan bytes, std::int64_t first, int count, std::uint32_t value) {
  std::uint64_t rest = (value & ((std::uint64_t{1} << count) - 1)) << (first % 8);
  for (std::int64_t place = first / 8; rest != 0; rest >>= 8)
    bytes[place++] |= static_cast<std::uint8_t>(rest);
}

std::uint32_t take_bits(ByteView bytes, std::int64_t first, int count) {
  std::uint64_t word = 0;
  for (std::int64_t place = (first + count - 1) / 8; place >= first / 8; --place)
    word = word << 8 | bytes[place];
  return static_cast<std::uint32_t>(word >> (first % 8) & ((std::uint64_t{1} << count) - 1));
}

std::int32_t take_signed_bits(ByteView bytes, std::int64_t first, int count) {
  return static_cast<std::int32_t>(take_bits(bytes, first, count) << (32 - count)) >> (32 - count);
}

}  // namespace hydrate
