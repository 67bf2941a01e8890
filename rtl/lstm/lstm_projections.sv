// An input's projection is each gate row's product with it, as a 32-bit sum. This gathers one for the store,
// or adds one that was loaded to the hidden state's sums. A row is announced two cycles before its sum.
module lstm_projections #(
    parameter integer BUS_BYTES  = 64,
    parameter integer MAX_HIDDEN = 1024
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   decoded_i,
    input  logic                   start_i,
    input  logic                   projects_i,
    input  logic                   adds_i,
    input  logic                   load_beat_i,
    input  logic [8*BUS_BYTES-1:0] beat_i,

    input  logic                   row_i,
    input  logic                   last_row_i,
    input  logic [31:0]            sum_i,
    input  logic [31:0]            bias_i,
    output logic [31:0]            sum_o,

    output logic                   projected_o,  // a cycle after a row's sum
    output logic                   done_o,
    input  logic                   fetch_i,
    output logic                   fetched_o,
    output logic [8*BUS_BYTES-1:0] word_o
);
  logic [16:0] row_q;
  logic [31:0] kept, projection_q;
  logic last;

  assign sum_o = sum_i + (projects_i ? bias_i : adds_i ? kept : 32'd0);

  always_ff @(posedge clk_i) begin
    if (start_i || row_i) row_q <= start_i ? 17'd0 : row_q + 17'd1;
    if (projects_i) projection_q <= sum_o;
  end

  delay_line #(.BITS(2), .CYCLES(3)) to_output (
      .*,
      .data_i({row_i && projects_i, last_row_i && projects_i}),
      .data_o({projected_o, last})
  );

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(4), .ROWS(4 * MAX_HIDDEN)) loaded (
      .*,
      .seek_i    (decoded_i),
      .seek_row_i(24'd0),
      .write_i   (load_beat_i && adds_i),
      .read_i    (row_i && adds_i),
      .row_i     (24'(row_q)),
      .data_o    (kept)
  );

  output_buffer #(.BUS_BYTES(BUS_BYTES), .ITEM_BYTES(4), .ITEMS(4 * MAX_HIDDEN)) outputs (
      .*,
      .push_i(projected_o),
      .item_i(projection_q),
      .last_i(last)
  );
endmodule
