// Four offset lanes, and the sum of their products as a term (see lane_pkg::add_terms). Weights are as for
// shift lanes.
module offset_lanes (
    input  logic        clk_i,
    input  logic        valid_i,
    input  logic [31:0] activations_i,
    input  logic [15:0] weights_i,
    output logic [17:0] term_o
);
  logic [15:0] sum_q;
  always_ff @(posedge clk_i) if (valid_i) sum_q <= offset_pkg::four_lanes(activations_i, weights_i);
  assign term_o = {1'b0, sum_q, 1'b0};
endmodule
