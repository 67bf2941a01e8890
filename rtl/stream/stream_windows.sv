// The FIFO in front of a stage, and the walk of its windows over it. The FIFO is a ring of the input's rows.
// A row of outputs begins once its input rows are all here and the next FIFO has room for it. Nothing can hold it up
// after that, so a stream's timing is decided a row at a time.
module stream_windows #(
    parameter integer PIXEL_BITS    = 64,
    parameter integer IN_HEIGHT     = 8,
    parameter integer IN_WIDTH      = 8,
    parameter integer KERNEL_HEIGHT = 3,
    parameter integer KERNEL_WIDTH  = 3,
    parameter integer STRIDE_Y      = 1,
    parameter integer STRIDE_X      = 1,
    parameter integer PAD_TOP       = 1,
    parameter integer PAD_LEFT      = 1,
    parameter integer OUT_HEIGHT    = 8,
    parameter integer OUT_WIDTH     = 8,
    parameter integer RING_ROWS     = 6,
    parameter integer RECURRENT     = 0   // only a frame's last row has an output
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    // From the stage before.
    output logic                  room_o,
    input  logic                  reserve_i,
    input  logic                  push_i,
    input  logic [PIXEL_BITS-1:0] pixel_i,
    // To the stage after.
    input  logic                  room_i,
    output logic                  reserve_o,
    // With the datapath, which may take several steps for a tap, and a window several times.
    input  logic                  may_step_i,
    input  logic                  tap_ends_i,
    input  logic                  last_group_i,
    output logic                  step_o,
    output logic                  inside_o,
    output logic                  last_tap_o,
    output logic                  last_row_o,
    output logic [PIXEL_BITS-1:0] pixel_o  // a cycle after the step
);
  localparam integer SLOT_BITS = arithmetic_pkg::index_bits(RING_ROWS), COLUMN_BITS = $clog2(IN_WIDTH);
  localparam integer WORD_BITS = SLOT_BITS + COLUMN_BITS;
  localparam integer Y_BITS = $clog2(IN_HEIGHT + KERNEL_HEIGHT + STRIDE_Y + RING_ROWS + 1) + 1;
  localparam integer X_BITS = $clog2(IN_WIDTH + KERNEL_WIDTH + STRIDE_X + 1) + 1;
  localparam logic signed [Y_BITS-1:0] HEIGHT = Y_BITS'(IN_HEIGHT);
  localparam logic signed [Y_BITS-1:0] PASSED = Y_BITS'(STRIDE_Y < KERNEL_HEIGHT ? STRIDE_Y : KERNEL_HEIGHT);

  /* verilator lint_off UNUSEDSIGNAL */
  logic [arithmetic_pkg::index_bits(KERNEL_WIDTH)-1:0] kernel_column;
  logic [arithmetic_pkg::index_bits(KERNEL_HEIGHT)-1:0] kernel_row;
  logic [arithmetic_pkg::index_bits(OUT_WIDTH)-1:0] out_column;
  logic [arithmetic_pkg::index_bits(OUT_HEIGHT)-1:0] out_row;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [arithmetic_pkg::index_bits(IN_WIDTH)-1:0] write_column;
  logic clear, last_kernel_column, last_kernel_row, last_column, last_written;
  logic next_tap, next_pixel, next_row, next_frame, in_row_q, has_inputs, needs_room;

  // Rows count from the first of the frame that is being read.
  logic signed [Y_BITS-1:0] top_q, bottom_q, written_q, reserved_q, limit_q, y, freed;
  logic signed [X_BITS-1:0] left_q, x;
  logic [SLOT_BITS-1:0] first_slot_q, write_slot_q, read_slot;

  assign clear      = !rst_ni;
  assign has_inputs = written_q >= HEIGHT || (!last_row_o && written_q >= bottom_q);
  assign needs_room = !in_row_q && (RECURRENT == 0 || last_row_o);
  assign step_o     = may_step_i && (in_row_q || has_inputs) && (room_i || !needs_room);
  assign reserve_o  = step_o && needs_room;
  assign room_o     = reserved_q != limit_q;

  assign last_tap_o = last_kernel_column && last_kernel_row;
  assign next_tap   = step_o && tap_ends_i;
  assign next_pixel = next_tap && last_tap_o && last_group_i;
  assign next_row   = next_pixel && last_column;
  assign next_frame = next_row && last_row_o;

  assign y         = top_q + Y_BITS'(kernel_row);
  assign x         = left_q + X_BITS'(kernel_column);
  assign inside_o  = $unsigned(y) < Y_BITS'(IN_HEIGHT) && $unsigned(x) < X_BITS'(IN_WIDTH);
  assign read_slot = first_slot_q + y[SLOT_BITS-1:0];
  assign freed     = top_q + PASSED;

  loop_counter #(.COUNT(KERNEL_WIDTH)) kernel_columns (
      .clk_i, .clear_i(clear), .step_i(next_tap), .index_o(kernel_column), .last_o(last_kernel_column)
  );
  loop_counter #(.COUNT(KERNEL_HEIGHT)) kernel_rows (
      .clk_i, .clear_i(clear), .step_i(next_tap && last_kernel_column), .index_o(kernel_row), .last_o(last_kernel_row)
  );
  loop_counter #(.COUNT(OUT_WIDTH)) columns (
      .clk_i, .clear_i(clear), .step_i(next_pixel), .index_o(out_column), .last_o(last_column)
  );
  loop_counter #(.COUNT(OUT_HEIGHT)) rows (.clk_i, .clear_i(clear), .step_i(next_row), .index_o(out_row), .last_o(last_row_o));
  loop_counter #(.COUNT(IN_WIDTH)) written (
      .clk_i, .clear_i(clear), .step_i(push_i), .index_o(write_column), .last_o(last_written)
  );

  // Both conditions come late in the cycle, so they only choose among sums.
  function automatic logic [Y_BITS-1:0] counted(input logic [Y_BITS-1:0] count, input logic adds, input logic restarts);
    counted = restarts ? (adds ? count + Y_BITS'(1 - IN_HEIGHT) : count - HEIGHT) : adds ? count + 1'b1 : count;
  endfunction

  always_ff @(posedge clk_i) begin
    written_q  <= counted(written_q, push_i && last_written, next_frame);
    reserved_q <= counted(reserved_q, reserve_i, next_frame);
    if (push_i && last_written) write_slot_q <= write_slot_q + 1'b1;
    if (step_o) in_row_q <= !next_row;
    if (next_pixel) left_q <= left_q + X_BITS'(STRIDE_X);
    if (next_row) begin
      top_q    <= top_q + Y_BITS'(STRIDE_Y);
      bottom_q <= bottom_q + Y_BITS'(STRIDE_Y);
      limit_q  <= (freed[Y_BITS-1] ? '0 : freed) + Y_BITS'(RING_ROWS);
    end
    if (next_frame) first_slot_q <= first_slot_q + SLOT_BITS'(IN_HEIGHT);
    if (next_row || clear) left_q <= X_BITS'(-PAD_LEFT);
    if (next_frame || clear) begin
      top_q    <= Y_BITS'(-PAD_TOP);
      bottom_q <= Y_BITS'(KERNEL_HEIGHT - PAD_TOP);
      limit_q  <= Y_BITS'(RING_ROWS);
    end
    if (clear) {written_q, reserved_q, first_slot_q, write_slot_q, in_row_q} <= 0;
  end

  localparam logic [WORD_BITS-1:0] COLUMNS = WORD_BITS'((1 << COLUMN_BITS) - 1);

  logic [WORD_BITS-1:0] read_word, write_word;
  assign read_word  = WORD_BITS'(read_slot) << COLUMN_BITS | WORD_BITS'(x) & COLUMNS;
  assign write_word = WORD_BITS'(write_slot_q) << COLUMN_BITS | WORD_BITS'(write_column);
  ram #(.WIDTH(PIXEL_BITS), .WORDS(1 << WORD_BITS), .LANE_BITS(PIXEL_BITS), .ULTRA(0)) ring (
      .clk_i,
      .read_i      (step_o),
      .read_word_i (read_word),
      .data_o      (pixel_o),
      .write_i     (push_i),
      .write_word_i(write_word),
      .data_i      (pixel_i)
  );
endmodule
