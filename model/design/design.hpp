// The parameters of one accelerator, read by the compiler, the TLM and the RTL alike.
// A member's path is its key in a design file. docs/designs.md has each key's meaning and range.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/design/stream_stage.hpp"

namespace hydrate {

// In the order of the RTL's LANE_TYPE.
enum class LaneType { kShift, kInt8, kFp32, kOffset, kBinary, kTernary, kBooth, kFixed };
inline constexpr std::array kLaneTypeNames{"shift",  "int8",    "fp32",  "offset",
                                           "binary", "ternary", "booth", "fixed"};
constexpr int kSharedLaneTypes = 4;  // the others are only for streams

constexpr bool has_signs(LaneType type) { return type == LaneType::kBinary || type == LaneType::kTernary; }

// Which of a kernel's weights share a scale, beside their output channel's.
enum class ScaleSpan { kLayer, kRow, kPixel };
inline constexpr std::array kScaleSpanNames{"layer", "row", "pixel"};

// Whether its weights are four-bit codes of powers of two.
constexpr bool shifts(LaneType type) { return type == LaneType::kShift || type == LaneType::kOffset; }

struct Design {
  std::string name;
  std::string technology;  // a name in configs/technologies, or a file
  double clock_mhz = 0;    // 0 in a file: what the technology's critical path allows

  struct Lane {
    LaneType type = LaneType::kShift;
    int cycles_per_step = 0;       // above 1 only for fp32
    int tree_fan_in = 0;           // sums added per pipeline stage of a vector unit's adder tree
    int units_per_multiplier = 0;  // 2 only for int8
  } lane;

  struct Camera {
    int width = 0;
    int height = 0;
    double fps = 0;  // 0: the highest rate that the design sustains
  } camera;

  struct Pre {
    int buffer_pixels = 0;
  } pre;

  struct Nnpe {
    int units = 0;
    int lanes = 0;
    int buffer_kib = 0;      // each of the three activation buffers
    int parameter_rows = 0;  // vectors of weights in each half of a unit's parameter buffer
    int pool_lanes = 0;      // channels that max pooling takes in a cycle
    int ultra_buffers = 0;   // activation buffers that an FPGA holds in UltraRAM
    int held_pixels = 1;     // that a row of weights serves before the lanes take the next
    int packed_rows = 1;     // most kernel rows in one vector
    int tile_rows = 0;       // that the compiler aims for; 0 fills a slot
    int resident_rows = 0;   // of weights that stay on chip, beside the slots
    int carried_rows = 512;  // of sums that wait for the next piece of a long filter
    bool sparse = false;     // a row of weights holds two of each four
  } nnpe;

  struct Lstm {
    std::vector<int> lanes;  // an engine per layer
    int max_inputs = 0;
    int max_hidden = 0;
    int parameter_slots = 0;  // tiles in an engine's parameter buffer, when weights are streamed
    int parameter_rows = 0;   // vectors of weights in a slot
    // Per engine, the vectors of weights that stay on chip. 0, or an empty list, streams them.
    std::vector<int> resident_rows;
    bool ultra_weights = false;     // an FPGA holds those in UltraRAM
    bool keep_projections = false;  // of each frame's features, for all the windows that use them
  } lstm;

  struct Hd {
    int dimensions = 0;
    int max_features = 0;
    int max_classes = 0;
    int encoder_bits = 0;  // dimensions encoded in a cycle
    int decoder_bits = 0;  // dimensions compared in a cycle
    bool shared_encoder = true;
  } hd;

  // The NNPE as an engine for each layer. Such a design has no other block.
  struct Stream {
    bool enabled = false;
    std::string network = "sfc";
    double target_fps = 1000;
    std::vector<int> units, lanes;  // for each layer with weights; empty to meet target_fps
    int input_bits = 8;
    int activation_bits = 8;
    ScaleSpan scales = ScaleSpan::kLayer;
    int integer_bits = 2;  // of fixed lanes, with the sign
    int fraction_bits = 12;
    int fifo_rows = 3;
    int batch = 1;
    std::vector<StreamStage> stages;  // no key: folded() fills it from a network

    int value_bits() const { return integer_bits + fraction_bits; }
  } stream;

  struct Bus {
    int width_bits = 0;
    int burst_bytes = 0;
    int outstanding_reads = 0;
  } bus;

  struct Dram {
    double transfer_rate_mts = 0;  // million transfers a second
    int width_bits = 0;
    double efficiency = 0;  // share of transfers that the controller fills, misses and refresh aside
    int banks = 0;
    int row_bytes = 0;
    double latency_ns = 0;     // from a read request to its first data, with the row open
    double row_miss_ns = 0;    // precharge and activate
    double turnaround_ns = 0;  // between reading and writing
    double refresh_interval_ns = 0;
    double refresh_ns = 0;
  } dram;

  struct Cpu {
    double interrupt_ns = 0;   // from an interrupt line to its service thread being ready
    double register_ns = 0;    // one register access
    double descriptor_ns = 0;  // writing one descriptor to its ring
  } cpu;

  // Shares of values that are not zero, for power where no values are computed.
  struct Data {
    double activation_density = 0;
    double weight_density = 0;
  } data;

  // Options without RTL. They change power and area only.
  struct Estimate {
    bool compute_in_memory = false;
    bool associative_memory = false;
  } estimate;

  int bus_bytes() const { return bus.width_bits / 8; }
  int activation_bytes() const { return lane.type == LaneType::kFp32 && !stream.enabled ? 4 : 1; }
  int weight_bits() const {
    return std::array{4, 8, 32, 4, 1, 2, 8, stream.value_bits()}[static_cast<int>(lane.type)];
  }
  int nnpe_weight_bits() const { return nnpe.sparse ? 3 : weight_bits(); }  // in memory, for each lane
  const char* lane_name() const { return kLaneTypeNames[static_cast<int>(lane.type)]; }
  bool lstm_resident(int layer) const { return !lstm.resident_rows.empty() && lstm.resident_rows[layer] > 0; }
  // Only the first layer's input is the same in every window.
  bool lstm_projects(int layer) const { return lstm.keep_projections && layer == 0; }
  double milliseconds(double cycles) const { return cycles / (clock_mhz * 1e3); }

  // Engines are numbered along the pipeline: pre, nnpe, an engine per LSTM layer, hd, post.
  static constexpr int kPreEngine = 0;
  static constexpr int kNnpeEngine = 1;
  static constexpr int lstm_engine(int layer) { return 2 + layer; }
  int lstm_layers() const { return static_cast<int>(lstm.lanes.size()); }
  int hd_engine() const { return 2 + lstm_layers(); }
  int post_engine() const { return 3 + lstm_layers(); }
  int engines() const { return 4 + lstm_layers(); }
  bool has_engine(int engine) const { return !stream.enabled || engine == kNnpeEngine; }
  std::string block_name(int engine) const;   // pre, nnpe, lstm, hd or post
  std::string engine_name(int engine) const;  // the same, with lstm0, lstm1, ...
};

constexpr const char* kDefaultDesign = "zu19eg";

// Reads a shipped design or a file, applies each KEY=VALUE, and refuses what cannot be built.
Design open_design(const std::string& name_or_file, const std::vector<std::string>& settings = {});

}  // namespace hydrate
