// The NNPE as a stream: a stage for each layer, with its weights on chip and a FIFO before it. A descriptor that
// executes takes a batch of frames through them all. One that does not loads every stage's parameters.
module stream #(
`include "stream_shapes.svh"
) (
`include "engine_ports.svh"
);
`include "core_signals.svh"

`define FIELD(STAGE, NAME) 32'(SHAPES[16*(stream_interface_pkg::FIELDS*(STAGE)+stream_interface_pkg::NAME)+:16])

  localparam integer FIRST_BITS = `FIELD(0, IN_CHANNELS) * `FIELD(0, IN_BITS), LAST = STAGES - 1;
  localparam integer PIXEL_BYTES = arithmetic_pkg::row_pitch(arithmetic_pkg::ceil_div(FIRST_BITS, 8), BUS_BYTES);
  localparam integer ITEM_BYTES = `FIELD(LAST, UNITS) * `FIELD(LAST, OUT_BITS) / 8;
  localparam integer FRAME_ITEMS = `FIELD(LAST, OUT_HEIGHT) * `FIELD(LAST, OUT_WIDTH) *
                                   arithmetic_pkg::ceil_div(`FIELD(LAST, OUT_CHANNELS), `FIELD(LAST, UNITS));

  stream_interface_pkg::stream_t batch;
  assign batch = descriptor[stream_interface_pkg::STREAM_OFFSET+:stream_interface_pkg::STREAM_BITS];
  assign legal = arithmetic_pkg::counts_up_to(32'(batch.frames), BATCH);

  // Bit n is between stage n and what comes before it.
  /* verilator lint_off UNUSEDSIGNAL */  // nothing follows the last stage but the results' buffer, which has room
  logic [STAGES:0] room, reserve, push;
  logic [STAGES-1:0] busy;
  logic [8*PIXEL_BYTES-1:0] first_pixel;
  logic [arithmetic_pkg::index_bits(FRAME_ITEMS)-1:0] item;
  /* verilator lint_on UNUSEDSIGNAL */
  assign room[STAGES] = 1;

  // A beat is written a cycle late, since it goes to many RAM blocks.
  logic [8*BUS_BYTES-1:0] beat_q;
  logic load_q;

  always_ff @(posedge clk_i) begin
    load_q <= rst_ni && load_beat[0] && !executes;
    if (load_beat[0]) beat_q <= m_axi_rdata;
  end

  logic tile_valid;
  logic [31:0] tile_address;
  logic [27:0] tile_beats;

  stream_source #(
      .BUS_BYTES(BUS_BYTES), .PIXEL_BYTES(PIXEL_BYTES), .HEIGHT(`FIELD(0, IN_HEIGHT)), .WIDTH(`FIELD(0, IN_WIDTH)),
      .TILE_ROWS(TILE_ROWS)
  ) source (
      .clk_i,
      .rst_ni,
      .start_i        (start),
      .frames_i       (batch.frames),
      .tiles_i        (descriptor[interface_pkg::TILES_OFFSET+:interface_pkg::TILES_BITS]),
      .request_o      (tile_valid),
      .address_o      (tile_address),
      .beats_o        (tile_beats),
      .request_ready_i(tile_ready),
      .tile_beat_i    (tile_beat),
      .beat_i         (m_axi_rdata),
      .room_i         (room[0]),
      .reserve_o      (reserve[0]),
      .push_o         (push[0]),
      .pixel_o        (first_pixel)
  );

  for (genvar index = 0; index < STAGES; index++) begin : stage
    localparam integer ENDING = `FIELD(index, ENDING), UNITS = `FIELD(index, UNITS), LANES = `FIELD(index, LANES);
    localparam integer IN_CHANNELS = `FIELD(index, IN_CHANNELS), IN_BITS = `FIELD(index, IN_BITS);
    localparam integer OUT_CHANNELS = `FIELD(index, OUT_CHANNELS), OUT_BITS = `FIELD(index, OUT_BITS);
    localparam integer KERNEL_HEIGHT = `FIELD(index, KERNEL_HEIGHT), KERNEL_WIDTH = `FIELD(index, KERNEL_WIDTH);
    localparam integer STEP_OPS = ENDING == stream_pkg::MAXIMA ? 0 : UNITS * LANES;
    localparam integer STEP_BYTES = arithmetic_pkg::ceil_div(STEP_OPS * stream_pkg::weight_bits(LANE_TYPE, VALUE_BITS), 8);

    logic [IN_BITS*IN_CHANNELS-1:0] pushed, pixel;
    logic [OUT_BITS*(index == LAST ? UNITS : OUT_CHANNELS)-1:0] result;
    /* verilator lint_off UNUSEDSIGNAL */  // by a pool, and behind the last stage
    logic last_row, load, load_next;
    /* verilator lint_on UNUSEDSIGNAL */
    logic may_step, tap_ends, last_group, step, step_q, is_inside, last_tap;
    logic [31:0] lane_ops, table_bytes;  // of this stage and those before it

    always_ff @(posedge clk_i) step_q <= rst_ni && step;

    if (index == 0) begin : first
      assign {pushed, load} = {first_pixel[FIRST_BITS-1:0], load_q};
      assign lane_ops       = step_q ? STEP_OPS : 0;
      assign table_bytes    = step_q ? STEP_BYTES : 0;
    end else begin : later
      assign {pushed, load} = {stage[index-1].result, stage[index-1].load_next};
      assign lane_ops       = stage[index-1].lane_ops + (step_q ? STEP_OPS : 0);
      assign table_bytes    = stage[index-1].table_bytes + (step_q ? STEP_BYTES : 0);
    end

    stream_windows #(
        .PIXEL_BITS(IN_BITS * IN_CHANNELS), .IN_HEIGHT(`FIELD(index, IN_HEIGHT)), .IN_WIDTH(`FIELD(index, IN_WIDTH)),
        .KERNEL_HEIGHT(KERNEL_HEIGHT), .KERNEL_WIDTH(KERNEL_WIDTH),
        .STRIDE_Y(`FIELD(index, STRIDE_Y)), .STRIDE_X(`FIELD(index, STRIDE_X)),
        .PAD_TOP(`FIELD(index, PAD_TOP)), .PAD_LEFT(`FIELD(index, PAD_LEFT)),
        .OUT_HEIGHT(`FIELD(index, OUT_HEIGHT)), .OUT_WIDTH(`FIELD(index, OUT_WIDTH)),
        .RING_ROWS(`FIELD(index, RING_ROWS)), .RECURRENT(ENDING == stream_pkg::CELLS ? 1 : 0)
    ) windows (
        .clk_i,
        .rst_ni,
        .room_o      (room[index]),
        .reserve_i   (reserve[index]),
        .push_i      (push[index]),
        .pixel_i     (pushed),
        .room_i      (room[index+1]),
        .reserve_o   (reserve[index+1]),
        .may_step_i  (may_step),
        .tap_ends_i  (tap_ends),
        .last_group_i(last_group),
        .step_o      (step),
        .inside_o    (is_inside),
        .last_tap_o  (last_tap),
        .last_row_o  (last_row),
        .pixel_o     (pixel)
    );

    if (ENDING == stream_pkg::MAXIMA) begin : pools
      assign {may_step, tap_ends, last_group, load_next, busy[index]} = {3'b111, load, step_q};

      stream_pool #(.CHANNELS(IN_CHANNELS), .BITS(IN_BITS)) pool (
          .clk_i,
          .rst_ni,
          .step_i    (step),
          .inside_i  (is_inside),
          .last_tap_i(last_tap),
          .pixel_i   (pixel),
          .push_o    (push[index+1]),
          .output_o  (result)
      );
    end else begin : weighs
      stream_matrix #(
          .BUS_BYTES(BUS_BYTES), .LANE_TYPE(LANE_TYPE), .FAN_IN(TREE_FAN_IN), .VALUE_BITS(VALUE_BITS),
          .FRACTION_BITS(FRACTION_BITS), .ENDING(ENDING), .LAST(index == LAST ? 1 : 0), .IN_CHANNELS(IN_CHANNELS),
          .IN_BITS(IN_BITS), .TAPS(KERNEL_HEIGHT * KERNEL_WIDTH), .TAP_SCALES(`FIELD(index, TAP_SCALES)),
          .OUT_CHANNELS(OUT_CHANNELS), .OUT_BITS(OUT_BITS), .UNITS(UNITS), .LANES(LANES), .SUM_BITS(`FIELD(index, SUM_BITS))
      ) matrix (
          .clk_i,
          .rst_ni,
          .decoded_i   (decoded),
          .load_i      (load),
          .beat_i      (beat_q),
          .load_o      (load_next),
          .may_step_o  (may_step),
          .step_i      (step),
          .inside_i    (is_inside),
          .last_tap_i  (last_tap),
          .last_row_i  (last_row),
          .tap_ends_o  (tap_ends),
          .last_group_o(last_group),
          .pixel_i     (pixel),
          .busy_o      (busy[index]),
          .push_o      (push[index+1]),
          .output_o    (result)
      );
    end
  end

`undef FIELD

  logic last_item, last_frame;
  assign produced = push[STAGES];

  loop_counter #(.COUNT(FRAME_ITEMS)) items (.clk_i, .clear_i(start), .step_i(produced), .index_o(item), .last_o(last_item));
  countdown #(.BITS(16)) frames (
      .clk_i, .start_i(start), .count_i(batch.frames), .step_i(produced && last_item), .last_o(last_frame)
  );

  output_buffer #(.BUS_BYTES(BUS_BYTES), .ITEM_BYTES(ITEM_BYTES), .ITEMS(BATCH * FRAME_ITEMS)) results (
      .clk_i,
      .rst_ni,
      .start_i  (start),
      .push_i   (produced),
      .item_i   (stage[LAST].result),
      .last_i   (produced && last_item && last_frame),
      .done_o   (done),
      .fetch_i  (fetch),
      .fetched_o(fetched),
      .word_o   (fetched_word)
  );

  engine_shell #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) shell (
      .*,
      .tile_valid_i      (tile_valid),
      .tile_address_i    (tile_address),
      .tile_beats_i      (tile_beats),
      .busy_i            (busy[BUSIEST]),
      .awaiting_tile_i   (1'b0),
      .lane_ops_i        (stage[LAST].lane_ops),
      .byte_ops_i        (32'd0),
      .bit_ops_i         (32'd0),
      .multiplies_i      (32'd0),
      .data_read_bytes_i (32'd0),
      .data_write_bytes_i(produced ? ITEM_BYTES : 0),
      .table_read_bytes_i(stage[LAST].table_bytes),
      .awaiting_frame_i  (1'b0),
      .frame_begins_i    (1'b0),
      .captured_frame_i  (32'd0),
      .dropped_frames_i  (32'd0)
  );
endmodule
