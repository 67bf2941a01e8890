// The writer keeps its checkers' rules under any back-pressure, for any address and length, with a source that
// takes any time to answer.
module dma_writer_proof (
    input logic        clk_i,
    input logic        reset,
    input logic        wants_start,
    input logic [31:0] new_address,
    input logic [25:0] new_bytes,
    input logic        wants_answer,
    input logic [15:0] word_i,
    input logic        m_axi_awready,
    input logic        m_axi_wready,
    input logic        wants_respond
);
`include "reset.svh"

  logic start_i, done_o, fetch_o, fetched_i, m_axi_awvalid, m_axi_wlast, m_axi_wvalid, m_axi_bvalid;
  logic [31:0] address_i, address_q, m_axi_awaddr;
  logic [25:0] bytes_i, bytes_q;
  logic [15:0] m_axi_wdata;
  logic [7:0] m_axi_awlen;
  logic [1:0] m_axi_wstrb;

  dma_writer #(.BUS_BYTES(2), .BURST_BYTES(32)) dut (.*);

  logic busy_q, addressed_q, sent_q;
  logic [3:0] fetching_q;
  assign start_i              = wants_start && !busy_q && new_bytes != 0;
  assign {address_i, bytes_i} = busy_q ? {address_q, bytes_q} : {new_address, new_bytes};
  assign fetched_i            = wants_answer && fetching_q != 0;
  assign m_axi_bvalid         = wants_respond && addressed_q && sent_q;

  always_ff @(posedge clk_i) begin
    {address_q, bytes_q} <= {address_i, bytes_i};
    busy_q     <= start_i || (busy_q && !done_o);
    fetching_q <= fetching_q + fetch_o - fetched_i;
    if (m_axi_awvalid && m_axi_awready) addressed_q <= 1;
    if (m_axi_wvalid && m_axi_wready && m_axi_wlast) sent_q <= 1;
    if (m_axi_bvalid) {addressed_q, sent_q} <= 0;
    if (!rst_ni) {busy_q, fetching_q, addressed_q, sent_q} <= 0;
  end

  `RULE(busy_q || !(m_axi_awvalid || m_axi_wvalid || fetch_o || fetching_q != 0), "the writer went on after done")

`ifdef LEMMAS
  // These carry the induction: how the writer's counters and its checkers' relate.
  (* hierconn *) logic [27:0] \dut.to_fetch_q , \dut.to_send_q ;
  (* hierconn *) logic [28:0] \dut.splitter.left_q ;
  (* hierconn *) logic [8:0] \dut.burst_left_q ;
  (* hierconn *) logic [7:0] \dut.write_check.len_q , \dut.write_check.beats_q ;
  (* hierconn *) logic [3:0] \dut.reserved_q , \dut.words.write_q , \dut.words.read_q , \dut.words.check.held_q ;
  (* hierconn *) logic [2:0] \dut.write_check.id_q ;
  (* hierconn *) logic \dut.fetching_q , \dut.open_q , \dut.write_check.addressed_q , \dut.write_check.sent_q ;

  logic [31:0] to_send, to_fetch, to_address;
  logic [3:0] held;
  logic [8:0] burst_beats, beats_sent;
  assign to_send     = busy_q ? {4'd0, \dut.to_send_q + 28'd1} : 0;
  assign to_fetch    = \dut.fetching_q ? \dut.to_fetch_q + 1 : 0;
  assign to_address  = \dut.splitter.left_q [28] ? 0 : \dut.splitter.left_q + 1;
  assign held        = \dut.words.write_q - \dut.words.read_q ;
  assign burst_beats = 1 + (addressed_q ? \dut.write_check.len_q : m_axi_awlen);
  assign beats_sent  = \dut.write_check.beats_q ;

  `RULE({addressed_q, sent_q} == {\dut.write_check.addressed_q , \dut.write_check.sent_q }, "lemma")
  `RULE(!addressed_q || (\dut.write_check.id_q == 0 && \dut.write_check.len_q < 16), "lemma")
  `RULE(held == \dut.words.check.held_q && held + fetching_q == \dut.reserved_q + 0 && \dut.reserved_q <= 8, "lemma")
  `RULE(to_send == to_fetch + \dut.reserved_q , "lemma")
  `RULE(to_send + beats_sent == to_address + (addressed_q ? burst_beats : 0), "lemma")
  `RULE(busy_q == (\dut.open_q || to_address != 0) && (!busy_q || !m_axi_awaddr[0]), "lemma")
  `RULE(\dut.open_q + 0 == m_axi_awvalid + addressed_q && (!m_axi_awvalid || to_address != 0), "lemma")
  `RULE(!\dut.open_q || (\dut.burst_left_q + beats_sent + 0 == burst_beats && sent_q == (\dut.burst_left_q == 0)), "lemma")
  `RULE(\dut.open_q || {\dut.burst_left_q , beats_sent, sent_q} == 0, "lemma")
`endif
endmodule
