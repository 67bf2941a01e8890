// Holds tiles of channel scales and weights for UNITS vector units, in a ring of slots. It asks for a
// tile as soon as a slot is free. Resident weights lie before the slots, and serve where there are no tiles.
module parameter_buffer #(
    parameter integer BUS_BYTES       = 64,
    parameter integer UNITS           = 8,
    parameter integer VECTOR_BYTES    = 128,  // of one unit's weights
    parameter integer SLOTS           = 2,    // 0 where all weights are resident
    parameter integer ROWS            = 32,   // of weights in a slot
    parameter integer GROUPS          = 32,   // rows of scales in a slot
    parameter integer RESIDENT_ROWS   = 0,
    parameter integer RESIDENT_GROUPS = 0,
    parameter integer ULTRA           = 0     // for the weights
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     decoded_i,
    input  logic                     start_i,
    input  logic [interface_pkg::TILES_BITS-1:0] tiles_i,
    input  logic [23:0]              resident_row_i,
    input  logic [23:0]              resident_group_i,

    output logic                     request_o,
    output logic [31:0]              address_o,
    output logic [27:0]              beats_o,
    input  logic                     request_ready_i,
    input  logic                     tile_beat_i,
    input  logic                     preload_scales_i,
    input  logic                     preload_weights_i,
    input  logic [8*BUS_BYTES-1:0]   beat_i,

    // The sequencer's place: it steps through a group's rows, then repeats the group or goes on.
    output logic                     ready_o,
    output logic [23:0]              weight_row_o,
    output logic [23:0]              scale_row_o,
    output logic                     tile_ends_o,
    input  logic                     step_i,
    input  logic                     sum_ends_i,
    input  logic                     group_ends_i,
    input  logic                     release_i,  // the oldest tile's last step has read its scales

    // Both reads take two cycles.
    input  logic                     read_weights_i,
    input  logic [23:0]              weight_row_i,
    output logic [8*VECTOR_BYTES*UNITS-1:0] weights_o,
    input  logic                     read_scales_i,
    input  logic [23:0]              scale_row_i,
    output logic [64*UNITS-1:0]      scales_o
);
  localparam integer WEIGHT_PITCH = arithmetic_pkg::row_pitch(UNITS * VECTOR_BYTES, BUS_BYTES);
  localparam integer SCALE_PITCH = arithmetic_pkg::row_pitch(UNITS * 8, BUS_BYTES);

  // A slot starts on a beat.
  function automatic integer whole_beats(input integer rows, input integer pitch);
    whole_beats = arithmetic_pkg::ceil_div(rows * pitch, BUS_BYTES) * BUS_BYTES / pitch;
  endfunction

  localparam integer SLOT_ROWS = whole_beats(ROWS, WEIGHT_PITCH), FIRST_ROW = whole_beats(RESIDENT_ROWS, WEIGHT_PITCH);
  localparam integer SLOT_GROUPS = whole_beats(GROUPS, SCALE_PITCH), FIRST_GROUP = whole_beats(RESIDENT_GROUPS, SCALE_PITCH);

  function automatic logic [23:0] next_slot(input logic [23:0] row, input integer first, input integer slot_rows);
    next_slot = SLOTS < 2 || row == 24'(first + (SLOTS - 1) * slot_rows) ? 24'(first) : row + 24'(slot_rows);
  endfunction

  interface_pkg::tiles_t tiles;
  logic streams;
  logic [23:0] first_row, first_group;
  assign tiles       = tiles_i;
  assign streams     = SLOTS > 0 && tiles.count != 0;
  assign first_row   = streams || RESIDENT_ROWS == 0 ? 24'(FIRST_ROW) : resident_row_i;
  assign first_group = streams || RESIDENT_ROWS == 0 ? 24'(FIRST_GROUP) : resident_group_i;

  // Asking for tiles, and receiving them.
  localparam integer MOST_FILLED = arithmetic_pkg::larger(1, SLOTS);
  logic [19:0] to_request_q, to_receive_q;
  logic [27:0] beat_q;
  logic [23:0] fill_weights_q, fill_scales_q;
  logic [3:0] reserved_q;
  logic [MOST_FILLED-1:0] filled_q;  // a one for each full slot, from the low end
  logic resident_q, requested, received, scale_beat, consumed;

  assign request_o  = to_request_q != 0 && reserved_q != 4'(SLOTS);
  assign beats_o    = to_request_q == 1 ? tiles.last_beats : tiles.beats;
  assign requested  = request_o && request_ready_i;
  assign received   = tile_beat_i && beat_q + 1 == (to_receive_q == 1 ? tiles.last_beats : tiles.beats);
  assign scale_beat = beat_q < 28'(tiles.scale_beats);

  always_ff @(posedge clk_i) begin
    reserved_q <= reserved_q + 4'(requested) - 4'(release_i);
    if (received != consumed) filled_q <= received ? MOST_FILLED'({filled_q, 1'b1}) : filled_q >> 1;
    if (requested) begin
      to_request_q <= to_request_q - 1;
      address_o    <= address_o + (32'(tiles.beats) << $clog2(BUS_BYTES));
    end
    if (tile_beat_i) beat_q <= received ? 0 : beat_q + 1;
    if (received) begin
      to_receive_q   <= to_receive_q - 1;
      fill_weights_q <= next_slot(fill_weights_q, FIRST_ROW, SLOT_ROWS);
      fill_scales_q  <= next_slot(fill_scales_q, FIRST_GROUP, SLOT_GROUPS);
    end
    if (start_i) begin
      resident_q   <= !streams;
      to_request_q <= streams ? tiles.count : 20'd0;
      to_receive_q <= tiles.count;
      address_o    <= tiles.address;
      {fill_weights_q, fill_scales_q} <= {24'(FIRST_ROW), 24'(FIRST_GROUP)};
      {beat_q, reserved_q} <= 0;
      filled_q <= streams ? '0 : MOST_FILLED'(1);
    end
    if (!rst_ni) to_request_q <= 0;
  end

  // Following the sequencer.
  logic [23:0] slot_weights_q, slot_scales_q, group_row_q;
  logic [19:0] group_q;
  logic last_group;

  countdown #(.BITS(20)) groups (.*, .count_i(tiles.groups), .step_i(step_i && group_ends_i), .last_o(last_group));

  assign ready_o     = filled_q[0];
  assign tile_ends_o = group_ends_i && last_group && !resident_q;
  assign consumed    = step_i && tile_ends_o;
  assign scale_row_o = slot_scales_q + 24'(group_q);

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {slot_weights_q, group_row_q, weight_row_o} <= {3{first_row}};
      {slot_scales_q, group_q} <= {first_group, 20'd0};
    end else if (consumed) begin
      slot_weights_q <= next_slot(slot_weights_q, FIRST_ROW, SLOT_ROWS);
      group_row_q    <= next_slot(slot_weights_q, FIRST_ROW, SLOT_ROWS);
      weight_row_o   <= next_slot(slot_weights_q, FIRST_ROW, SLOT_ROWS);
      slot_scales_q  <= next_slot(slot_scales_q, FIRST_GROUP, SLOT_GROUPS);
      group_q        <= 0;
    end else if (step_i && group_ends_i) begin
      group_row_q  <= weight_row_o + 1;
      weight_row_o <= weight_row_o + 1;
      group_q      <= group_q + 1;
    end else if (step_i) begin
      weight_row_o <= sum_ends_i ? group_row_q : weight_row_o + 1;
    end
  end

  // A beat is written a cycle late, since it goes to many RAM blocks. No step can read it sooner.
  logic [8*BUS_BYTES-1:0] written_q;
  logic seek_q, seek_first_q, write_weights_q, write_scales_q;
  logic [23:0] seek_weights, seek_scales;
  assign seek_weights = !seek_first_q ? fill_weights_q : streams ? 24'(FIRST_ROW) : 24'd0;
  assign seek_scales  = !seek_first_q ? fill_scales_q : streams ? 24'(FIRST_GROUP) : 24'd0;

  always_ff @(posedge clk_i) begin
    if (tile_beat_i || preload_weights_i || preload_scales_i) written_q <= beat_i;
    {seek_q, seek_first_q} <= {decoded_i || received, decoded_i};
    write_weights_q        <= preload_weights_i || (tile_beat_i && !scale_beat);
    write_scales_q         <= preload_scales_i || (tile_beat_i && scale_beat);
  end

  /* verilator lint_off UNUSEDSIGNAL */  // a row's padding
  logic [8*WEIGHT_PITCH-1:0] weight_row;
  logic [8*SCALE_PITCH-1:0] scale_row;
  /* verilator lint_on UNUSEDSIGNAL */
  assign weights_o = weight_row[8*VECTOR_BYTES*UNITS-1:0];
  assign scales_o  = scale_row[64*UNITS-1:0];

  stream_ram #(
      .BUS_BYTES(BUS_BYTES), .ROW_BYTES(WEIGHT_PITCH), .ROWS(FIRST_ROW + SLOTS * SLOT_ROWS), .ULTRA(ULTRA)
  ) weights (
      .*,
      .seek_i    (seek_q),
      .seek_row_i(seek_weights),
      .write_i   (write_weights_q),
      .beat_i    (written_q),
      .read_i    (read_weights_i),
      .row_i     (weight_row_i),
      .data_o    (weight_row)
  );

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(SCALE_PITCH), .ROWS(FIRST_GROUP + SLOTS * SLOT_GROUPS)) scales (
      .*,
      .seek_i    (seek_q),
      .seek_row_i(seek_scales),
      .write_i   (write_scales_q),
      .beat_i    (written_q),
      .read_i    (read_scales_i),
      .row_i     (scale_row_i),
      .data_o    (scale_row)
  );

`ifndef SYNTHESIS
  slot_check #(.SLOTS(MOST_FILLED)) check (.*, .streams_i(streams));
`endif
endmodule
