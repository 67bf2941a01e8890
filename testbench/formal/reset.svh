// Registers start with any value. The first cycle is a reset, and so may any later one be.
`include "rule.svh"
  logic started_q = 0;
  logic rst_ni;
  always_ff @(posedge clk_i) started_q <= 1;
  assign rst_ni = started_q && !reset;
