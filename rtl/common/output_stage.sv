// Turns one channel's sum into a byte in five cycles: batch norm and scaling, the residual, and ReLU.
module output_stage (
    input  logic        clk_i,
    input  logic [4:0]  enable_i,  // bit n: stage n has a value to take
    input  logic [31:0] sum_i,
    /* verilator lint_off UNUSEDSIGNAL */  // padded to 8 bytes
    input  logic [63:0] scale_i,   // from the low end: bias (32 bits), multiplier (16), shift (5)
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [7:0]  residual_i,

    // These hold for a whole layer.
    input  logic [7:0]  zero_point_i,
    input  logic [7:0]  lowest_i,
    input  logic [7:0]  residual_zero_point_i,
    input  logic [19:0] residual_multiplier_i,

    output logic [31:0] biased_o,  // the sum with its bias, after two cycles
    output logic [7:0]  value_o
);
  localparam integer FRACTION_BITS = 14;

  logic signed [31:0] sum_q, bias_q, biased_q, scaled_q, offset_q;
  logic signed [15:0] narrow_q, multiplier0_q, multiplier1_q, multiplier2_q;
  logic signed [8:0] centred1_q, centred2_q;
  logic [19:0] residual_multiplier_q;
  logic [7:0] residual_q;
  logic [4:0] shift0_q, shift1_q;

  assign biased_o = biased_q;

  always_ff @(posedge clk_i) begin
    if (enable_i[4]) value_o <= 8'(arithmetic_pkg::clamp((scaled_q + offset_q) >>> FRACTION_BITS, 32'(lowest_i), 255));
    if (enable_i[3]) begin
      scaled_q <= arithmetic_pkg::product(32'(narrow_q), multiplier2_q);
      offset_q <= arithmetic_pkg::product(32'(residual_multiplier_q), 16'(centred2_q)) +
                  (32'({zero_point_i, 1'b1}) << (FRACTION_BITS - 1));
    end
    if (enable_i[2]) begin
      narrow_q              <= 16'(arithmetic_pkg::clamp(biased_q >>> shift1_q, -32768, 32767));
      multiplier2_q         <= multiplier1_q;
      centred2_q            <= centred1_q;
      residual_multiplier_q <= residual_multiplier_i;
    end
    if (enable_i[1]) begin
      biased_q      <= sum_q + bias_q;
      multiplier1_q <= multiplier0_q;
      shift1_q      <= shift0_q;
      centred1_q    <= 9'(residual_q) - 9'(residual_zero_point_i);
    end
    if (enable_i[0]) {sum_q, shift0_q, multiplier0_q, bias_q, residual_q} <= {sum_i, scale_i[52:0], residual_i};
  end
endmodule
