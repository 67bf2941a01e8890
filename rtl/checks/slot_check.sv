// A streamed tile's slot is asked for, filled, used up and released, in that order.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module slot_check #(
    parameter integer SLOTS = 2
) (
    input logic clk_i,
    input logic rst_ni,
    input logic start_i,
    input logic streams_i,  // with start_i: the weights are not on chip
    input logic requested,
    input logic tile_beat_i,
    input logic received,
    input logic step_i,
    input logic consumed,
    input logic release_i
);
  logic streaming_q;
  logic [3:0] filling_q, full_q, draining_q;

  always_ff @(posedge clk_i) begin
    if (streaming_q) begin
      filling_q  <= filling_q + 4'(requested) - 4'(received);
      full_q     <= full_q + 4'(received) - 4'(consumed);
      draining_q <= draining_q + 4'(consumed) - 4'(release_i);
    end
    // A last tile with fewer groups than the others is never used up.
    if (start_i) {streaming_q, full_q, draining_q} <= {streams_i, 8'd0};
    if (!rst_ni) {streaming_q, filling_q, full_q, draining_q} <= 0;
  end

  `RULE(!requested || filling_q + full_q + draining_q < 4'(SLOTS), "a tile was asked for with no slot free")
  `RULE(!tile_beat_i || filling_q != 0, "a tile's beat came with no slot reserved")
  `RULE(!(streaming_q && step_i) || full_q != 0, "the datapath stepped before its tile had arrived")
  `RULE(!(streaming_q && release_i) || draining_q != 0, "a slot was released before its tile was used up")
  `RULE(!start_i || filling_q == 0, "the last descriptor ended with a tile on its way")
endmodule
/*verilator coverage_on*/
`endif
