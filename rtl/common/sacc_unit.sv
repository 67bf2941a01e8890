// A vector shift-accumulate unit. A weight is a sign over three bits that are 0 for zero, and otherwise
// the shift plus one. sum_o is valid arithmetic_pkg::sacc_latency cycles after a dot product's last vector.
module sacc_unit #(
    parameter integer LANES  = 256,
    parameter integer FAN_IN = 4
) (
    input  logic               clk_i,
    input  logic               rst_ni,
    input  logic               valid_i,
    input  logic               first_i,
    input  logic [8*LANES-1:0] activations_i,
    input  logic [4*LANES-1:0] weights_i,
    output logic [31:0]        sum_o
);
  /*verilator no_inline_module*/
  localparam integer LEVELS = arithmetic_pkg::sacc_latency(LANES, FAN_IN) - 1;
  localparam integer FAN_SHIFT = $clog2(FAN_IN);
  localparam integer OCTET_BITS = 19;  // eight products of at most 255 x 64, signed

  function automatic logic [OCTET_BITS-1:0] eight_lanes(input logic [63:0] activations, input logic [31:0] weights);
    integer lane;
    logic [OCTET_BITS-1:0] shifted;
    logic [3:0] weight;
    eight_lanes = 0;
    for (lane = 0; lane < 8; lane = lane + 1) begin
      weight = weights[4*lane+:4];
      shifted = (OCTET_BITS'(activations[8*lane+:8]) << weight[2:0] >> 1) & {OCTET_BITS{weight[2:0] != 0}};
      eight_lanes = eight_lanes + (shifted ^ {OCTET_BITS{weight[3]}}) + OCTET_BITS'(weight[3]);
    end
  endfunction

  for (genvar depth = 0; depth < LEVELS; depth++) begin : level
    localparam integer SUMS = arithmetic_pkg::larger(1, LANES / 8 >> FAN_SHIFT * depth);
    localparam integer BITS = OCTET_BITS + FAN_SHIFT * depth;
    logic signed [BITS-1:0] sums_q[SUMS];
    logic valid_q, first_q;

    if (depth == 0) begin : lanes
      always_ff @(posedge clk_i) {valid_q, first_q} <= {valid_i && rst_ni, first_i};
      for (genvar index = 0; index < SUMS; index++) begin : octet
        always_ff @(posedge clk_i) begin
          if (valid_i) sums_q[index] <= eight_lanes(activations_i[64*index+:64], weights_i[32*index+:32]);
        end
      end
    end else begin : adders
      localparam integer TERMS = (LANES / 8 >> FAN_SHIFT * (depth - 1)) / SUMS;
      always_ff @(posedge clk_i) {valid_q, first_q} <= {level[depth-1].valid_q && rst_ni, level[depth-1].first_q};
      for (genvar index = 0; index < SUMS; index++) begin : adder
        logic signed [BITS-1:0] sum;
        always_comb begin
          sum = 0;
          for (integer term = 0; term < TERMS; term++) sum = sum + BITS'(level[depth-1].sums_q[TERMS*index+term]);
        end
        always_ff @(posedge clk_i) if (level[depth-1].valid_q) sums_q[index] <= sum;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (level[LEVELS-1].valid_q) sum_o <= (level[LEVELS-1].first_q ? 0 : sum_o) + 32'(level[LEVELS-1].sums_q[0]);
  end
endmodule
