// A sum's level is the number of thresholds that it reaches. They stand for batch norm and the activation.
module thresholds #(
    parameter integer SUM_BITS = 8,
    parameter integer OUT_BITS = 1,
    localparam integer COUNT = (1 << OUT_BITS) - 1, PITCH = 8 * arithmetic_pkg::ceil_div(SUM_BITS, 8)
) (
    input  logic                   clk_i,
    input  logic                   valid_i,
    input  logic [SUM_BITS-1:0]    sum_i,
    /* verilator lint_off UNUSEDSIGNAL */  // padded to bytes
    input  logic [PITCH*COUNT-1:0] thresholds_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [OUT_BITS-1:0]    level_o
);
  logic [COUNT-1:0] reached;

  for (genvar index = 0; index < COUNT; index++) begin : threshold
    assign reached[index] = $signed(sum_i) >= $signed(thresholds_i[PITCH*index+:SUM_BITS]);
  end

  always_ff @(posedge clk_i) if (valid_i) level_o <= OUT_BITS'($countones(reached));
endmodule
