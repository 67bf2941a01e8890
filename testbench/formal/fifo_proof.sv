// Any one word, picked as it is pushed, comes out unchanged after exactly those that were ahead of it.
module fifo_proof (
    input logic       clk_i,
    input logic       reset,
    input logic       wants_push,
    input logic       wants_pop,
    input logic       picks,
    input logic [1:0] data_i
);
  localparam integer DEPTH = 8;
`include "reset.svh"

  logic push_i, pop_i, any_o, watching_q;
  logic [1:0] data_o, word_q;
  logic [3:0] held_q, ahead_q;
  assign pop_i  = wants_pop && held_q != 0;
  assign push_i = wants_push && (held_q != DEPTH || pop_i);

  fifo #(.BITS(2), .DEPTH(DEPTH)) dut (.*);

  always_ff @(posedge clk_i) begin
    held_q <= held_q + push_i - pop_i;
    if (pop_i) {watching_q, ahead_q} <= {watching_q && ahead_q != 0, ahead_q - 4'd1};
    if (push_i && picks && !watching_q) {watching_q, ahead_q, word_q} <= {1'b1, held_q - 4'(pop_i), data_i};
    if (!rst_ni) {held_q, watching_q} <= 0;
  end

  `RULE(!(watching_q && ahead_q == 0) || (any_o && data_o == word_q), "a word was lost, changed or overtaken")
endmodule
