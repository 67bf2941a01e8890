// What every engine does around its datapath: it fetches a descriptor from the ring, runs up to three
// loads, starts the datapath, stores the output, and retires.
module engine_shell #(
    parameter integer BUS_BYTES   = 64,
    parameter integer BURST_BYTES = 4096
) (
`include "engine_ports.svh"
    ,
    // See core_signals.svh.
    output logic [8*interface_pkg::DESCRIPTOR_BYTES-1:0] descriptor,
    output logic                   decoded,
    output logic                   executes,
    input  logic                   legal,
    input  logic                   produced,
    output logic [2:0]             load_beat,
    output logic                   in_load0,
    output logic                   start,
    input  logic                   done,
    output logic                   tile_ready,
    output logic                   tile_beat,
    output logic                   fetch,
    input  logic                   fetched,
    input  logic [8*BUS_BYTES-1:0] fetched_word,

    input  logic                   tile_valid_i,
    input  logic [31:0]            tile_address_i,
    input  logic [27:0]            tile_beats_i,

    // This cycle's activity in the datapath.
    input  logic                   busy_i,
    input  logic                   awaiting_tile_i,
    /* verilator lint_off UNUSEDSIGNAL */  // 20 bits are enough
    input  logic [31:0]            lane_ops_i,
    input  logic [31:0]            byte_ops_i,
    input  logic [31:0]            bit_ops_i,
    input  logic [31:0]            multiplies_i,
    input  logic [31:0]            data_read_bytes_i,
    input  logic [31:0]            data_write_bytes_i,
    input  logic [31:0]            table_read_bytes_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic                   awaiting_frame_i,
    input  logic                   frame_begins_i,
    input  logic [31:0]            captured_frame_i,
    input  logic [31:0]            dropped_frames_i
);
  localparam integer DESCRIPTOR_BITS = 8 * interface_pkg::DESCRIPTOR_BYTES;
  localparam integer DESCRIPTOR_BEATS = interface_pkg::DESCRIPTOR_BYTES / BUS_BYTES;
  localparam logic [2:0] IDLE = 0, FETCH = 1, DECODE = 2, LOAD = 3, EXECUTE = 4, STORE = 5, RETIRE = 6;
  localparam logic [1:0] OKAY = 0;

  logic [2:0] state_q;
  logic [4:0] descriptor_beat_q;
  logic [1:0] load_q;  // the next load to ask for; 3 when all have been
  logic [27:0] load0_left_q, load1_left_q, load2_left_q;
  logic [2:0] unloaded_q;  // bit n: load n has beats left
  logic [31:0] parity_q;   // of the descriptor's words so far

  interface_pkg::header_t header;
  assign header = descriptor[interface_pkg::HEADER_OFFSET+:interface_pkg::HEADER_BITS];

  function automatic logic [31:0] parity(input logic [8*BUS_BYTES-1:0] beat);
    integer word;
    parity = 0;
    for (word = 0; word < BUS_BYTES / 4; word = word + 1) parity = parity ^ beat[32*word+:32];
  endfunction

  // A bus error does not cut a descriptor short, so that no burst is left open.
  logic bus_error_q, damaged_q, illegal_q, bad_descriptor;
  assign bad_descriptor = damaged_q || illegal_q;
  assign trace_faults_o = {bad_descriptor, bus_error_q};
  assign trace_item_o   = produced;

  // The checks take all of DECODE, so a bad descriptor retires in what would be its first cycle of LOAD.
  logic retiring;
  assign retiring = state_q == RETIRE || (state_q == LOAD && bad_descriptor);

  logic pending, read_valid, read_ready, stored;
  logic [31:0] head_address, read_address;
  logic [27:0] read_beats;

  always_comb begin
    case (state_q)
      IDLE: {read_valid, read_address, read_beats} = {pending, head_address, 28'(DESCRIPTOR_BEATS)};
      LOAD: begin
        case (load_q)
          0: {read_address, read_beats} = {header.load0_address, header.load0_beats};
          1: {read_address, read_beats} = {header.load1_address, header.load1_beats};
          default: {read_address, read_beats} = {header.load2_address, header.load2_beats};
        endcase
        read_valid = load_q != 3 && unloaded_q[load_q] && !bad_descriptor;
      end
      default: {read_valid, read_address, read_beats} = {tile_valid_i, tile_address_i, tile_beats_i};
    endcase
  end

  logic loading, loaded, finished;
  assign loading      = state_q == LOAD && m_axi_rvalid;
  assign load_beat[0] = loading && unloaded_q[0];
  assign load_beat[1] = loading && unloaded_q[1:0] == 2'b10;
  assign load_beat[2] = loading && unloaded_q[1:0] == 0;
  assign in_load0     = unloaded_q[0];
  assign loaded       = state_q == LOAD && load_q == 3 && unloaded_q == 0;
  assign finished     = header.execute ? state_q == EXECUTE && done : loaded;
  assign decoded      = state_q == DECODE;
  assign executes     = header.execute;
  assign tile_ready   = read_ready;
  assign tile_beat    = state_q == EXECUTE && m_axi_rvalid;
  assign trace_tag_o  = header.tag;

  always_ff @(posedge clk_i) begin
    case (state_q)
      IDLE: begin
        {descriptor_beat_q, parity_q, bus_error_q, damaged_q, illegal_q} <= 0;
        if (pending) state_q <= FETCH;
      end
      FETCH:
      if (m_axi_rvalid) begin
        descriptor <= DESCRIPTOR_BITS'({m_axi_rdata, descriptor} >> 8 * BUS_BYTES);
        descriptor_beat_q <= descriptor_beat_q + 1;
        parity_q <= parity_q ^ parity(m_axi_rdata);
        if (descriptor_beat_q == 5'(DESCRIPTOR_BEATS - 1)) state_q <= DECODE;
      end
      DECODE: begin
        load_q       <= 0;
        load0_left_q <= header.load0_beats;
        load1_left_q <= header.load1_beats;
        load2_left_q <= header.load2_beats;
        unloaded_q   <= {header.load2_beats != 0, header.load1_beats != 0, header.load0_beats != 0};
        damaged_q    <= parity_q != interface_pkg::DESCRIPTOR_SEAL;
        illegal_q    <= header.execute && !legal;
        state_q      <= LOAD;
      end
      LOAD: begin
        if (load_q != 3 && (read_ready || !read_valid)) load_q <= load_q + 1;
        if (load_beat[0]) {load0_left_q, unloaded_q[0]} <= {load0_left_q - 28'd1, load0_left_q != 1};
        if (load_beat[1]) {load1_left_q, unloaded_q[1]} <= {load1_left_q - 28'd1, load1_left_q != 1};
        if (load_beat[2]) {load2_left_q, unloaded_q[2]} <= {load2_left_q - 28'd1, load2_left_q != 1};
        if (loaded) state_q <= EXECUTE;
      end
      STORE: if (stored) state_q <= RETIRE;
      default: ;
    endcase
    if ((m_axi_rvalid && m_axi_rresp != OKAY) || (m_axi_bvalid && m_axi_bresp != OKAY)) bus_error_q <= 1;
    if (finished) state_q <= header.store_bytes != 0 ? STORE : RETIRE;
    if (retiring) state_q <= IDLE;
    start           <= loaded && header.execute;
    trace_retired_o <= retiring;

    if (!rst_ni) begin
      state_q         <= IDLE;
      start           <= 0;
      trace_retired_o <= 0;
    end
  end

  dma_reader #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) reader (
      .*,
      .valid_i  (read_valid),
      .ready_o  (read_ready),
      .address_i(read_address),
      .beats_i  (read_beats)
  );

  dma_writer #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) writer (
      .*,
      .start_i  (finished && header.store_bytes != 0),
      .address_i(header.store_address),
      .bytes_i  (header.store_bytes),
      .done_o   (stored),
      .fetch_o  (fetch),
      .fetched_i(fetched),
      .word_i   (fetched_word)
  );

  logic [32*interface_pkg::COUNTERS-1:0] events;
  logic draining;
  assign draining = state_q == EXECUTE && !busy_i && !awaiting_tile_i && !awaiting_frame_i;

  for (genvar index = 0; index < interface_pkg::COUNTERS; index++) begin : activity
    if (index == interface_pkg::DESCRIPTOR_STALLS) begin : at_once
      assign events[32*index+:32] = {31'b0, state_q == IDLE || state_q == FETCH || decoded || retiring};
    end else begin : a_cycle_late  // which is before the descriptor retires
      logic [19:0] count_q;
      always_ff @(posedge clk_i) begin
        case (index)
          interface_pkg::BUSY_CYCLES:      count_q <= 20'(busy_i);
          interface_pkg::LOAD_STALLS:      count_q <= {19'b0, state_q == LOAD && !bad_descriptor};
          interface_pkg::PARAMETER_STALLS: count_q <= 20'(awaiting_tile_i);
          interface_pkg::PIPELINE_STALLS:  count_q <= 20'(draining);
          interface_pkg::STORE_STALLS:     count_q <= {19'b0, state_q == STORE};
          interface_pkg::READ_BEATS:       count_q <= 20'(m_axi_rvalid);
          interface_pkg::WRITE_BEATS:      count_q <= {19'b0, m_axi_wvalid && m_axi_wready};
          interface_pkg::LANE_OPS:         count_q <= lane_ops_i[19:0];
          interface_pkg::BYTE_OPS:         count_q <= byte_ops_i[19:0];
          interface_pkg::BIT_OPS:          count_q <= bit_ops_i[19:0];
          interface_pkg::MULTIPLIES:       count_q <= multiplies_i[19:0];
          interface_pkg::DATA_READ_BYTES:  count_q <= data_read_bytes_i[19:0];
          interface_pkg::DATA_WRITE_BYTES: count_q <= data_write_bytes_i[19:0];
          interface_pkg::TABLE_READ_BYTES: count_q <= table_read_bytes_i[19:0];
          default: ;
        endcase
        if (!rst_ni) count_q <= 0;
      end
      assign events[32*index+:32] = 32'(count_q);
    end
  end

  logic active;
  assign active  = state_q != IDLE || pending;
  assign awake_o = (active && !awaiting_frame_i) || trace_retired_o || s_apb_psel || frame_begins_i || !rst_ni ||
                   events[32*interface_pkg::PIPELINE_STALLS];  // the last one before a frame is still to be counted

  engine_registers registers (
      .*,
      .pending_o     (pending),
      .head_address_o(head_address),
      .active_i      (active),
      .retire_i      (retiring),
      .interrupt_i   (header.raise_irq),
      .faults_i      (trace_faults_o),
      .events_i      (events),
      .counters_o    (trace_counters_o)
  );

`ifndef SYNTHESIS
  axi_read_check read_check (.*);
`endif
endmodule
