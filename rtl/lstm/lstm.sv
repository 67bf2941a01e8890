// One LSTM layer. A descriptor that executes is one time step: each gate row is a dot product with the
// input and the last hidden state. One that does not loads resident scales and weights, and the sigmoid table.
// With PROJECTS, the input's share of those products may be a descriptor of its own, and serve many steps.
module lstm #(
    parameter integer BUS_BYTES       = 64,
    parameter integer BURST_BYTES     = 4096,
    parameter integer LANE_TYPE       = lane_pkg::SHIFT,
    parameter integer LANES           = 128,
    parameter integer TREE_FAN_IN     = 4,
    parameter integer MAX_INPUTS      = 2048,
    parameter integer MAX_HIDDEN      = 1024,
    parameter integer PARAMETER_SLOTS = 4,
    parameter integer PARAMETER_ROWS  = 256,
    parameter integer RESIDENT_ROWS   = 0,
    parameter integer ULTRA_WEIGHTS   = 0,
    parameter integer PROJECTS        = 0
) (
`include "engine_ports.svh"
);
`include "core_signals.svh"
  localparam integer SACC_LATENCY = lane_pkg::latency(LANE_TYPE, LANES, TREE_FAN_IN);
  localparam integer ELEMENT_BYTES = lane_pkg::activation_bits(LANE_TYPE) / 8;
  localparam integer VECTOR_BYTES = LANES * ELEMENT_BYTES;
  localparam integer WEIGHT_BYTES = LANES * lane_pkg::weight_bits(LANE_TYPE) / 8;
  localparam integer INPUT_CHUNKS = arithmetic_pkg::ceil_div(MAX_INPUTS, LANES);
  localparam integer HIDDEN_CHUNKS = arithmetic_pkg::larger(1 + PROJECTS, arithmetic_pkg::ceil_div(MAX_HIDDEN, LANES));
  localparam integer SLOTS = RESIDENT_ROWS == 0 || PROJECTS != 0 ? PARAMETER_SLOTS : 0;

  // A gate row is at least two vectors long.
  function automatic integer gates_in(input integer rows);
    gates_in = rows / 2 < 4 * MAX_HIDDEN ? rows / 2 : 4 * MAX_HIDDEN;
  endfunction

  interface_pkg::lstm_t task_fields;
  logic projects, adds_projection, projects_q, adds_projection_q;
  assign task_fields     = descriptor[interface_pkg::LSTM_OFFSET+:interface_pkg::LSTM_BITS];
  assign projects        = PROJECTS != 0 && task_fields.hidden_chunks == 0;
  assign adds_projection = PROJECTS != 0 && task_fields.input_chunks == 0 && task_fields.hidden_chunks[11:1] != 0;
  assign legal = (adds_projection || arithmetic_pkg::counts_up_to(32'(task_fields.input_chunks), INPUT_CHUNKS)) &&
                 (projects || arithmetic_pkg::counts_up_to(32'(task_fields.hidden_chunks), HIDDEN_CHUNKS)) &&
                 arithmetic_pkg::counts_up_to(32'(task_fields.gate_rows), 4 * MAX_HIDDEN) &&
                 task_fields.gate_rows[1:0] == 0;
  always_ff @(posedge clk_i) {projects_q, adds_projection_q} <= {projects, adds_projection};

  // Cycle 0: the sequencer.
  logic running_q, in_hidden_q, hidden_next, weights_ready, step, part_ends, row_ends, last_row, all_end, tile_ends;
  logic [11:0] chunk_q;
  logic [23:0] weight_row, scale_row;

  assign step        = running_q && weights_ready;
  assign row_ends    = part_ends && (in_hidden_q || projects_q);
  assign all_end     = row_ends && last_row;
  assign hidden_next = adds_projection_q || !(start || in_hidden_q || projects_q);

  countdown #(.BITS(12)) chunks (
      .*,
      .start_i(start),
      .count_i(hidden_next ? task_fields.hidden_chunks : task_fields.input_chunks),
      .step_i (step),
      .last_o (part_ends)
  );
  countdown #(.BITS(17)) rows (
      .*,
      .start_i(start),
      .count_i(task_fields.gate_rows),
      .step_i (step && row_ends),
      .last_o (last_row)
  );

  always_ff @(posedge clk_i) begin
    if (step) begin
      chunk_q <= part_ends ? 0 : chunk_q + 1;
      if (part_ends) in_hidden_q <= hidden_next;
      if (all_end) running_q <= 0;
    end
    if (start) {running_q, in_hidden_q, chunk_q} <= {1'b1, hidden_next, 12'b0};
    if (!rst_ni) running_q <= 0;
  end

  // Cycle 1: activations are read. Cycle 2: weights are read. Cycle 4: both reach the lanes.
  logic read, read_hidden, read_weights, choose, choose_hidden, add, add_first;
  logic [11:0] read_chunk;
  logic [23:0] read_row;
  logic [8*VECTOR_BYTES-1:0] inputs, hidden_state, vector_q;
  logic [8*WEIGHT_BYTES-1:0] weights;
  logic [31:0] sum, whole_sum;

  delay_line #(.BITS(14), .CYCLES(1)) to_read (
      .*,
      .data_i({step, in_hidden_q, chunk_q}),
      .data_o({read, read_hidden, read_chunk})
  );
  delay_line #(.BITS(25), .CYCLES(2)) to_weights (.*, .data_i({step, weight_row}), .data_o({read_weights, read_row}));
  delay_line #(.BITS(2), .CYCLES(2)) to_choose (.*, .data_i({read, read_hidden}), .data_o({choose, choose_hidden}));
  delay_line #(.BITS(2), .CYCLES(4)) to_add (
      .*,
      .data_i({step, chunk_q == 0 && in_hidden_q == adds_projection_q}),
      .data_o({add, add_first})
  );
  always_ff @(posedge clk_i) if (choose) vector_q <= choose_hidden ? hidden_state : inputs;

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(VECTOR_BYTES), .ROWS(INPUT_CHUNKS)) input_ram (
      .*,
      .seek_i    (decoded),
      .seek_row_i(24'd0),
      .write_i   (load_beat[0] && executes && !adds_projection_q),
      .beat_i    (m_axi_rdata),
      .read_i    (read && !read_hidden),
      .row_i     (24'(read_chunk)),
      .data_o    (inputs)
  );
  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(VECTOR_BYTES), .ROWS(HIDDEN_CHUNKS)) hidden_ram (
      .*,
      .seek_i    (decoded),
      .seek_row_i(24'd0),
      .write_i   (load_beat[1] && executes),
      .beat_i    (m_axi_rdata),
      .read_i    (read && read_hidden),
      .row_i     (24'(read_chunk)),
      .data_o    (hidden_state)
  );

  vector_units #(
      .LANE_TYPE(LANE_TYPE), .UNITS(1), .LANES(LANES), .FAN_IN(TREE_FAN_IN), .UNITS_PER_MULTIPLIER(1)
  ) unit (
      .*,
      .valid_i      (add),
      .first_i      (add_first),
      .activations_i(vector_q),
      .weights_i    (weights),
      .sums_o       (sum)
  );

  // Cycle 4 + SACC_LATENCY: the sum meets its scale. Five cycles later it is a gate.
  logic read_scale, scale_tile_ends, scale_all_end, tile_read, hidden_valid, hidden_last;
  logic [23:0] read_scale_row;
  logic [6:0] scaling_q;
  logic [63:0] scale;
  logic [7:0] gate, hidden;

  delay_line #(.BITS(27), .CYCLES(2 + SACC_LATENCY)) to_scale (
      .*,
      .data_i({step && row_ends, step && tile_ends, step && all_end, scale_row}),
      .data_o({read_scale, scale_tile_ends, scale_all_end, read_scale_row})
  );
  delay_line #(.CYCLES(2)) to_release (.*, .data_i(scale_tile_ends), .data_o(tile_read));
  delay_line #(.CYCLES(15)) to_last (.*, .data_i(scale_all_end && !projects_q), .data_o(hidden_last));
  always_ff @(posedge clk_i) scaling_q <= rst_ni ? {scaling_q[5:0], read_scale && !projects_q} : 0;

  /* verilator lint_off UNUSEDSIGNAL */  // no sum is carried
  logic [31:0] biased;
  /* verilator lint_on UNUSEDSIGNAL */

  output_stage scaler (
      .*,
      .enable_i             (scaling_q[5:1]),
      .sum_i                (whole_sum),
      .scale_i              (scale),
      .residual_i           (8'd0),
      .zero_point_i         (8'd128),
      .lowest_i             (8'd0),
      .residual_zero_point_i(8'd0),
      .residual_multiplier_i(20'd0),
      .biased_o             (biased),
      .value_o              (gate)
  );

  lstm_cell #(.BUS_BYTES(BUS_BYTES), .MAX_HIDDEN(MAX_HIDDEN)) cell_stage (
      .*,
      .decoded_i   (decoded),
      .table_beat_i(load_beat[2]),
      .beat_i      (m_axi_rdata),
      .zero_cells_i(task_fields.first_step),
      .valid_i     (scaling_q[6]),
      .gate_i      (gate),
      .valid_o     (hidden_valid),
      .hidden_o    (hidden)
  );

  logic projected, hidden_done, hidden_fetched;
  logic [8*BUS_BYTES-1:0] hidden_word;
  assign produced = hidden_valid || projected;

  if (PROJECTS == 0) begin : whole
    assign {whole_sum, projected} = {sum, 1'b0};
    assign {done, fetched, fetched_word} = {hidden_done, hidden_fetched, hidden_word};
  end else begin : split
    logic projection_done, projection_fetched;
    logic [8*BUS_BYTES-1:0] projection_word;
    assign done         = hidden_done || projection_done;
    assign fetched      = hidden_fetched || projection_fetched;
    assign fetched_word = projects_q ? projection_word : hidden_word;

    lstm_projections #(.BUS_BYTES(BUS_BYTES), .MAX_HIDDEN(MAX_HIDDEN)) projections (
        .*,
        .decoded_i  (decoded),
        .start_i    (start),
        .projects_i (projects_q),
        .adds_i     (adds_projection_q),
        .load_beat_i(load_beat[0] && executes),
        .beat_i     (m_axi_rdata),
        .row_i      (read_scale),
        .last_row_i (scale_all_end),
        .sum_i      (sum),
        .bias_i     (scale[31:0]),
        .sum_o      (whole_sum),
        .projected_o(projected),
        .done_o     (projection_done),
        .fetch_i    (fetch && projects_q),
        .fetched_o  (projection_fetched),
        .word_o     (projection_word)
    );
  end

  output_buffer #(.BUS_BYTES(BUS_BYTES), .ITEM_BYTES(ELEMENT_BYTES), .ITEMS(MAX_HIDDEN)) outputs (
      .*,
      .start_i  (start),
      .push_i   (hidden_valid),
      .item_i   ((8 * ELEMENT_BYTES)'(lane_pkg::from_byte(LANE_TYPE, hidden))),
      .last_i   (hidden_last),
      .done_o   (hidden_done),
      .fetch_i  (fetch && !projects_q),
      .fetched_o(hidden_fetched),
      .word_o   (hidden_word)
  );

  logic tile_valid;
  logic [31:0] tile_address;
  logic [27:0] tile_beats;

  parameter_buffer #(
      .BUS_BYTES(BUS_BYTES), .UNITS(1), .VECTOR_BYTES(WEIGHT_BYTES),
      .SLOTS(SLOTS), .ROWS(PARAMETER_ROWS), .GROUPS(arithmetic_pkg::larger(1, gates_in(PARAMETER_ROWS))),
      .RESIDENT_ROWS(RESIDENT_ROWS), .RESIDENT_GROUPS(gates_in(RESIDENT_ROWS)), .ULTRA(ULTRA_WEIGHTS)
  ) parameters (
      .*,
      .decoded_i        (decoded),
      .start_i          (start),
      .tiles_i          (descriptor[interface_pkg::TILES_OFFSET+:interface_pkg::TILES_BITS]),
      .resident_row_i   (24'd0),
      .resident_group_i (24'd0),
      .request_o        (tile_valid),
      .address_o        (tile_address),
      .beats_o          (tile_beats),
      .request_ready_i  (tile_ready),
      .tile_beat_i      (tile_beat),
      .preload_scales_i (load_beat[0] && !executes),
      .preload_weights_i(load_beat[1] && !executes),
      .beat_i           (m_axi_rdata),
      .ready_o          (weights_ready),
      .weight_row_o     (weight_row),
      .scale_row_o      (scale_row),
      .tile_ends_o      (tile_ends),
      .step_i           (step),
      .sum_ends_i       (row_ends),
      .group_ends_i     (row_ends),
      .release_i        (tile_read),
      .read_weights_i   (read_weights),
      .weight_row_i     (read_row),
      .weights_o        (weights),
      .read_scales_i    (read_scale),
      .scale_row_i      (read_scale_row),
      .scales_o         (scale)
  );

  // A hidden unit takes three products, five table entries, and its cell's two bytes each way.
  engine_shell #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) shell (
      .*,
      .tile_valid_i      (tile_valid),
      .tile_address_i    (tile_address),
      .tile_beats_i      (tile_beats),
      .busy_i            (step),
      .awaiting_tile_i   (running_q && !weights_ready),
      .lane_ops_i        (add ? LANES : 0),
      .byte_ops_i        (32'd0),
      .bit_ops_i         (32'd0),
      .multiplies_i      (32'(scaling_q[3]) + (hidden_valid ? 3 : 0)),
      .data_read_bytes_i ((read ? VECTOR_BYTES : 0) + (hidden_valid ? 2 : 0) + (read_scale && adds_projection_q ? 4 : 0)),
      .data_write_bytes_i(hidden_valid ? 2 + ELEMENT_BYTES : projected ? 4 : 0),
      .table_read_bytes_i((read ? WEIGHT_BYTES : 0) + (read_scale ? 8 : 0) + (hidden_valid ? 5 : 0)),
      .awaiting_frame_i  (1'b0),
      .frame_begins_i    (1'b0),
      .captured_frame_i  (32'd0),
      .dropped_frames_i  (32'd0)
  );
endmodule
