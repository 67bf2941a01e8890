// Fixed priority: the NNPE, as it sets the frame rate, then the pre-processor, as a camera cannot wait,
// and then the engine furthest down the pipeline, whose frame is the oldest.
module arbiter #(
    parameter integer MASTERS = 6
) (
    input  logic [MASTERS-1:0] request_i,
    output logic               any_o,
    output logic [2:0]         winner_o
);
  localparam integer PRE = 0, NNPE = 1;

  assign any_o = request_i != 0;

  always_comb begin
    winner_o = 0;
    for (integer master = NNPE + 1; master < MASTERS; master++) if (request_i[master]) winner_o = 3'(master);
    if (request_i[PRE]) winner_o = 3'(PRE);
    if (request_i[NNPE]) winner_o = 3'(NNPE);
  end
endmodule
