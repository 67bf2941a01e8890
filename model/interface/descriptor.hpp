// The descriptor formats. These lists are their one source: hydrate-interface writes
// rtl/common/interface_pkg.sv and docs/interface.md from them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace hydrate {

// Each entry is (name, bits, meaning). A negative width marks a signed field.
// clang-format off
#define HYDRATE_HEADER_FIELDS(FIELD) \
  FIELD(tag, 16, "Names the descriptor in traces") \
  FIELD(raise_irq, 1, "Raise the interrupt on retiring") \
  FIELD(execute, 1, "Run the datapath after the loads") \
  FIELD(load0_address, 32, "First load: a multiple of the bus width") \
  FIELD(load0_beats, 28, "Its length; 0 for none") \
  FIELD(load1_address, 32, "Second load") \
  FIELD(load1_beats, 28, "Its length") \
  FIELD(load2_address, 32, "Third load") \
  FIELD(load2_beats, 28, "Its length") \
  FIELD(store_address, 32, "Where the output goes; only nnpe's may be unaligned") \
  FIELD(store_bytes, 26, "Its length; 0 for none")

#define HYDRATE_TILES_FIELDS(FIELD) \
  FIELD(address, 32, "Of the first tile, which the others follow; without tiles, nnpe's first resident row of weights") \
  FIELD(count, 20, "Tiles to stream; 0 where there are no weights, or they are on chip") \
  FIELD(beats, 28, "Length of a tile; without tiles, nnpe's first resident row of scales") \
  FIELD(last_beats, 28, "Length of the last tile") \
  FIELD(scale_beats, 20, "Length of the channel scales that open each tile") \
  FIELD(groups, 20, "Groups in a tile; a group is an output channel for each unit")

#define HYDRATE_PRE_FIELDS(FIELD) \
  FIELD(last_column, 12, "The camera's width, less 1") \
  FIELD(last_row, 12, "The camera's height, less 1") \
  FIELD(left, 12, "First column kept") \
  FIELD(right, 12, "Last column kept") \
  FIELD(top, 12, "First row kept") \
  FIELD(bottom, 12, "Last row kept") \
  FIELD(red_gain, 12, "With 8 fraction bits") \
  FIELD(red_offset, -21, "With 8 fraction bits") \
  FIELD(green_gain, 12, "As for red") \
  FIELD(green_offset, -21, "As for red") \
  FIELD(blue_gain, 12, "As for red") \
  FIELD(blue_offset, -21, "As for red")

#define HYDRATE_NNPE_FIELDS(FIELD) \
  FIELD(pool, 1, "Take each channel on its own, instead of convolving") \
  FIELD(maximum, 1, "Pool by maximum, which bypasses the output stage; with one tap, that copies") \
  FIELD(multiplies, 1, "A pool of one tap multiplies its input less pad_value by the residual less its zero point") \
  FIELD(reads_residual, 1, "Which the output stage adds, unless the pool multiplies") \
  FIELD(broadcasts, 1, "The residual is one value for each channel") \
  FIELD(resumes, 1, "Add the carried sums, which the descriptor before left in the same order") \
  FIELD(suspends, 1, "Carry the sums with their bias to the next descriptor, and write no output") \
  FIELD(tabulates, 1, "Pass the output stage's bytes through the activation table") \
  FIELD(fills_table, 1, "A maximum's outputs go to the activation table, at their offsets") \
  FIELD(unaligned, 1, "A tap may start within a bank of 8 bytes") \
  FIELD(input_buffer, 2, "Holds the input; load 0 fills it from address 0") \
  FIELD(residual_buffer, 2, "Holds the residual; load 1 fills it from address 0") \
  FIELD(output_buffer, 2, "Takes the output; the store empties it from address 0") \
  FIELD(input_address, -27, "Of column 0 of row first_row, perhaps before the buffer; without execute, the byte at which load 0 starts") \
  FIELD(residual_address, 25, "Of the first residual; the others lie as the outputs do") \
  FIELD(output_address, 25, "Of the first output") \
  FIELD(input_rows, 16, "Rows of the input; any other is padding") \
  FIELD(row_length, 25, "Elements in a row of the input; any other column is padding") \
  FIELD(first_row, -18, "Of the first window") \
  FIELD(first_column, -27, "Of the first window, in elements") \
  FIELD(kernel_rows, 12, "Height of the window") \
  FIELD(kernel_row_step, 12, "Rows from one step's first kernel row to the next one's") \
  FIELD(kernel_step, 25, "The same in addresses") \
  FIELD(taps, 12, "Runs of adjacent inputs in a kernel row") \
  FIELD(tap_step, 25, "From one to the next; with a single tap, the input's channels") \
  FIELD(span, 25, "Length of a convolution's tap; a pool's takes its output channels") \
  FIELD(row_stride, 12, "Rows from one output row's windows to the next one's") \
  FIELD(line_step, 25, "The same in addresses") \
  FIELD(column_step, 25, "Elements from one window to the next") \
  FIELD(output_rows, 16, "Rows of the output") \
  FIELD(output_columns, 16, "Columns of the output") \
  FIELD(output_channels, 18, "Channels of the output") \
  FIELD(output_pitch, 25, "From one output pixel to the next") \
  FIELD(output_row_step, 25, "From a row's last output pixel to the next row's first") \
  FIELD(pad_value, 8, "Stands for inputs in the padding") \
  FIELD(zero_point, 8, "Of the output stage") \
  FIELD(lowest, 8, "Its smallest output: the zero point for ReLU") \
  FIELD(residual_zero_point, 8, "Of the residual") \
  FIELD(residual_multiplier, 20, "With 14 fraction bits; 0 without a residual") \
  FIELD(pool_bias, -32, "Channel scale of a pool") \
  FIELD(pool_multiplier, -16, "Channel scale of a pool") \
  FIELD(pool_shift, 5, "Channel scale of a pool") \
  FIELD(held_pixels, 13, "Output pixels in a block; 1 for a pool") \
  FIELD(packed_rows, 4, "Kernel rows, row_length apart, that a step takes; 1 for a pool") \
  FIELD(loads_scales, 1, "Load 2 brings the resident scales, not the resident weights")

#define HYDRATE_LSTM_FIELDS(FIELD) \
  FIELD(input_chunks, 12, "Vectors in the input, which load 0 brings; 0 where it brings a projection") \
  FIELD(hidden_chunks, 12, "Vectors in the hidden state, which load 1 brings; 0 to output the projection") \
  FIELD(gate_rows, 17, "Four times the hidden units") \
  FIELD(first_step, 1, "Start from zero cells")

#define HYDRATE_HD_FIELDS(FIELD) \
  FIELD(train, 1, "Vote for a new exemplar, instead of comparing") \
  FIELD(first_step, 1, "Start from zero distances or votes") \
  FIELD(features, 13, "Features, which load 0 brings") \
  FIELD(slices, 13, "Dimensions / encoder bits, or / 8 for a narrower encoder") \
  FIELD(words, 13, "Dimensions / decoder bits") \
  FIELD(exemplar_pitch, 13, "Words from one exemplar to the next") \
  FIELD(exemplar_quads, 11, "An exemplar's length in 4 bytes, rounded up") \
  FIELD(classes, 13, "Exemplars to compare with") \
  FIELD(votes, 16, "Vectors in the new exemplar, this one included")

#define HYDRATE_POST_FIELDS(FIELD) \
  FIELD(classes, 13, "Distances, which load 0 brings") \
  FIELD(sequence_number, 32, "Copied to the result")

#define HYDRATE_STREAM_FIELDS(FIELD) \
  FIELD(frames, 16, "Frames in the batch. The tiles bring them, and of their fields only address, count and last_beats matter")
// clang-format on

struct FieldInfo {
  const char* name;
  int bits;
  const char* meaning;
};

struct PartInfo {
  const char* name;
  int offset;  // in bits
  std::vector<FieldInfo> fields;
};

constexpr int kDescriptorBytes = 128;
constexpr std::uint32_t kDescriptorSeal = 0x48594452;
constexpr int kTilesOffset = 256;
constexpr int kBodyOffset = 416;

// A descriptor as it lies in memory: a header, tiles (nnpe and lstm), and the engine's own part.
class Descriptor {
 public:
  template <typename Part>
  [[gnu::flatten]] Part get() const {
    Part part;
    int bit = Part::kOffset;
    part.each([&](const char* /*name*/, int bits, std::int64_t& value) { value = take(bit, bits); });
    return part;
  }

  // Refuses a value that its field cannot hold.
  template <typename Part>
  [[gnu::flatten]] Descriptor& set(Part part) {
    int bit = Part::kOffset;
    part.each([&](const char* name, int bits, std::int64_t value) { put(bit, bits, value, name); });
    return *this;
  }

  template <typename Part, typename Change>
  Descriptor& edit(Change change) {
    Part part = get<Part>();
    change(part);
    return set(part);
  }

  // The last word makes the XOR of all words kDescriptorSeal, so that a stale or damaged descriptor is
  // noticed.
  void seal();
  bool sealed() const { return parity() == kDescriptorSeal; }

  std::array<std::uint8_t, kDescriptorBytes> bytes{};

 private:
  std::uint32_t parity() const;
  [[noreturn]] static void refuse_value(const char* name, std::int64_t value, int width);

  // Of the eight that hold a field.
  static int first_byte(int bit) { return std::min(bit / 8, kDescriptorBytes - 8); }

  // Inlined, a field's place and width are constants.
  std::int64_t take(int& bit, int bits) const {
    const int width = bits < 0 ? -bits : bits;
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[first_byte(bit)], sizeof word);
    word <<= 64 - width - (bit - 8 * first_byte(bit));
    bit += width;
    return bits < 0 ? static_cast<std::int64_t>(word) >> (64 - width)
                    : static_cast<std::int64_t>(word >> (64 - width));
  }

  void put(int& bit, int bits, std::int64_t value, const char* name) {
    const int width = bits < 0 ? -bits : bits;
    const std::int64_t range = std::int64_t{1} << width;
    const std::int64_t lowest = bits < 0 ? -range / 2 : 0;
    if (value < lowest || value >= lowest + range) refuse_value(name, value, width);
    const int shift = bit - 8 * first_byte(bit);
    const std::uint64_t mask = static_cast<std::uint64_t>(range - 1) << shift;
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[first_byte(bit)], sizeof word);
    word = (word & ~mask) | ((static_cast<std::uint64_t>(value) << shift) & mask);
    std::memcpy(&bytes[first_byte(bit)], &word, sizeof word);
    bit += width;
  }
};

#define HYDRATE_MEMBER(name, bits, meaning) std::int64_t name = 0;
#define HYDRATE_VISIT(name, bits, meaning) visit(#name, bits, name);
#define HYDRATE_INFO(name, bits, meaning) {#name, bits, meaning},
#define HYDRATE_PART(Part, name, offset, FIELDS)                              \
  struct Part {                                                               \
    static constexpr int kOffset = offset;                                    \
    static PartInfo info() { return {name, offset, {FIELDS(HYDRATE_INFO)}}; } \
    template <typename Visit>                                                 \
    void each(Visit visit){FIELDS(HYDRATE_VISIT)} FIELDS(HYDRATE_MEMBER)      \
  }

HYDRATE_PART(Header, "header", 0, HYDRATE_HEADER_FIELDS);
HYDRATE_PART(Tiles, "tiles", kTilesOffset, HYDRATE_TILES_FIELDS);
HYDRATE_PART(PreTask, "pre", kBodyOffset, HYDRATE_PRE_FIELDS);
HYDRATE_PART(NnpeTask, "nnpe", kBodyOffset, HYDRATE_NNPE_FIELDS);
HYDRATE_PART(LstmTask, "lstm", kBodyOffset, HYDRATE_LSTM_FIELDS);
HYDRATE_PART(HdTask, "hd", kBodyOffset, HYDRATE_HD_FIELDS);
HYDRATE_PART(PostTask, "post", kBodyOffset, HYDRATE_POST_FIELDS);
HYDRATE_PART(StreamTask, "stream", kBodyOffset, HYDRATE_STREAM_FIELDS);

}  // namespace hydrate
