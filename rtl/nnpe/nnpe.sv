// The neural network processing engine. A descriptor is one layer, or a piece of it.
// All units see the same vector of activations, and each has its own output channel's weights.
// Cycle numbers in the comments count from the sequencer's step.
module nnpe #(
    parameter integer BUS_BYTES            = 64,
    parameter integer BURST_BYTES          = 4096,
    parameter integer LANE_TYPE            = lane_pkg::SHIFT,
    parameter integer UNITS                = 8,
    parameter integer LANES                = 256,
    parameter integer TREE_FAN_IN          = 4,
    parameter integer UNITS_PER_MULTIPLIER = 1,
    parameter integer POOL_LANES           = 64,
    parameter integer BUFFER_KIB           = 784,
    parameter integer ULTRA_BUFFERS        = 3,
    parameter integer PARAMETER_ROWS       = 32,
    parameter integer RESIDENT_ROWS        = 0,
    parameter integer CARRIED_ROWS         = 512,
    parameter integer SPARSE               = 0,
    parameter integer HELD_PIXELS          = 1,
    parameter integer PACKED_ROWS          = 1,
    localparam integer OUTPUTS = UNITS > POOL_LANES ? UNITS : POOL_LANES,
    localparam integer ELEMENT_BITS = lane_pkg::activation_bits(LANE_TYPE)
) (
`include "engine_ports.svh"
    ,
    // With trace_item_o: the elements that are written, and their offset from the descriptor's first.
    output logic [24:0]                     trace_offset_o,
    output logic [8:0]                      trace_bytes_o,
    output logic [ELEMENT_BITS*OUTPUTS-1:0] trace_data_o
);
`include "core_signals.svh"
  localparam integer UNIT_LATENCY = lane_pkg::latency(LANE_TYPE, LANES, TREE_FAN_IN);
  localparam integer SACC_LATENCY = UNIT_LATENCY + (HELD_PIXELS > 1 ? 1 : 0);  // with the partial sums
  localparam integer ELEMENT_BYTES = ELEMENT_BITS / 8;
  localparam integer WEIGHT_BITS = lane_pkg::weight_bits(LANE_TYPE);
  localparam integer WEIGHT_BYTES = LANES * (SPARSE != 0 ? 3 : WEIGHT_BITS) / 8;  // in the parameter buffer
  localparam integer WORD_BYTES = 1 << $clog2(arithmetic_pkg::larger(BUS_BYTES, ELEMENT_BYTES * OUTPUTS));
  localparam integer VECTOR_LANES = 1 << $clog2(arithmetic_pkg::larger(LANES, OUTPUTS));
  // A ring of banks that is just a vector wide halves the RAM blocks, but an unaligned vector must be shorter.
  localparam integer RING_BYTES = arithmetic_pkg::larger(2 * WORD_BYTES, ELEMENT_BYTES == 1 ? LANES : 8 * LANES);
  localparam integer UNALIGNED_LANES = RING_BYTES == LANES ? LANES - 8 : LANES;

  /* verilator lint_off UNUSEDSIGNAL */  // the rest is for the sequencer, or is more than a port's users need
  interface_pkg::nnpe_t layer;
  interface_pkg::tiles_t tiles;
  logic [ELEMENT_BITS*VECTOR_LANES-1:0] vector;
  logic [8*WORD_BYTES-1:0] word;
  /* verilator lint_on UNUSEDSIGNAL */
  assign layer = descriptor[interface_pkg::NNPE_OFFSET+:interface_pkg::NNPE_BITS];
  assign tiles = descriptor[interface_pkg::TILES_OFFSET+:interface_pkg::TILES_BITS];

  nnpe_rules #(.HELD_PIXELS(HELD_PIXELS), .PACKED_ROWS(PACKED_ROWS)) rules (.layer_i(layer), .legal_o(legal));

  // Cycle 0: the sequencer.
  logic weights_ready, running, step, convolve, pass_begins, pass_ends, sum_begins, sum_ends, group_ends, layer_ends;
  logic tile_ends;
  /* verilator lint_off UNUSEDSIGNAL */  // only their places in the ring
  logic [27*PACKED_ROWS-1:0] run_offsets;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [27*PACKED_ROWS-1:0] addresses;
  logic [PACKED_ROWS-1:0] runs, runs_inside;
  logic [26:0] column;
  logic [24:0] output_offset;
  logic [23:0] weight_row, scale_row;
  logic [10:0] run_lanes, lanes;
  logic [8:0] outputs;
  assign convolve = step && !layer.pool;

  nnpe_sequencer #(
      .UNITS(UNITS), .LANES(LANES), .UNALIGNED_LANES(UNALIGNED_LANES), .POOL_LANES(POOL_LANES),
      .HELD_PIXELS(HELD_PIXELS), .RUNS(PACKED_ROWS)
  ) sequencer (
      .*,
      .start_i        (start),
      .layer_i        (layer),
      .ready_i        (weights_ready),
      .running_o      (running),
      .step_o         (step),
      .pass_begins_o  (pass_begins),
      .pass_ends_o    (pass_ends),
      .sum_begins_o   (sum_begins),
      .sum_ends_o     (sum_ends),
      .group_ends_o   (group_ends),
      .layer_ends_o   (layer_ends),
      .run_offsets_o  (run_offsets),
      .addresses_o    (addresses),
      .runs_o         (runs),
      .inside_o       (runs_inside),
      .column_o       (column),
      .run_lanes_o    (run_lanes),
      .lanes_o        (lanes),
      .outputs_o      (outputs),
      .output_offset_o(output_offset)
  );

  // Cycle 1: activations are read. Cycle 4: weights are read. Cycle 6: both reach the lanes.
  logic read, read_weights, add, add_first, lone_pixel;
  logic [27*PACKED_ROWS-1:0] read_addresses, vector_addresses;
  logic [PACKED_ROWS-1:0] read_runs, read_inside;
  logic [11*PACKED_ROWS-1:0] first_lanes;
  logic [26:0] read_column;
  logic [23:0] read_weight_row;
  logic [10:0] read_run_lanes, read_lanes;
  logic [8:0] read_outputs;
  logic [ELEMENT_BITS-1:0] pad_value_q;
  logic [ELEMENT_BITS*VECTOR_LANES-1:0] unpadded;
  logic [8*WEIGHT_BYTES*UNITS-1:0] stored_weights;
  logic [WEIGHT_BITS*LANES*UNITS-1:0] weights;

  if (SPARSE == 0) begin : dense
    assign weights = stored_weights;
  end else begin : sparse
    for (genvar number = 0; number < UNITS; number++) begin : unit
      for (genvar index = LANES / 4 * number; index < LANES / 4 * (number + 1); index++) begin : quad
        sparse_weights expand (.kept_i(stored_weights[12*index+:12]), .weights_o(weights[16*index+:16]));
      end
    end
  end

  for (genvar index = 0; index < PACKED_ROWS; index++) begin : run
    assign vector_addresses[27*index+:27] = read_addresses[27*index+:27] << $clog2(ELEMENT_BYTES);
    assign first_lanes[11*index+:11]      = 11'(run_offsets[27*index+:$clog2(RING_BYTES)]);
  end

  assign lone_pixel = pass_begins && pass_ends;

  delay_line #(.BITS(59 + 29 * PACKED_ROWS), .CYCLES(1)) to_read (
      .*,
      .data_i({step, runs, step ? runs_inside : {PACKED_ROWS{1'b0}}, addresses, column, run_lanes, lanes, outputs}),
      .data_o({read, read_runs, read_inside, read_addresses, read_column, read_run_lanes, read_lanes, read_outputs})
  );
  delay_line #(.BITS(25), .CYCLES(4)) to_weights (
      .*,
      .data_i({convolve && pass_begins, weight_row}),
      .data_o({read_weights, read_weight_row})
  );
  delay_line #(.BITS(2), .CYCLES(6)) to_add (
      .*,
      .data_i({step, sum_begins || !lone_pixel}),
      .data_o({add, add_first})
  );

  always_ff @(posedge clk_i) pad_value_q <= ELEMENT_BITS'(lane_pkg::from_byte(LANE_TYPE, layer.pad_value));

  nnpe_padding #(.LANES(VECTOR_LANES), .ELEMENT_BITS(ELEMENT_BITS), .RUNS(PACKED_ROWS)) padding (
      .*,
      .valid_i      (read),
      .column_i     (read_column),
      .runs_i       (read_runs),
      .inside_i     (read_inside),
      .run_lanes_i  (read_run_lanes),
      .row_length_i (layer.row_length),
      .first_lanes_i(first_lanes),
      .pad_value_i  (pad_value_q),
      .vector_i     (unpadded),
      .vector_o     (vector)
  );

  logic [8*OUTPUTS-1:0] pool_inputs, output_values;
  logic [8*POOL_LANES-1:0] maxima;
  logic [32*UNITS-1:0] pool_sums;

  for (genvar index = 0; index < OUTPUTS; index++) begin : element
    assign pool_inputs[8*index+:8] = lane_pkg::to_byte(LANE_TYPE, 32'(vector[ELEMENT_BITS*index+:ELEMENT_BITS]));
    assign trace_data_o[ELEMENT_BITS*index+:ELEMENT_BITS] =
        ELEMENT_BITS'(lane_pkg::from_byte(LANE_TYPE, output_values[8*index+:8]));
  end

  nnpe_pool #(.MAXIMA(POOL_LANES), .SUMS(UNITS)) pool (
      .*,
      .first_i   (add_first),
      .compare_i (add && layer.maximum),
      .compared_i(pool_inputs[8*POOL_LANES-1:0]),
      .maxima_o  (maxima),
      .add_i     (add && layer.pool && !layer.maximum),
      .added_i   (pool_inputs[8*UNITS-1:0]),
      .sums_o    (pool_sums)
  );

  // A finished sum's ticket: {valid, last of the layer, channels, offset}. A pool's sum is ready in cycle 7,
  // and a convolution's in cycle 6 + SACC_LATENCY. Its residual is read four cycles before that, and its carried
  // sum one. A product takes a cycle more, the output stage five, and the table two.
  localparam integer TICKET_BITS = 36;
  localparam integer VALID = 35, LAST = 34;
  localparam logic [TICKET_BITS-1:0] NONE = 0;
  logic [TICKET_BITS-1:0] ticket, convolving, pooling, at_residual, at_carried, ready, multiplied, summed, scaled, result;
  logic [TICKET_BITS-1:0] before_residual, before_maximum, before_scaled, before_entry, before_result;
  logic read_scales, tile_read, convolved_group_ends, pooled_group_ends;
  logic [23:0] read_scale_row;
  assign ticket          = step && sum_ends ? {1'b1, layer_ends, outputs, output_offset} : NONE;
  assign before_residual = layer.maximum ? NONE : convolving | pooling;
  assign summed          = layer.multiplies ? multiplied : ready;
  assign before_result   = layer.maximum ? before_maximum : layer.tabulates ? before_entry : before_scaled;

  delay_line #(.BITS(TICKET_BITS + 1), .CYCLES(1 + SACC_LATENCY)) to_convolving (
      .*,
      .data_i({layer.pool ? NONE : ticket, convolve && group_ends}),
      .data_o({convolving, convolved_group_ends})
  );
  delay_line #(.BITS(TICKET_BITS + 1), .CYCLES(2)) to_pooling (
      .*,
      .data_i({layer.pool ? ticket : NONE, step && layer.pool && group_ends}),
      .data_o({pooling, pooled_group_ends})
  );
  delay_line #(.BITS(TICKET_BITS), .CYCLES(4)) to_maximum (.*, .data_i(pooling), .data_o(before_maximum));
  delay_line #(.BITS(TICKET_BITS), .CYCLES(3)) to_carried (.*, .data_i(at_residual), .data_o(at_carried));
  delay_line #(.BITS(TICKET_BITS), .CYCLES(4)) to_scaled (.*, .data_i(summed), .data_o(before_scaled));
  delay_line #(.BITS(6 * TICKET_BITS), .CYCLES(1)) a_cycle_on (
      .*,
      .data_i({before_residual, at_carried, layer.multiplies ? ready : NONE, layer.tabulates ? before_scaled : NONE,
               scaled, before_result}),
      .data_o({at_residual, ready, multiplied, scaled, before_entry, result})
  );
  delay_line #(.BITS(25), .CYCLES(4 + SACC_LATENCY)) to_scales (
      .*,
      .data_i({convolve && sum_ends && pass_begins, scale_row}),
      .data_o({read_scales, read_scale_row})
  );
  delay_line #(.CYCLES(6 + SACC_LATENCY)) to_release (.*, .data_i(convolve && tile_ends), .data_o(tile_read));

  logic [64*UNITS-1:0] scales;
  logic [32*UNITS-1:0] unit_sums, sums, carried, biased;
  logic [8*UNITS-1:0] values, entries;
  logic [3:0] scaling_q;

  vector_units #(
      .LANE_TYPE(LANE_TYPE), .UNITS(UNITS), .LANES(LANES), .FAN_IN(TREE_FAN_IN),
      .UNITS_PER_MULTIPLIER(UNITS_PER_MULTIPLIER)
  ) units (
      .*,
      .valid_i      (add && !layer.pool),
      .first_i      (add_first),
      .activations_i(vector[ELEMENT_BITS*LANES-1:0]),
      .weights_i    (weights),
      .sums_o       (unit_sums)
  );

  if (HELD_PIXELS == 1) begin : direct
    assign sums = unit_sums;
  end else begin : held
    logic valid, begins, adds, keeps;
    delay_line #(.BITS(4), .CYCLES(5 + UNIT_LATENCY)) to_partial_sums (
        .*,
        .data_i({convolve && (sum_ends || !lone_pixel), pass_begins, !sum_begins && !lone_pixel, !sum_ends}),
        .data_o({valid, begins, adds, keeps})
    );
    partial_sums #(.UNITS(UNITS), .PIXELS(HELD_PIXELS)) partial (
        .*,
        .valid_i      (valid),
        .pass_begins_i(begins),
        .adds_i       (adds),
        .keeps_i      (keeps),
        .terms_i      (unit_sums),
        .sums_o       (sums)
    );
  end

  carried_sums #(.UNITS(UNITS), .ROWS(CARRIED_ROWS)) carry (
      .*,
      .start_i(start),
      .read_i (at_carried[VALID] && layer.resumes),
      .sums_o (carried),
      .write_i(scaling_q[1] && layer.suspends),
      .sums_i (biased)
  );

  // Every unit's table takes an entry, a cycle late.
  logic fill_table_q;
  logic [7:0] fill_index_q, fill_entry_q;
  always_ff @(posedge clk_i) begin
    fill_table_q <= result[VALID] && layer.fills_table;
    if (layer.fills_table) {fill_index_q, fill_entry_q} <= {result[7:0], maxima[7:0]};
  end

  for (genvar index = 0; index < UNITS; index++) begin : unit
    logic [7:0] residual;
    logic [31:0] sum;
    assign residual = lane_pkg::to_byte(LANE_TYPE, 32'(word[ELEMENT_BITS*index+:ELEMENT_BITS]));

    sum_source source (
        .clk_i,
        .sum_i                (layer.pool ? pool_sums[32*index+:32] : sums[32*index+:32]),
        .carried_i            (carried[32*index+:32]),
        .factors_valid_i      (ready[VALID] && layer.multiplies),
        .residual_i           (residual),
        .resumes_i            (layer.resumes),
        .multiplies_i         (layer.multiplies),
        .input_zero_point_i   (layer.pad_value),
        .residual_zero_point_i(layer.residual_zero_point),
        .sum_o                (sum)
    );

    output_stage scaler (
        .*,
        .enable_i             ({scaling_q, summed[VALID]}),
        .sum_i                (sum),
        .scale_i              (layer.pool ? {11'b0, layer.pool_shift, layer.pool_multiplier, layer.pool_bias}
                                          : scales[64*index+:64]),
        .residual_i           (layer.reads_residual && !layer.multiplies ? residual : layer.residual_zero_point),
        .zero_point_i         (layer.zero_point),
        .lowest_i             (layer.lowest),
        .residual_zero_point_i(layer.residual_zero_point),
        .residual_multiplier_i(layer.residual_multiplier),
        .biased_o             (biased[32*index+:32]),
        .value_o              (values[8*index+:8])
    );

    activation_table activation (
        .clk_i,
        .write_i      (fill_table_q),
        .write_index_i(fill_index_q),
        .entry_i      (fill_entry_q),
        .read_i       (scaled[VALID]),
        .index_i      (values[8*index+:8]),
        .entry_o      (entries[8*index+:8])
    );
  end

  logic [8*UNITS-1:0] activated;
  assign activated = layer.tabulates ? entries : values;
  assign produced  = result[VALID] && !layer.suspends && !layer.fills_table;
  assign {trace_bytes_o, trace_offset_o} = result[LAST-1:0];
  assign output_values = layer.maximum ? (8 * OUTPUTS)'(maxima) : (8 * OUTPUTS)'(activated);

  // Loads and the store use the buffers while the datapath does not.
  logic [26:0] input_fill_q, residual_fill_q, store_q;
  logic [3:0] fetching_q;
  logic [1:0] word_buffer;
  logic executing_q, loading, read_residual;
  assign loading       = load_beat[0] || load_beat[1];
  assign word_buffer   = executing_q ? layer.residual_buffer : layer.output_buffer;
  assign read_residual = at_residual[VALID] && layer.reads_residual;
  assign fetched       = fetching_q[3];
  assign fetched_word  = word[8*BUS_BYTES-1:0];

  always_ff @(posedge clk_i) begin
    if (load_beat[0]) input_fill_q <= input_fill_q + 27'(BUS_BYTES);
    if (load_beat[1]) residual_fill_q <= residual_fill_q + 27'(BUS_BYTES);
    if (fetch) store_q <= store_q + 27'(BUS_BYTES);
    if (start) executing_q <= 1;
    if (decoded || done) executing_q <= 0;
    if (decoded) {input_fill_q, residual_fill_q, store_q} <= {executes ? 27'd0 : layer.input_address, 54'd0};
    fetching_q <= {fetching_q[2:0], fetch};
    scaling_q  <= {scaling_q[2:0], summed[VALID]};
    done       <= result[LAST];
    if (!rst_ni) {fetching_q, scaling_q, done} <= 0;
  end

  logic [26:0] residual_address_q, output_address_q;
  logic [24:0] residual_channel_q, residual_offset;
  assign residual_offset = layer.broadcasts ? residual_channel_q : before_residual[24:0];

  always_ff @(posedge clk_i) begin
    if (convolved_group_ends || pooled_group_ends) residual_channel_q <= residual_channel_q + 25'(UNITS);
    if (start) residual_channel_q <= 0;
    residual_address_q <= 27'(layer.residual_address) + 27'(residual_offset) << $clog2(ELEMENT_BYTES);
    output_address_q   <= 27'(layer.output_address) + 27'(before_result[24:0]) << $clog2(ELEMENT_BYTES);
  end

  logic [12:0] vector_bytes, residual_bytes, output_bytes;
  assign vector_bytes   = read ? 13'(read_lanes) << $clog2(ELEMENT_BYTES) : 0;
  assign residual_bytes = read_residual ? 13'(at_residual[33:25]) << $clog2(ELEMENT_BYTES) : 0;
  assign output_bytes   = 13'(trace_bytes_o) << $clog2(ELEMENT_BYTES);

  activation_buffers #(
      .BUFFER_BYTES(1024 * BUFFER_KIB), .ULTRA_BUFFERS(ULTRA_BUFFERS), .RING_BYTES(RING_BYTES),
      .VECTOR_BYTES(ELEMENT_BYTES * VECTOR_LANES), .WORD_BYTES(WORD_BYTES), .ELEMENT_BYTES(ELEMENT_BYTES),
      .RUNS(PACKED_ROWS)
  ) buffers (
      .*,
      .vector_reads_i    (read_inside),
      .vector_buffer_i   (layer.input_buffer),
      .vector_addresses_i(vector_addresses),
      .vector_bytes_i    (13'(read_run_lanes) << $clog2(ELEMENT_BYTES)),
      .vector_o          (unpadded),
      .word_read_i       (fetch || read_residual),
      .word_buffer_i     (word_buffer),
      .word_address_i    (executing_q ? residual_address_q : store_q),
      .word_bytes_i      (executing_q ? 13'(at_residual[33:25]) << $clog2(ELEMENT_BYTES) : 13'(BUS_BYTES)),
      .word_o            (word),
      .write_i           (loading || produced),
      .write_buffer_i    (executing_q ? layer.output_buffer : in_load0 ? layer.input_buffer : layer.residual_buffer),
      .write_address_i   (executing_q ? output_address_q : in_load0 ? input_fill_q : residual_fill_q),
      .write_bytes_i     (executing_q ? output_bytes : 13'(BUS_BYTES)),
      .write_data_i      (executing_q ? (8 * WORD_BYTES)'(trace_data_o) : (8 * WORD_BYTES)'(m_axi_rdata))
  );

  logic tile_valid;
  logic [31:0] tile_address;
  logic [27:0] tile_beats;

  parameter_buffer #(
      .BUS_BYTES(BUS_BYTES), .UNITS(UNITS), .VECTOR_BYTES(WEIGHT_BYTES),
      .SLOTS(2), .ROWS(PARAMETER_ROWS), .GROUPS(PARAMETER_ROWS),
      .RESIDENT_ROWS(RESIDENT_ROWS), .RESIDENT_GROUPS((RESIDENT_ROWS + 1) / 2), .ULTRA(0)
  ) parameters (
      .*,
      .decoded_i        (decoded),
      .start_i          (start),
      .tiles_i          (tiles),
      .resident_row_i   (tiles.address[23:0]),
      .resident_group_i (tiles.beats[23:0]),
      .request_o        (tile_valid),
      .address_o        (tile_address),
      .beats_o          (tile_beats),
      .request_ready_i  (tile_ready),
      .tile_beat_i      (tile_beat),
      .preload_scales_i (RESIDENT_ROWS > 0 && load_beat[2] && layer.loads_scales),
      .preload_weights_i(RESIDENT_ROWS > 0 && load_beat[2] && !layer.loads_scales),
      .beat_i           (m_axi_rdata),
      .ready_o          (weights_ready),
      .weight_row_o     (weight_row),
      .scale_row_o      (scale_row),
      .tile_ends_o      (tile_ends),
      .step_i           (convolve && pass_ends),
      .sum_ends_i       (sum_ends),
      .group_ends_i     (group_ends),
      .release_i        (tile_read),
      .read_weights_i   (read_weights),
      .weight_row_i     (read_weight_row),
      .weights_o        (stored_weights),
      .read_scales_i    (read_scales),
      .scale_row_i      (read_scale_row),
      .scales_o         (scales)
  );

  logic [31:0] lanes_read, residuals_read;
  logic [10:0] resumed_bytes;
  assign resumed_bytes  = layer.resumes ? {summed[33:25], 2'b0} : 11'd0;
  assign lanes_read     = 32'(vector_bytes) / ELEMENT_BYTES;
  assign residuals_read = 32'(residual_bytes) / ELEMENT_BYTES;

  engine_shell #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) shell (
      .*,
      .tile_valid_i      (tile_valid),
      .tile_address_i    (tile_address),
      .tile_beats_i      (tile_beats),
      .busy_i            (step),
      .awaiting_tile_i   (running && !weights_ready),
      .lane_ops_i        (layer.pool ? 32'd0 : arithmetic_pkg::product(lanes_read, 16'(read_outputs))),
      .byte_ops_i        (layer.pool ? lanes_read : 32'd0),
      .bit_ops_i         (32'd0),
      .multiplies_i      (32'(summed[33:25]) + residuals_read),
      .data_read_bytes_i (32'(vector_bytes) + 32'(residual_bytes) + 32'(resumed_bytes)),
      .data_write_bytes_i(layer.suspends ? 32'({trace_bytes_o, 2'b0}) : 32'(output_bytes)),
      .table_read_bytes_i((read_weights ? UNITS * WEIGHT_BYTES : 0) + (read_scales ? 8 * UNITS : 0) +
                          32'(scaled[33:25])),
      .awaiting_frame_i  (1'b0),
      .frame_begins_i    (1'b0),
      .captured_frame_i  (32'd0),
      .dropped_frames_i  (32'd0)
  );

`ifndef SYNTHESIS
  buffer_check check (.*, .read_vector(read_inside != 0), .vector_buffer_i(layer.input_buffer));
`endif
endmodule
