// Counts a loop of a fixed length, over and over.
module loop_counter #(
    parameter integer COUNT = 4,
    localparam integer BITS = arithmetic_pkg::index_bits(COUNT)
) (
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic            step_i,
    /* verilator lint_off UNUSEDSIGNAL */  // most loops are only asked for their end
    output logic [BITS-1:0] index_o,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic            last_o
);
  logic last_q;
  assign last_o = COUNT == 1 || last_q;

  always_ff @(posedge clk_i) begin
    if (clear_i || (step_i && last_o) || COUNT == 1) {index_o, last_q} <= 0;
    else if (step_i) {index_o, last_q} <= {index_o + 1'b1, index_o == BITS'(COUNT - 2)};
  end
endmodule
