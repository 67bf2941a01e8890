// Read data comes only for bursts that were asked for. RREADY is always high here.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module axi_read_check (
    input logic       clk_i,
    input logic       rst_ni,
    input logic [7:0] m_axi_arlen,
    input logic       m_axi_arvalid,
    input logic       m_axi_arready,
    input logic       m_axi_rvalid
);
  logic [31:0] owed_q;

  always_ff @(posedge clk_i) begin
    owed_q <= owed_q + (m_axi_arvalid && m_axi_arready ? 32'(m_axi_arlen) + 1 : 0) - 32'(m_axi_rvalid);
    if (!rst_ni) owed_q <= 0;
  end

  `RULE(!m_axi_rvalid || owed_q != 0, "a read beat came that no burst had asked for")
endmodule
/*verilator coverage_on*/
`endif
