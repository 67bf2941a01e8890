// The reader keeps its checker's rules, and its bursts follow one another, whatever its inputs do.
module dma_reader_proof (
    input logic        clk_i,
    input logic        reset,
    input logic        valid_i,
    input logic [31:0] address_i,
    input logic [27:0] beats_i,
    input logic        m_axi_arready
);
`include "reset.svh"

  logic ready_o, m_axi_arvalid;
  logic [31:0] m_axi_araddr, next_q;
  logic [27:0] left_q;
  logic [7:0] m_axi_arlen;

  dma_reader #(.BUS_BYTES(16), .BURST_BYTES(256)) dut (.*);

  always_ff @(posedge clk_i) begin
    if (m_axi_arvalid && m_axi_arready) begin
      next_q <= next_q + 16 * (m_axi_arlen + 1);
      left_q <= left_q - (m_axi_arlen + 1);
    end
    if (valid_i && ready_o) {next_q, left_q} <= {address_i[31:4], 4'd0, beats_i};
    if (!rst_ni) left_q <= 0;
  end

  `RULE(m_axi_arvalid == (left_q != 0) && ready_o == (left_q == 0), "the run ended early or late")
  `RULE(!m_axi_arvalid || (m_axi_araddr == next_q && m_axi_arlen < left_q), "a burst lies outside the run")

`ifdef LEMMAS
  (* hierconn *) logic [28:0] \dut.splitter.left_q ;
  `RULE(left_q == (\dut.splitter.left_q [28] ? 0 : \dut.splitter.left_q + 1), "lemma")
`endif
endmodule
