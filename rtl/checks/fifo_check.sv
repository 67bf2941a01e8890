// A FIFO's user keeps count of its room; this keeps count too.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module fifo_check #(
    parameter integer DEPTH = 8
) (
    input logic clk_i,
    input logic rst_ni,
    input logic push_i,
    input logic pop_i,
    input logic any_o
);
  localparam integer BITS = $clog2(DEPTH) + 1;

  logic [BITS-1:0] held_q;
  always_ff @(posedge clk_i) held_q <= rst_ni ? held_q + BITS'(push_i) - BITS'(pop_i) : '0;

  `RULE(!push_i || pop_i || held_q != BITS'(DEPTH), "a full FIFO was pushed")
  `RULE(!pop_i || held_q != 0, "an empty FIFO was popped")
  `RULE(any_o == (held_q != 0), "the FIFO is wrong about being empty")
endmodule
/*verilator coverage_on*/
`endif
