// AXI4's rules for a master's AR or AW channel, whose bursts are INCR and as wide as the bus.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module axi_address_check #(
    parameter integer BUS_BYTES = 64
) (
    input logic        clk_i,
    input logic        rst_ni,
    input logic        valid_i,
    input logic        ready_i,
    input logic [2:0]  id_i,
    input logic [31:0] address_i,
    input logic [7:0]  len_i
);
  localparam integer BEAT_SHIFT = $clog2(BUS_BYTES);

  handshake_check #(.BITS(43)) held (.*, .payload_i({id_i, address_i, len_i}));

  `RULE(!valid_i || address_i[BEAT_SHIFT-1:0] == 0, "a burst starts inside a beat")
  `RULE(!valid_i || 32'(address_i[11:BEAT_SHIFT]) + 32'(len_i) < 4096 / BUS_BYTES, "a burst crosses a 4 KiB border")
endmodule
/*verilator coverage_on*/
`endif
