// What a valid/ready channel offers stays as it is until it is taken.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module handshake_check #(
    parameter integer BITS = 1
) (
    input logic            clk_i,
    input logic            rst_ni,
    input logic            valid_i,
    input logic            ready_i,
    input logic [BITS-1:0] payload_i
);
  logic stalled_q;
  logic [BITS-1:0] payload_q;

  always_ff @(posedge clk_i) begin
    stalled_q <= rst_ni && valid_i && !ready_i;
    if (valid_i && !ready_i) payload_q <= payload_i;
  end

  `RULE(!stalled_q || valid_i, "VALID fell before READY")
  `RULE(!stalled_q || payload_i === payload_q, "the payload changed while VALID waited for READY")
endmodule
/*verilator coverage_on*/
`endif
