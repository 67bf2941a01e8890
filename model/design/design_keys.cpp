#include "model/design/design_keys.hpp"

namespace hydrate {

std::vector<Key> design_keys(Design& design) {
  auto& [name, technology, clock_mhz, lane, camera, pre, nnpe, lstm, hd, bus, dram, cpu, data, estimate] =
      design;
  const Choice lane_type{{kLaneTypeNames.begin(), kLaneTypeNames.end()},
                         [&design](int word) { design.lane.type = LaneType{word}; },
                         [&design] { return static_cast<int>(design.lane.type); }};
  // clang-format off
  return {
      {"name", &name, {}, "What results call the design; by default the file's name"},
      {"technology", &technology, {}, "A shipped technology, or a file relative to this one"},
      {"clock_mhz", &clock_mhz, {.least = 1, .most = 5000, .or_zero = true}, "Clock of the engines and the bus; 0 is what the critical path allows, less the technology's margin"},
      {"lane.type", lane_type, {}, "Shift and add with 4-bit weights, multiply and add in int8 or fp32, or shift and add without signs, which suits held weights"},
      {"lane.cycles_per_step", &lane.cycles_per_step, {1, 16}, "Cycles that a lane takes for one weight; above 1 only for fp32, and without RTL"},
      {"lane.units_per_multiplier", &lane.units_per_multiplier, {1, 2}, "NNPE units whose int8 weights share one wide multiplier, as in a DSP block"},
      {"lane.tree_fan_in", &lane.tree_fan_in, powers_of_two(2, 8), "Sums added in each pipeline stage of an adder tree"},
      {"camera.width", &camera.width, {8, 4095}, "Pixels in a row of the camera's picture"},
      {"camera.height", &camera.height, {8, 4095}, "Rows in the camera's picture"},
      {"camera.fps", &camera.fps, {.least = 0.01, .most = 1e6, .or_zero = true}, "Frames a second; 0 is the highest rate that the design sustains"},
      {"pre.buffer_pixels", &pre.buffer_pixels, {1, 1 << 22}, "Pixels of the largest crop that the pre-processor holds"},
      {"nnpe.units", &nnpe.units, {1, 64}, "Vector units, each of which computes one output channel (the paper's S)"},
      {"nnpe.lanes", &nnpe.lanes, powers_of_two(8, 1024), "Lanes in a unit (the paper's N)"},
      {"nnpe.buffer_kib", &nnpe.buffer_kib, {1, 16384}, "Size of each of the three activation buffers"},
      {"nnpe.parameter_rows", &nnpe.parameter_rows, {1, 4096}, "Vectors of weights in each half of a unit's parameter buffer"},
      {"nnpe.pool_lanes", &nnpe.pool_lanes, powers_of_two(1, 256), "Channels that max pooling takes in a cycle"},
      {"nnpe.ultra_buffers", &nnpe.ultra_buffers, {0, 3}, "Activation buffers that an FPGA holds in UltraRAM; the others take block RAM"},
      {"nnpe.held_pixels", &nnpe.held_pixels, {1, 4096}, "Output pixels that a row of weights serves before the lanes take the next; 1 for fp32"},
      {"nnpe.packed_rows", &nnpe.packed_rows, {1, 8}, "Most kernel rows that share a vector, where they are short; 1 for fp32"},
      {"nnpe.tile_rows", &nnpe.tile_rows, {0, 4096}, "Vectors of weights that a tile aims for, since a layer waits for its first; 0 fills a slot"},
      {"nnpe.resident_rows", &nnpe.resident_rows, {0, 1 << 20}, "Vectors of weights in each unit that stay on chip, for as many layers as fit"},
      {"nnpe.carried_rows", &nnpe.carried_rows, {2, 4096}, "Sums in each unit that can wait for the next piece of a filter or window that does not fit"},
      {"nnpe.sparse", &nnpe.sparse, {}, "Weights are compressed to two of each four, so the network must be pruned; only for shift and offset lanes"},
      {"lstm.lanes", &lstm.lanes, powers_of_two(8, 1024), "Lanes of each LSTM layer's engine; 1 to 4 layers"},
      {"lstm.max_inputs", &lstm.max_inputs, {1, 16384}, "Most inputs to an LSTM layer"},
      {"lstm.max_hidden", &lstm.max_hidden, {1, 16384}, "Most hidden units in an LSTM layer"},
      {"lstm.parameter_slots", &lstm.parameter_slots, {2, 8}, "Tiles in an engine's parameter buffer, when weights are streamed"},
      {"lstm.parameter_rows", &lstm.parameter_rows, {1, 4096}, "Vectors of weights in a slot"},
      {"lstm.resident_rows", &lstm.resident_rows, {.least = 4, .most = 1 << 20, .or_zero = true}, "Vectors of weights that stay on chip, for each layer; 0 or an empty list streams them"},
      {"lstm.ultra_weights", &lstm.ultra_weights, {}, "An FPGA holds the resident weights in UltraRAM, not block RAM"},
      {"lstm.keep_projections", &lstm.keep_projections, {}, "The first layer multiplies each frame's features once, for all the windows that use them"},
      {"hd.dimensions", &hd.dimensions, {64, 32768}, "Bits in a hypervector (the paper's D)"},
      {"hd.max_features", &hd.max_features, {1, 4096}, "Hypervectors in the position memory"},
      {"hd.max_classes", &hd.max_classes, {1, 4096}, "Hypervectors in the exemplar memory"},
      {"hd.encoder_bits", &hd.encoder_bits, powers_of_two(1, 1024), "Dimensions encoded in a cycle; divides hd.dimensions"},
      {"hd.decoder_bits", &hd.decoder_bits, powers_of_two(8, 1024), "Dimensions compared in a cycle; divides hd.dimensions"},
      {"hd.shared_encoder", &hd.shared_encoder, {}, "Training uses the classifier's encoder, and has none of its own"},
      {"bus.width_bits", &bus.width_bits, powers_of_two(64, 1024), "Width of the AXI data bus"},
      {"bus.burst_bytes", &bus.burst_bytes, powers_of_two(8, 4096), "Longest burst; 1 to 256 beats"},
      {"bus.outstanding_reads", &bus.outstanding_reads, {1, 16}, "Read bursts that may be in flight"},
      {"dram.transfer_rate_mts", &dram.transfer_rate_mts, {10, 100000}, "Million transfers a second"},
      {"dram.width_bits", &dram.width_bits, powers_of_two(8, 1024), "Bits in a transfer"},
      {"dram.efficiency", &dram.efficiency, {0.01, 1}, "Share of transfers that the controller fills"},
      {"dram.banks", &dram.banks, powers_of_two(1, 256), "Banks, each with one open row"},
      {"dram.row_bytes", &dram.row_bytes, powers_of_two(256, 65536), "Size of a row"},
      {"dram.latency_ns", &dram.latency_ns, {0, 1e5}, "From a read request to its first data, with the row open"},
      {"dram.row_miss_ns", &dram.row_miss_ns, {0, 1e5}, "Precharge and activate"},
      {"dram.turnaround_ns", &dram.turnaround_ns, {0, 1e5}, "Between reading and writing"},
      {"dram.refresh_interval_ns", &dram.refresh_interval_ns, {100, 1e9}, "From one refresh to the next"},
      {"dram.refresh_ns", &dram.refresh_ns, {0, 1e5}, "Length of a refresh; at most half the interval"},
      {"cpu.interrupt_ns", &cpu.interrupt_ns, {0, 1e6}, "From an interrupt line to its service thread being ready"},
      {"cpu.register_ns", &cpu.register_ns, {0, 1e6}, "One register access"},
      {"cpu.descriptor_ns", &cpu.descriptor_ns, {0, 1e6}, "Writing one descriptor to its ring"},
      {"data.activation_density", &data.activation_density, {0, 1}, "Share of activations that are not zero, for power without values"},
      {"data.weight_density", &data.weight_density, {0, 1}, "Share of weights that are not zero, for power without values"},
      {"estimate.compute_in_memory", &estimate.compute_in_memory, {}, "Estimates power as if the NNPE's parameter buffers and lanes were compute-in-memory macros"},
      {"estimate.associative_memory", &estimate.associative_memory, {}, "Estimates power as if the HD decoder were an associative memory"},
  };
  // clang-format on
}

}  // namespace hydrate
