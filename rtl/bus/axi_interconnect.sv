// Joins the engines to one AXI4 port, arbitrating whole bursts. Reads are limited in number, so that the
// NNPE never queues behind many, and their ID is the master's number. One write is open at a time.
// It cannot deadlock: masters always take read data and responses, and offer a write only with its data at hand.
module axi_interconnect #(
    parameter integer MASTERS           = 6,
    parameter integer BUS_BYTES         = 64,
    parameter integer OUTSTANDING_READS = 2
) (
    input  logic                           clk_i,
    input  logic                           rst_ni,

    input  logic [32*MASTERS-1:0]          s_axi_araddr,
    input  logic [8*MASTERS-1:0]           s_axi_arlen,
    input  logic [MASTERS-1:0]             s_axi_arvalid,
    output logic [MASTERS-1:0]             s_axi_arready,
    output logic [8*BUS_BYTES-1:0]         s_axi_rdata,
    output logic [1:0]                     s_axi_rresp,
    output logic [MASTERS-1:0]             s_axi_rvalid,
    input  logic [32*MASTERS-1:0]          s_axi_awaddr,
    input  logic [8*MASTERS-1:0]           s_axi_awlen,
    input  logic [MASTERS-1:0]             s_axi_awvalid,
    output logic [MASTERS-1:0]             s_axi_awready,
    input  logic [8*BUS_BYTES*MASTERS-1:0] s_axi_wdata,
    input  logic [BUS_BYTES*MASTERS-1:0]   s_axi_wstrb,
    input  logic [MASTERS-1:0]             s_axi_wlast,
    input  logic [MASTERS-1:0]             s_axi_wvalid,
    output logic [MASTERS-1:0]             s_axi_wready,
    output logic [1:0]                     s_axi_bresp,
    output logic [MASTERS-1:0]             s_axi_bvalid,

`include "memory_ports.svh"
);
  localparam logic [1:0] INCR = 2'b01;

  assign {m_axi_arsize, m_axi_arburst, m_axi_rready} = {3'($clog2(BUS_BYTES)), INCR, 1'b1};
  assign {m_axi_awsize, m_axi_awburst, m_axi_bready} = {3'($clog2(BUS_BYTES)), INCR, 1'b1};

  logic read_wanted, grant_read;
  logic [2:0] reader;
  logic [4:0] reads_q;

  arbiter #(.MASTERS(MASTERS)) read_arbiter (
      .request_i(s_axi_arvalid),
      .any_o    (read_wanted),
      .winner_o (reader)
  );

  assign grant_read    = read_wanted && reads_q != 5'(OUTSTANDING_READS) && (!m_axi_arvalid || m_axi_arready);
  assign s_axi_arready = MASTERS'(grant_read) << reader;

  always_ff @(posedge clk_i) begin
    if (m_axi_arready) m_axi_arvalid <= 0;
    if (grant_read) begin
      m_axi_arvalid <= 1;
      m_axi_arid    <= reader;
      m_axi_araddr  <= s_axi_araddr[32*reader+:32];
      m_axi_arlen   <= s_axi_arlen[8*reader+:8];
    end
    reads_q      <= reads_q + 5'(grant_read) - {4'b0, m_axi_rvalid && m_axi_rlast};
    s_axi_rvalid <= MASTERS'(m_axi_rvalid) << m_axi_rid;
    if (m_axi_rvalid) begin
      s_axi_rdata <= m_axi_rdata;
      s_axi_rresp <= m_axi_rresp;
    end
    if (!rst_ni) {m_axi_arvalid, reads_q, s_axi_rvalid} <= 0;
  end

  logic write_wanted, grant_write, writing_q;
  logic [2:0] writer;

  arbiter #(.MASTERS(MASTERS)) write_arbiter (
      .request_i(s_axi_awvalid),
      .any_o    (write_wanted),
      .winner_o (writer)
  );

  assign grant_write   = write_wanted && !writing_q;
  assign s_axi_awready = MASTERS'(grant_write) << writer;
  assign m_axi_wdata   = s_axi_wdata[8*BUS_BYTES*m_axi_awid+:8*BUS_BYTES];
  assign m_axi_wstrb   = s_axi_wstrb[BUS_BYTES*m_axi_awid+:BUS_BYTES];
  /* verilator lint_off WIDTH */  // a stream has fewer masters than an ID can count
  assign m_axi_wlast   = s_axi_wlast[m_axi_awid];
  assign m_axi_wvalid  = writing_q && s_axi_wvalid[m_axi_awid];
  /* verilator lint_on WIDTH */
  assign s_axi_wready  = (writing_q ? MASTERS'(m_axi_wready) : '0) << m_axi_awid;
  assign s_axi_bresp   = m_axi_bresp;
  assign s_axi_bvalid  = MASTERS'(m_axi_bvalid) << m_axi_bid;

  always_ff @(posedge clk_i) begin
    if (m_axi_awready) m_axi_awvalid <= 0;
    if (m_axi_bvalid) writing_q <= 0;
    if (grant_write) begin
      writing_q     <= 1;
      m_axi_awvalid <= 1;
      m_axi_awid    <= writer;
      m_axi_awaddr  <= s_axi_awaddr[32*writer+:32];
      m_axi_awlen   <= s_axi_awlen[8*writer+:8];
    end
    if (!rst_ni) {writing_q, m_axi_awvalid, m_axi_awid} <= 0;
  end

`ifndef SYNTHESIS
  axi_address_check #(.BUS_BYTES(BUS_BYTES)) ar_check (
      .*,
      .valid_i  (m_axi_arvalid),
      .ready_i  (m_axi_arready),
      .id_i     (m_axi_arid),
      .address_i(m_axi_araddr),
      .len_i    (m_axi_arlen)
  );
  axi_read_check read_check (.*);
  axi_write_check #(.BUS_BYTES(BUS_BYTES)) write_check (.*);
`endif
endmodule
