// A rule that must hold at every clock edge out of reset. Yosys takes an assertion only without a message.
// A simulator asks whether assertions are on before it evaluates one, so the condition is tested first.
`ifndef RULE
`ifdef FORMAL
`define RULE(holds, message) always @(*) if (rst_ni) assert (holds);
`else
`define RULE(holds, message) always @(posedge clk_i) if (rst_ni && !(holds)) assert (0) else $error(message);
`endif
`endif
