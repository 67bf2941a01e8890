// Given masters and a memory that keep AXI's rules, the interconnect keeps them on both sides under any
// back-pressure, takes each beat and response to its own master, and limits the reads that are open.
module axi_interconnect_proof #(
    localparam integer MASTERS = 3
) (
    input logic                 clk_i,
    input logic                 reset,
    input logic [MASTERS-1:0]   wants_read,
    input logic [MASTERS-1:0]   wants_write,
    input logic [MASTERS-1:0]   wants_send,
    input logic [31:0]          new_address,
    input logic [1:0]           new_len,
    input logic [17:0]          new_beat,
    input logic                 m_axi_arready,
    input logic                 m_axi_awready,
    input logic                 m_axi_wready,
    input logic                 wants_return,
    input logic                 wants_respond,
    input logic [15:0]          m_axi_rdata,
    input logic [1:0]           m_axi_rresp,
    input logic [1:0]           m_axi_bresp
);
`include "reset.svh"

  logic [32*MASTERS-1:0] s_axi_araddr, s_axi_awaddr;
  logic [16*MASTERS-1:0] s_axi_wdata;
  logic [8*MASTERS-1:0] s_axi_arlen, s_axi_awlen;
  logic [2*MASTERS-1:0] s_axi_wstrb;
  logic [MASTERS-1:0] s_axi_arvalid, s_axi_arready, s_axi_rvalid, s_axi_awvalid, s_axi_awready;
  logic [MASTERS-1:0] s_axi_wlast, s_axi_wvalid, s_axi_wready, s_axi_bvalid;
  logic [31:0] m_axi_araddr, m_axi_awaddr;
  logic [15:0] s_axi_rdata, m_axi_wdata;
  logic [7:0] m_axi_arlen, m_axi_awlen;
  logic [2:0] m_axi_arid, m_axi_arsize, m_axi_rid, m_axi_awid, m_axi_awsize, m_axi_bid;
  logic [1:0] s_axi_rresp, s_axi_bresp, m_axi_arburst, m_axi_awburst, m_axi_wstrb;
  logic m_axi_arvalid, m_axi_rlast, m_axi_rvalid, m_axi_rready;
  logic m_axi_awvalid, m_axi_wlast, m_axi_wvalid, m_axi_bvalid, m_axi_bready;

  axi_interconnect #(.MASTERS(MASTERS), .BUS_BYTES(2), .OUTSTANDING_READS(2)) dut (.*);

  // The masters. A burst has up to four beats, and starts at a multiple of four.
  for (genvar index = 0; index < MASTERS; index++) begin : master
    logic arvalid_q, awvalid_q, wvalid_q, writing_q, sent_q;
    logic [31:0] araddr_q, awaddr_q;
    logic [17:0] beat_q;
    logic [1:0] arlen_q, awlen_q, beats_q;
    logic [3:0] owed_q;
    logic sends;
    assign sends = wvalid_q && s_axi_wready[index];
    assign {s_axi_arvalid[index], s_axi_awvalid[index], s_axi_wvalid[index]} = {arvalid_q, awvalid_q, wvalid_q};
    assign {s_axi_araddr[32*index+:32], s_axi_arlen[8*index+:8]} = {araddr_q[31:3], 9'd0, arlen_q};
    assign {s_axi_awaddr[32*index+:32], s_axi_awlen[8*index+:8]} = {awaddr_q[31:3], 9'd0, awlen_q};
    assign {s_axi_wdata[16*index+:16], s_axi_wstrb[2*index+:2]} = beat_q;
    assign s_axi_wlast[index] = beats_q == awlen_q;

    always_ff @(posedge clk_i) begin
      if (!arvalid_q || s_axi_arready[index]) {arvalid_q, araddr_q, arlen_q} <= {wants_read[index], new_address, new_len};
      owed_q <= owed_q + (arvalid_q && s_axi_arready[index] ? arlen_q + 1 : 0) - s_axi_rvalid[index];

      if (s_axi_awready[index]) awvalid_q <= 0;
      if (sends) {sent_q, beats_q} <= {s_axi_wlast[index], beats_q + 2'd1};
      if (!wvalid_q || sends) begin
        wvalid_q <= wants_send[index] && (writing_q ? !sent_q && !(sends && s_axi_wlast[index]) : wants_write[index]);
        beat_q   <= new_beat;
      end
      if (s_axi_bvalid[index]) writing_q <= 0;
      if (!writing_q) begin
        {writing_q, awvalid_q} <= {2{wants_write[index]}};
        {awaddr_q, awlen_q, sent_q, beats_q} <= {new_address, new_len, 3'd0};
      end
      if (!rst_ni) {arvalid_q, owed_q, awvalid_q, wvalid_q, writing_q} <= 0;
    end

    logic granted_q;
    logic [39:0] read_q;
    always_ff @(posedge clk_i) begin
      granted_q <= rst_ni && arvalid_q && s_axi_arready[index];
      read_q    <= {s_axi_araddr[32*index+:32], s_axi_arlen[8*index+:8]};
    end

    `RULE(!granted_q || (m_axi_arvalid && m_axi_arid == index && {m_axi_araddr, m_axi_arlen} == read_q), "a read moved")
    `RULE(!s_axi_rvalid[index] || owed_q != 0, "a read beat went to a master that was owed none")
    `RULE(!s_axi_bvalid[index] || (writing_q && !awvalid_q && sent_q), "a response went to the wrong master")
    `RULE(!sends || (m_axi_wvalid && m_axi_wready && {m_axi_wdata, m_axi_wstrb} == beat_q), "a write beat was lost")
    `RULE(!(m_axi_awvalid && m_axi_awid == index) || m_axi_awaddr == s_axi_awaddr[32*index+:32], "a write moved")
  end

  // The memory, which answers reads in order.
  logic [4:0] oldest_q, newest_q;  // ID, and beats left less 1
  logic [2:0] bid_q;
  logic [1:0] reads_q;
  logic accepts, finishes, addressed_q, sent_q;
  assign accepts = m_axi_arvalid && m_axi_arready;
  assign finishes = m_axi_rvalid && m_axi_rlast;
  assign {m_axi_rvalid, m_axi_rid, m_axi_rlast} = {wants_return && reads_q != 0, oldest_q[4:2], oldest_q[1:0] == 0};
  assign {m_axi_bvalid, m_axi_bid} = {wants_respond && addressed_q && sent_q, bid_q};

  always_ff @(posedge clk_i) begin
    reads_q <= reads_q + accepts - finishes;
    if (m_axi_rvalid) oldest_q <= m_axi_rlast ? newest_q : {oldest_q[4:2], oldest_q[1:0] - 2'd1};
    if (accepts) newest_q <= {m_axi_arid, m_axi_arlen[1:0]};
    if (accepts && reads_q == finishes) oldest_q <= {m_axi_arid, m_axi_arlen[1:0]};

    if (m_axi_awvalid && m_axi_awready) {addressed_q, bid_q} <= {1'b1, m_axi_awid};
    if (m_axi_wvalid && m_axi_wready && m_axi_wlast) sent_q <= 1;
    if (m_axi_bvalid) {addressed_q, sent_q} <= 0;
    if (!rst_ni) {reads_q, addressed_q, sent_q} <= 0;
  end

  logic returned_q;
  logic [17:0] beat_q;
  always_ff @(posedge clk_i) {returned_q, beat_q} <= {rst_ni && m_axi_rvalid, m_axi_rdata, m_axi_rresp};

  `RULE(!returned_q || (s_axi_rvalid != 0 && {s_axi_rdata, s_axi_rresp} == beat_q), "a read beat was lost")
  `RULE(!m_axi_bvalid || (s_axi_bvalid != 0 && s_axi_bresp == m_axi_bresp), "a response was lost")
  `RULE(reads_q + m_axi_arvalid <= 2, "too many reads are open")
endmodule
