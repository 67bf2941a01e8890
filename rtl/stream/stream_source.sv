// Feeds a batch's pixels to the first stage, one a cycle and a row at a time. They come from memory as tiles of
// whole rows, into two slots. A pixel leaves two cycles after its step.
module stream_source #(
    parameter integer BUS_BYTES   = 64,
    parameter integer PIXEL_BYTES = 4,  // whole beats, or a whole fraction of one
    parameter integer HEIGHT      = 32,
    parameter integer WIDTH       = 32,
    parameter integer TILE_ROWS   = 16
) (
    input  logic                                 clk_i,
    input  logic                                 rst_ni,
    input  logic                                 start_i,
    input  logic [15:0]                          frames_i,
    input  logic [interface_pkg::TILES_BITS-1:0] tiles_i,
    output logic                                 request_o,
    output logic [31:0]                          address_o,
    output logic [27:0]                          beats_o,
    input  logic                                 request_ready_i,
    input  logic                                 tile_beat_i,
    input  logic [8*BUS_BYTES-1:0]               beat_i,
    input  logic                                 room_i,
    output logic                                 reserve_o,
    output logic                                 push_o,
    output logic [8*PIXEL_BYTES-1:0]             pixel_o
);
  localparam integer TILE_PIXELS = TILE_ROWS * WIDTH, TILE_BEATS = TILE_PIXELS * PIXEL_BYTES / BUS_BYTES;

  /* verilator lint_off UNUSEDSIGNAL */  // a tile's length is fixed, and of most loops only the end counts
  interface_pkg::tiles_t tiles;
  logic [arithmetic_pkg::index_bits(WIDTH)-1:0] column;
  logic [arithmetic_pkg::index_bits(HEIGHT)-1:0] row;
  logic [arithmetic_pkg::index_bits(TILE_ROWS)-1:0] tile_row;
  logic last_pixel;
  /* verilator lint_on UNUSEDSIGNAL */
  assign tiles = tiles_i;

  logic [arithmetic_pkg::index_bits(2 * TILE_PIXELS)-1:0] pixel;
  logic [19:0] to_request_q, to_receive_q;
  logic [27:0] beat_q;
  logic [1:0] reserved_q, filled_q;  // slots
  logic requests_q, last_request_q, second_slot_q, requested, received, consumed;
  logic running_q, in_row_q, step, next_row, last_column, last_row, last_tile_row, last_frame;

  assign request_o = requests_q && reserved_q != 2;
  assign beats_o   = last_request_q ? tiles.last_beats : 28'(TILE_BEATS);
  assign requested = request_o && request_ready_i;
  assign received  = tile_beat_i && beat_q == (to_receive_q == 1 ? tiles.last_beats : 28'(TILE_BEATS));

  assign step      = in_row_q || (running_q && filled_q != 0 && room_i);
  assign reserve_o = step && !in_row_q;
  assign next_row  = step && last_column;
  assign consumed  = next_row && last_tile_row;

  loop_counter #(.COUNT(WIDTH)) columns (.clk_i, .clear_i(start_i), .step_i(step), .index_o(column), .last_o(last_column));
  loop_counter #(.COUNT(HEIGHT)) rows (.clk_i, .clear_i(start_i), .step_i(next_row), .index_o(row), .last_o(last_row));
  loop_counter #(.COUNT(TILE_ROWS)) tile_rows (
      .clk_i, .clear_i(start_i), .step_i(next_row), .index_o(tile_row), .last_o(last_tile_row)
  );
  loop_counter #(.COUNT(2 * TILE_PIXELS)) pixels (.clk_i, .clear_i(start_i), .step_i(step), .index_o(pixel), .last_o(last_pixel));
  countdown #(.BITS(16)) frames (.clk_i, .start_i, .count_i(frames_i), .step_i(next_row && last_row), .last_o(last_frame));
  delay_line #(.CYCLES(2)) to_push (.clk_i, .rst_ni, .data_i(step), .data_o(push_o));

  always_ff @(posedge clk_i) begin
    reserved_q <= reserved_q + 2'(requested) - 2'(consumed);
    filled_q   <= filled_q + 2'(received) - 2'(consumed);
    if (requested) {to_request_q, address_o} <= {to_request_q - 20'd1, address_o + 32'(TILE_BEATS * BUS_BYTES)};
    if (requested) {requests_q, last_request_q} <= {!last_request_q, to_request_q == 2};
    if (tile_beat_i) beat_q <= received ? 28'd1 : beat_q + 28'd1;
    if (received) {to_receive_q, second_slot_q} <= {to_receive_q - 20'd1, !second_slot_q};
    if (step) in_row_q <= !last_column;
    if (next_row && last_row && last_frame) running_q <= 0;
    if (start_i) begin
      {to_request_q, to_receive_q, address_o} <= {tiles.count, tiles.count, tiles.address};
      {requests_q, last_request_q} <= {tiles.count != 0, tiles.count == 1};
      {beat_q, running_q} <= {28'd1, 1'b1};
      {reserved_q, filled_q, second_slot_q} <= 0;
    end
    if (!rst_ni) {requests_q, running_q, in_row_q} <= 0;
  end

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(PIXEL_BYTES), .ROWS(2 * TILE_PIXELS), .ULTRA(0)) slots (
      .clk_i,
      .seek_i    (start_i || (received && second_slot_q)),
      .seek_row_i(24'd0),
      .write_i   (tile_beat_i),
      .beat_i,
      .read_i    (step),
      .row_i     (24'(pixel)),
      .data_o    (pixel_o)
  );
endmodule
