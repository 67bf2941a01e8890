// A layer with weights: UNITS vector units (FINN's PE) of LANES lanes (its SIMD). For each window it takes each
// group of outputs, each tap, and each vector of the tap's pixel. Cycle numbers count from the step.
module stream_matrix #(
    parameter integer BUS_BYTES     = 64,
    parameter integer LANE_TYPE     = stream_pkg::BINARY,
    parameter integer FAN_IN        = 4,
    parameter integer VALUE_BITS    = 14,
    parameter integer FRACTION_BITS = 12,
    parameter integer ENDING        = stream_pkg::THRESHOLDS,
    parameter integer LAST          = 0,  // it puts out each group, and not each pixel
    parameter integer IN_CHANNELS   = 64,
    parameter integer IN_BITS       = 1,
    parameter integer TAPS          = 9,
    parameter integer TAP_SCALES    = 0,  // runs of taps that each have a scale
    parameter integer OUT_CHANNELS  = 16,
    parameter integer OUT_BITS      = 1,
    parameter integer UNITS         = 4,
    parameter integer LANES         = 32,
    parameter integer SUM_BITS      = 11,
    localparam integer OUTPUT_BITS = OUT_BITS * (LAST != 0 ? UNITS : OUT_CHANNELS)
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,
    input  logic                           decoded_i,
    input  logic                           load_i,
    input  logic [8*BUS_BYTES-1:0]         beat_i,
    output logic                           load_o,
    // With stream_windows.
    output logic                           may_step_o,
    input  logic                           step_i,
    input  logic                           inside_i,
    input  logic                           last_tap_i,
    /* verilator lint_off UNUSEDSIGNAL */  // only an LSTM asks
    input  logic                           last_row_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                           tap_ends_o,
    output logic                           last_group_o,
    input  logic [IN_BITS*IN_CHANNELS-1:0] pixel_i,  // in cycle 1
    output logic                           busy_o,
    output logic                           push_o,
    output logic [OUTPUT_BITS-1:0]         output_o
);
  localparam integer OPERANDS = stream_pkg::operands(ENDING, IN_CHANNELS, OUT_CHANNELS);
  localparam integer VECTORS = arithmetic_pkg::ceil_div(OPERANDS, LANES), VECTOR_BITS = IN_BITS * LANES;
  localparam integer GROUPS = stream_pkg::groups(ENDING, OUT_CHANNELS, UNITS);
  localparam integer WEIGHT_BITS = stream_pkg::weight_bits(LANE_TYPE, VALUE_BITS) * LANES * UNITS;
  localparam integer ENDING_BYTES = stream_pkg::ending_bytes(ENDING, SUM_BITS, OUT_BITS);
  localparam integer SETTING_BYTES = stream_pkg::setting_bytes(ENDING, TAP_SCALES);
  localparam integer RESULT_BITS = OUT_BITS * (ENDING == stream_pkg::CELLS ? UNITS / 4 : UNITS);
  localparam integer GATHERED_BITS = RESULT_BITS * (LAST != 0 ? 1 : GROUPS);
  localparam integer ADDING = stream_pkg::adding_cycles(LANE_TYPE, LANES, IN_BITS, FAN_IN, TAP_SCALES);
  localparam integer SCALE_RUNS = arithmetic_pkg::larger(1, TAP_SCALES);

  // Cycle 0: the loops inside a window.
  logic [arithmetic_pkg::index_bits(VECTORS)-1:0] vector, vector_q;
  logic [arithmetic_pkg::index_bits(GROUPS * TAPS * VECTORS)-1:0] weight_row;
  logic [arithmetic_pkg::index_bits(SCALE_RUNS)-1:0] run, run_q;
  logic [arithmetic_pkg::index_bits(GROUPS)-1:0] summed_group;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [arithmetic_pkg::index_bits(GROUPS)-1:0] group;
  logic [arithmetic_pkg::index_bits(TAPS / SCALE_RUNS)-1:0] tap_in_run;
  logic last_run, last_summed;
  /* verilator lint_on UNUSEDSIGNAL */
  logic clear, sum_begins_q, sum_ends, pixel_ends, run_ends, group_added;
  assign clear    = !rst_ni;
  assign sum_ends = tap_ends_o && last_tap_i;

  loop_counter #(.COUNT(VECTORS)) vectors (.clk_i, .clear_i(clear), .step_i, .index_o(vector), .last_o(tap_ends_o));
  loop_counter #(.COUNT(GROUPS)) groups (
      .clk_i, .clear_i(clear), .step_i(step_i && sum_ends), .index_o(group), .last_o(last_group_o)
  );
  loop_counter #(.COUNT(GROUPS * TAPS * VECTORS)) rows (
      .clk_i, .clear_i(clear), .step_i, .index_o(weight_row), .last_o(pixel_ends)
  );
  loop_counter #(.COUNT(TAPS / SCALE_RUNS)) taps (
      .clk_i, .clear_i(clear), .step_i(step_i && tap_ends_o), .index_o(tap_in_run), .last_o(run_ends)
  );
  loop_counter #(.COUNT(SCALE_RUNS)) runs (
      .clk_i, .clear_i(clear), .step_i(step_i && tap_ends_o && run_ends), .index_o(run), .last_o(last_run)
  );

  // Cycle 1: the vector is chosen. Cycle 2: it meets its weights, and waits there until the lanes are ready.
  /* verilator lint_off UNUSEDSIGNAL */  // padding, and what only some stages need
  logic [8*SETTING_BYTES-1:0] settings;
  logic [8*arithmetic_pkg::ceil_div(WEIGHT_BITS, 8)-1:0] weights;
  logic [GATHERED_BITS-1:0] gathered_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [IN_BITS*OPERANDS-1:0] operands;
  logic [VECTOR_BITS*VECTORS-1:0] padded;
  logic [VECTOR_BITS-1:0] chosen, activations_q;
  logic [2:0] flags_q, lane_flags_q;  // the sum begins, the sum ends, the pixel ends
  logic [6:0] scale, scale_q;
  logic chooses_q, inside_q, arrived_q, pending_q, lanes_ready, begins, awaits_state, fresh, pixel_done_q;

  assign padded     = (VECTOR_BITS * VECTORS)'(operands);
  assign begins     = arrived_q && lanes_ready;
  assign busy_o     = begins || !lanes_ready;
  assign may_step_o = !awaits_state && (LANE_TYPE != stream_pkg::BOOTH || !pending_q);

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      sum_begins_q <= sum_ends;
      {vector_q, run_q, inside_q, flags_q} <= {vector, run, inside_i, sum_begins_q, sum_ends, pixel_ends};
    end
    if (chooses_q) {activations_q, scale_q, lane_flags_q} <= {chosen, scale, flags_q};
    chooses_q <= step_i;
    arrived_q <= chooses_q || (arrived_q && !begins);
    pending_q <= step_i || (pending_q && !begins);
    if (clear) {sum_begins_q, chooses_q, arrived_q, pending_q} <= 4'b1000;
  end

  // An index times any other width would take a multiplier.
  if (VECTOR_BITS == 1 << $clog2(VECTOR_BITS)) begin : shifted
    assign chosen = padded[VECTOR_BITS*vector_q+:VECTOR_BITS];
  end else begin : listed
    logic [VECTOR_BITS-1:0] choices[VECTORS];
    for (genvar index = 0; index < VECTORS; index++) begin : choice
      assign choices[index] = padded[VECTOR_BITS*index+:VECTOR_BITS];
    end
    assign chosen = choices[vector_q];
  end

  if (TAP_SCALES == 0) begin : unscaled
    assign scale = 7'(run_q);
  end else begin : scaled
    assign scale = settings[32+8*run_q+:7];
  end

  // An LSTM's step waits for the state that the one before it leaves, and only the last puts it out.
  if (ENDING == stream_pkg::CELLS) begin : recurrent
    logic [OUTPUT_BITS-1:0] state_q;
    logic awaits_q, last_q, fresh_q;
    assign operands = {IN_BITS'(inside_q) << FRACTION_BITS, state_q, pixel_i};
    assign {awaits_state, fresh, push_o} = {awaits_q, fresh_q, pixel_done_q && last_q};

    always_ff @(posedge clk_i) begin
      if (step_i && pixel_ends) {awaits_q, last_q} <= {1'b1, last_row_i};
      if (pixel_done_q) {awaits_q, fresh_q, state_q} <= {1'b0, last_q, output_o & {OUTPUT_BITS{!last_q}}};
      if (clear) {awaits_q, fresh_q, state_q} <= {2'b01, OUTPUT_BITS'(0)};
    end
  end else begin : forward
    assign {awaits_state, fresh, push_o} = {2'b0, pixel_done_q};

    if (ENDING == stream_pkg::ROUNDED) begin : biased
      assign operands = {IN_BITS'(inside_q) << FRACTION_BITS, pixel_i};
    end else begin : plain
      assign operands = inside_q ? pixel_i : {IN_CHANNELS{settings[IN_BITS-1:0]}};
    end
  end

  logic [SUM_BITS*UNITS-1:0] sums;
  logic [1:0] multiplied, summed, ended;  // a sum ends, and a pixel
  logic [8*arithmetic_pkg::larger(1, ENDING_BYTES * UNITS)-1:0] ending_rows;
  logic [RESULT_BITS-1:0] results;

  stream_units #(
      .LANE_TYPE(LANE_TYPE), .FAN_IN(FAN_IN), .UNITS(UNITS), .LANES(LANES), .IN_BITS(IN_BITS), .VALUE_BITS(VALUE_BITS),
      .SUM_BITS(SUM_BITS), .SCALES(TAP_SCALES > 0 ? 1 : 0)
  ) units (
      .clk_i,
      .rst_ni,
      .begin_i      (begins),
      .first_i      (lane_flags_q[2]),
      .scale_i      (scale_q),
      .tag_i        (lane_flags_q[1:0]),
      .activations_i(activations_q),
      .weights_i    (weights[WEIGHT_BITS-1:0]),
      .ready_o      (lanes_ready),
      .tag_o        (multiplied),
      .sums_o       (sums)
  );

  delay_line #(.BITS(2), .CYCLES(ADDING)) to_summed (.clk_i, .rst_ni, .data_i(multiplied), .data_o(summed));

  if (ADDING == 2) begin : at_once
    assign group_added = multiplied[1];
  end else begin : later
    delay_line #(.CYCLES(ADDING - 2)) to_rows (.clk_i, .rst_ni, .data_i(multiplied[1]), .data_o(group_added));
  end

  loop_counter #(.COUNT(GROUPS)) summed_groups (
      .clk_i, .clear_i(clear), .step_i(group_added), .index_o(summed_group), .last_o(last_summed)
  );

  stream_parameters #(
      .BUS_BYTES(BUS_BYTES), .WEIGHT_BYTES(arithmetic_pkg::ceil_div(WEIGHT_BITS, 8)), .WEIGHT_ROWS(GROUPS * TAPS * VECTORS),
      .ENDING_BYTES(ENDING_BYTES * UNITS), .GROUPS(GROUPS), .SETTING_BYTES(SETTING_BYTES)
  ) parameters (
      .clk_i,
      .decoded_i,
      .load_i,
      .beat_i,
      .load_o,
      .read_weights_i(step_i),
      .weight_row_i  (24'(weight_row)),
      .weights_o     (weights),
      .read_endings_i(group_added),
      .group_i       (24'(summed_group)),
      .endings_o     (ending_rows),
      .settings_o    (settings)
  );

  stream_endings #(
      .ENDING(ENDING), .UNITS(UNITS), .GROUPS(GROUPS), .SUM_BITS(SUM_BITS), .OUT_BITS(OUT_BITS), .VALUE_BITS(VALUE_BITS),
      .FRACTION_BITS(FRACTION_BITS)
  ) endings (
      .clk_i,
      .rst_ni,
      .valid_i   (summed[1]),
      .fresh_i   (fresh),
      .settings_i(settings[8*(SETTING_BYTES-TAP_SCALES)-1:0]),
      .rows_i    ((8 * UNITS * arithmetic_pkg::larger(1, ENDING_BYTES))'(ending_rows)),
      .sums_i    (sums),
      .results_o (results)
  );

  if (ENDING == stream_pkg::SUMS) begin : direct
    assign ended = summed;
  end else begin : delayed
    delay_line #(.BITS(2), .CYCLES(stream_pkg::ending_cycles(ENDING))) to_ended (
        .clk_i, .rst_ni, .data_i(summed), .data_o(ended)
    );
  end

  assign output_o = gathered_q[OUTPUT_BITS-1:0];

  always_ff @(posedge clk_i) begin
    if (ended[1]) gathered_q <= GATHERED_BITS'({results, gathered_q} >> RESULT_BITS);
    pixel_done_q <= rst_ni && (LAST != 0 ? ended[1] : ended[0]);
  end
endmodule
