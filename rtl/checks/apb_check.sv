// APB's phases, at a slave with no wait states.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module apb_check (
    input logic        clk_i,
    input logic        rst_ni,
    input logic        s_apb_psel,
    input logic        s_apb_penable,
    input logic        s_apb_pwrite,
    input logic [11:0] s_apb_paddr,
    input logic [31:0] s_apb_pwdata
);
  // The master may or may not share the reset, so an access that it interrupts may end or go on.
  logic setup_q, was_reset_q, write_q;
  logic [11:0] address_q;
  logic [31:0] data_q;
  logic access;
  assign access = s_apb_psel && s_apb_penable;

  always_ff @(posedge clk_i) begin
    setup_q     <= s_apb_psel && !s_apb_penable;
    was_reset_q <= !rst_ni;
    if (s_apb_psel) {write_q, address_q, data_q} <= {s_apb_pwrite, s_apb_paddr, s_apb_pwdata};
  end

  `RULE(!access || setup_q, "an APB access phase had no setup phase")
  `RULE(!setup_q || was_reset_q || access, "an APB setup phase had no access phase")
  `RULE(!access || (s_apb_paddr == address_q && s_apb_pwrite == write_q), "PADDR or PWRITE changed in an access")
  `RULE(!(access && s_apb_pwrite) || s_apb_pwdata == data_q, "PWDATA changed in a write")
endmodule
/*verilator coverage_on*/
`endif
