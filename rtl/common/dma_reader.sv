// Asks for a run of beats. The caller has reserved the space, so the read channel never stalls.
module dma_reader #(
    parameter integer BUS_BYTES   = 64,
    parameter integer BURST_BYTES = 4096
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        valid_i,
    output logic        ready_o,
    input  logic [31:0] address_i,
    input  logic [27:0] beats_i,

    output logic [31:0] m_axi_araddr,
    output logic [7:0]  m_axi_arlen,
    output logic        m_axi_arvalid,
    input  logic        m_axi_arready
);
  assign ready_o = !m_axi_arvalid;

  burst_splitter #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) splitter (
      .*,
      .load_i   (valid_i && ready_o),
      .len_i    (29'(beats_i) - 29'd1),
      .next_i   (m_axi_arvalid && m_axi_arready),
      .any_o    (m_axi_arvalid),
      .address_o(m_axi_araddr),
      .len_o    (m_axi_arlen)
  );

`ifndef SYNTHESIS
  axi_address_check #(.BUS_BYTES(BUS_BYTES)) ar_check (
      .*,
      .valid_i  (m_axi_arvalid),
      .ready_i  (m_axi_arready),
      .id_i     (3'd0),
      .address_i(m_axi_araddr),
      .len_i    (m_axi_arlen)
  );
`endif
endmodule
