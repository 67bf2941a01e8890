// AXI4's rules for the three write channels, and two of ours, on which the interconnect relies: one write is
// open at a time, and its data is offered no earlier than its address. BREADY is always high here.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module axi_write_check #(
    parameter integer BUS_BYTES = 64
) (
    input logic                   clk_i,
    input logic                   rst_ni,
    input logic [2:0]             m_axi_awid,
    input logic [31:0]            m_axi_awaddr,
    input logic [7:0]             m_axi_awlen,
    input logic                   m_axi_awvalid,
    input logic                   m_axi_awready,
    input logic [8*BUS_BYTES-1:0] m_axi_wdata,
    input logic [BUS_BYTES-1:0]   m_axi_wstrb,
    input logic                   m_axi_wlast,
    input logic                   m_axi_wvalid,
    input logic                   m_axi_wready,
    input logic [2:0]             m_axi_bid,
    input logic                   m_axi_bvalid
);
  axi_address_check #(.BUS_BYTES(BUS_BYTES)) aw (
      .*,
      .valid_i  (m_axi_awvalid),
      .ready_i  (m_axi_awready),
      .id_i     (m_axi_awid),
      .address_i(m_axi_awaddr),
      .len_i    (m_axi_awlen)
  );

  // Apart, since joining a wide bus to anything in every cycle is slow to simulate.
  logic valid_i, ready_i;
  assign {valid_i, ready_i} = {m_axi_wvalid, m_axi_wready};
  handshake_check #(.BITS(8 * BUS_BYTES)) wdata (.*, .payload_i(m_axi_wdata));
  handshake_check #(.BITS(BUS_BYTES)) wstrb (.*, .payload_i(m_axi_wstrb));

  logic addressed_q, sent_q;
  logic [2:0] id_q;
  logic [7:0] len_q, beats_q;

  always_ff @(posedge clk_i) begin
    if (m_axi_awvalid && m_axi_awready) {addressed_q, id_q, len_q} <= {1'b1, m_axi_awid, m_axi_awlen};
    if (m_axi_wvalid && m_axi_wready) {sent_q, beats_q} <= {m_axi_wlast, beats_q + 8'd1};
    if (m_axi_bvalid || !rst_ni) {addressed_q, sent_q, beats_q} <= 0;
  end

  `RULE(!(m_axi_awvalid && m_axi_awready && addressed_q), "a write began before the last one's response")
  `RULE(!m_axi_wvalid || (!sent_q && (addressed_q || m_axi_awvalid)), "a write beat belongs to no burst")
  `RULE(!m_axi_wvalid || m_axi_wlast == (beats_q == (addressed_q ? len_q : m_axi_awlen)), "WLAST is on the wrong beat")
  `RULE(!m_axi_bvalid || (addressed_q && sent_q), "a write response came before its address and data")
  `RULE(!m_axi_bvalid || m_axi_bid == id_q, "a write response has another ID than its burst")
endmodule
/*verilator coverage_on*/
`endif
