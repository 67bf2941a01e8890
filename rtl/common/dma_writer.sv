// Writes a run of bytes, a burst at a time. Words are fetched ahead into a FIFO, so that a burst, once
// offered, has no gap. The source may take up to five cycles to answer a fetch.
module dma_writer #(
    parameter integer BUS_BYTES   = 64,
    parameter integer BURST_BYTES = 4096
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   start_i,
    input  logic [31:0]            address_i,  // these two are taken at the start
    input  logic [25:0]            bytes_i,
    output logic                   done_o,

    output logic                   fetch_o,
    input  logic                   fetched_i,
    input  logic [8*BUS_BYTES-1:0] word_i,

    output logic [31:0]            m_axi_awaddr,
    output logic [7:0]             m_axi_awlen,
    output logic                   m_axi_awvalid,
    input  logic                   m_axi_awready,
    output logic [8*BUS_BYTES-1:0] m_axi_wdata,
    output logic [BUS_BYTES-1:0]   m_axi_wstrb,
    output logic                   m_axi_wlast,
    output logic                   m_axi_wvalid,
    input  logic                   m_axi_wready,
    input  logic                   m_axi_bvalid
);
  localparam integer BEAT_SHIFT = $clog2(BUS_BYTES);
  localparam integer DEPTH = 8;

  logic [27:0] last_byte, len;
  assign last_byte = 28'(address_i[BEAT_SHIFT-1:0]) + 28'(bytes_i) - 1;
  assign len       = last_byte >> BEAT_SHIFT;

  logic [27:0] to_fetch_q, to_send_q;  // less 1, as is len
  logic [8:0] burst_left_q;
  logic [3:0] reserved_q;  // words that are in the FIFO or on their way
  logic [BEAT_SHIFT-1:0] lanes_before_q, lanes_after_q;  // unwritten, in the next beat and in the last
  logic fetching_q, last_beat_q, open_q, bursts_left, word_waiting, send;

  assign fetch_o      = fetching_q && reserved_q != 4'(DEPTH);
  assign m_axi_wvalid = burst_left_q != 0 && word_waiting;
  assign m_axi_wlast  = burst_left_q == 1;
  assign m_axi_wstrb  = ({BUS_BYTES{1'b1}} << lanes_before_q) & ({BUS_BYTES{1'b1}} >> (last_beat_q ? lanes_after_q : '0));
  assign send         = m_axi_wvalid && m_axi_wready;
  assign done_o       = m_axi_bvalid && !bursts_left;

  always_ff @(posedge clk_i) begin
    reserved_q  <= reserved_q + 4'(fetch_o) - 4'(send);
    last_beat_q <= to_send_q == 28'(send);  // right from the second cycle, before any word arrives
    if (fetch_o) {to_fetch_q, fetching_q} <= {to_fetch_q - 28'd1, to_fetch_q != 0};
    if (send) begin
      to_send_q      <= to_send_q - 1;
      burst_left_q   <= burst_left_q - 1;
      lanes_before_q <= 0;
    end
    if (start_i) begin
      to_fetch_q     <= len;
      fetching_q     <= 1;
      to_send_q      <= len;
      lanes_before_q <= address_i[BEAT_SHIFT-1:0];
      lanes_after_q  <= ~last_byte[BEAT_SHIFT-1:0];
    end

    if (m_axi_awready) m_axi_awvalid <= 0;
    if (m_axi_bvalid) open_q <= 0;
    if (!open_q && word_waiting) begin
      open_q        <= 1;
      m_axi_awvalid <= 1;
      burst_left_q  <= 9'(m_axi_awlen) + 1;
    end
    if (!rst_ni) {reserved_q, fetching_q, burst_left_q, open_q, m_axi_awvalid} <= 0;
  end

  burst_splitter #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) splitter (
      .*,
      .load_i   (start_i),
      .len_i    (29'(len)),
      .next_i   (m_axi_awvalid && m_axi_awready),
      .any_o    (bursts_left),
      .address_o(m_axi_awaddr),
      .len_o    (m_axi_awlen)
  );

  fifo #(.BITS(8 * BUS_BYTES), .DEPTH(DEPTH)) words (
      .*,
      .push_i(fetched_i),
      .data_i(word_i),
      .pop_i (send),
      .any_o (word_waiting),
      .data_o(m_axi_wdata)
  );

`ifndef SYNTHESIS
  axi_write_check #(.BUS_BYTES(BUS_BYTES)) write_check (.*, .m_axi_awid(3'd0), .m_axi_bid(3'd0));
`endif
endmodule
