// With five to eight masters, the winner is one that asks, and none that outranks it does.
module arbiter_proof (
    input logic       clk_i,
    input logic       reset,
    input logic [7:0] requests,
    input logic [2:0] rival
);
`include "reset.svh"

  function automatic logic [3:0] rank(input logic [2:0] master);
    rank = master == 1 ? 9 : master == 0 ? 8 : master;
  endfunction

  for (genvar masters = 5; masters <= 8; masters++) begin : size
    logic [7:0] asking;
    logic [2:0] winner;
    logic any;
    assign asking = requests[masters-1:0];

    arbiter #(.MASTERS(masters)) dut (.request_i(asking[masters-1:0]), .any_o(any), .winner_o(winner));

    `RULE(any == |asking, "a request went unnoticed, or was made up")
    `RULE(!any || asking[winner], "the winner did not ask")
    `RULE(!asking[rival] || rank(rival) <= rank(winner), "the winner was outranked")
  end
endmodule
