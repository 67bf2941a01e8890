// Carries a step's control bits down a pipeline, beside its data.
module delay_line #(
    parameter integer BITS   = 1,
    parameter integer CYCLES = 1
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic [BITS-1:0] data_i,
    output logic [BITS-1:0] data_o
);
  for (genvar index = 0; index < CYCLES; index++) begin : stage
    logic [BITS-1:0] data_q;
    if (index == 0) begin : first
      always_ff @(posedge clk_i) data_q <= rst_ni ? data_i : '0;
    end else begin : later
      always_ff @(posedge clk_i) data_q <= rst_ni ? stage[index-1].data_q : '0;
    end
  end
  assign data_o = stage[CYCLES-1].data_q;
endmodule
