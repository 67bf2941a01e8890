// A stage's vector units, of any type of lane. They share a vector, and begin each step together, once all their
// lanes are ready. `tag_i` comes with a step, and leaves as `tag_o` with its products.
module stream_units #(
    parameter integer LANE_TYPE  = stream_pkg::BINARY,
    parameter integer FAN_IN     = 4,
    parameter integer UNITS      = 4,
    parameter integer LANES      = 64,
    parameter integer IN_BITS    = 1,
    parameter integer VALUE_BITS = 14,  // of a fixed-point lane
    parameter integer SUM_BITS   = 8,
    parameter integer SCALES     = 0,
    localparam integer WEIGHT_BITS = stream_pkg::weight_bits(LANE_TYPE, VALUE_BITS) * LANES
) (
    input  logic                         clk_i,
    input  logic                         rst_ni,
    input  logic                         begin_i,  // only while ready
    input  logic                         first_i,
    /* verilator lint_off UNUSEDSIGNAL */  // without SCALES
    input  logic [6:0]                   scale_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [1:0]                   tag_i,
    input  logic [IN_BITS*LANES-1:0]     activations_i,
    input  logic [WEIGHT_BITS*UNITS-1:0] weights_i,
    output logic                         ready_o,
    output logic [1:0]                   tag_o,
    output logic [SUM_BITS*UNITS-1:0]    sums_o
);
  localparam integer LANE_BITS = LANE_TYPE == stream_pkg::FIXED ? VALUE_BITS :
                                 LANE_TYPE >= stream_pkg::BINARY ? IN_BITS : lane_pkg::activation_bits(LANE_TYPE);
  localparam integer STAGES = stream_pkg::adding_cycles(LANE_TYPE, LANES, IN_BITS, FAN_IN, SCALES);

  logic [LANE_BITS*LANES-1:0] activations;
  logic multiplying_q, multiplied;
  logic [1:0] tag_q;
  assign multiplied = multiplying_q && ready_o;
  assign tag_o      = multiplied ? tag_q : 2'b0;

  always_ff @(posedge clk_i) begin
    multiplying_q <= rst_ni && (begin_i || !ready_o);
    if (begin_i) tag_q <= tag_i;
  end

  if (LANE_BITS == IN_BITS) begin : same
    assign activations = activations_i;
  end else begin : widened
    for (genvar lane = 0; lane < LANES; lane++) begin : value
      assign activations[LANE_BITS*lane+:LANE_BITS] =
          LANE_BITS'(lane_pkg::from_byte(LANE_TYPE, 8'(activations_i[IN_BITS*lane+:IN_BITS])));
    end
  end

  if (LANE_TYPE < stream_pkg::BINARY) begin : shared
    /* verilator lint_off UNUSEDSIGNAL */  // a stage's sums are narrower
    logic [32*UNITS-1:0] sums;
    /* verilator lint_on UNUSEDSIGNAL */
    assign ready_o = 1;

    vector_units #(.LANE_TYPE(LANE_TYPE), .UNITS(UNITS), .LANES(LANES), .FAN_IN(FAN_IN), .UNITS_PER_MULTIPLIER(1)) units (
        .clk_i,
        .rst_ni,
        .valid_i      (begin_i),
        .first_i,
        .activations_i(activations),
        .weights_i,
        .sums_o       (sums)
    );

    for (genvar index = 0; index < UNITS; index++) begin : unit
      assign sums_o[SUM_BITS*index+:SUM_BITS] = sums[32*index+:SUM_BITS];
    end
  end else begin : own
    logic [STAGES-1:1] valid_q;
    logic [UNITS-1:0] ready;
    logic [6:0] scale_q, scale;
    logic first_q, first;
    assign ready_o = &ready;

    always_ff @(posedge clk_i) begin
      valid_q <= rst_ni ? (STAGES - 1)'({valid_q, multiplied}) : '0;
      if (begin_i) {first_q, scale_q} <= {first_i, scale_i};
    end

    delay_line #(.CYCLES(STAGES - 1)) to_first (.*, .data_i(first_q), .data_o(first));
    delay_line #(.BITS(7), .CYCLES(STAGES - 1 - SCALES)) to_scale (.*, .data_i(SCALES != 0 ? scale_q : 7'd0), .data_o(scale));

    for (genvar index = 0; index < UNITS; index++) begin : unit
      dot_unit #(.LANE_TYPE(LANE_TYPE), .LANES(LANES), .IN_BITS(LANE_BITS), .SUM_BITS(SUM_BITS), .SCALES(SCALES)) lanes (
          .clk_i,
          .rst_ni,
          .scale_i      (scale),
          .begin_i,
          .activations_i(activations),
          .weights_i    (weights_i[WEIGHT_BITS*index+:WEIGHT_BITS]),
          .ready_o      (ready[index]),
          .valid_i      ({valid_q, multiplied}),
          .first_i      (first),
          .sum_o        (sums_o[SUM_BITS*index+:SUM_BITS])
      );
    end
  end
endmodule
