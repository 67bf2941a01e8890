// A RAM that the bus fills in order, and the datapath reads a row at a time, in two cycles.
// A row is a whole number of beats, or a beat is a whole number of rows.
module stream_ram #(
    parameter integer BUS_BYTES = 64,
    parameter integer ROW_BYTES = 16,
    parameter integer ROWS      = 256
) (
    input  logic                   clk_i,
    // The beat after this cycle goes to seek_row_i, which starts a beat.
    input  logic                   seek_i,
    input  logic                   write_i,
    input  logic [8*BUS_BYTES-1:0] beat_i,
    input  logic                   read_i,
    /* verilator lint_off UNUSEDSIGNAL */  // a small RAM needs few of these bits
    input  logic [23:0]            seek_row_i,
    input  logic [23:0]            row_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [8*ROW_BYTES-1:0] data_o
);
  localparam integer BEATS_PER_WORD = arithmetic_pkg::ceil_div(ROW_BYTES, BUS_BYTES);
  localparam integer ROWS_PER_WORD = arithmetic_pkg::ceil_div(BUS_BYTES, ROW_BYTES);
  localparam integer WORDS = arithmetic_pkg::larger(2, arithmetic_pkg::ceil_div(ROWS, ROWS_PER_WORD));
  localparam integer WORD_INDEX_BITS = $clog2(WORDS);
  localparam integer ROW_SHIFT = $clog2(ROWS_PER_WORD);
  localparam integer COLUMN_BITS = arithmetic_pkg::index_bits(BEATS_PER_WORD);

  logic [WORD_INDEX_BITS-1:0] write_word_q;
  logic [COLUMN_BITS-1:0] write_column_q;
  logic read_q;

  always_ff @(posedge clk_i) begin
    read_q <= read_i;
    if (seek_i) begin
      write_word_q   <= seek_row_i[ROW_SHIFT+:WORD_INDEX_BITS];
      write_column_q <= 0;
    end else if (write_i && write_column_q == COLUMN_BITS'(BEATS_PER_WORD - 1)) begin
      write_word_q   <= write_word_q + 1;
      write_column_q <= 0;
    end else if (write_i) begin
      write_column_q <= write_column_q + 1;
    end
  end

  for (genvar index = 0; index < BEATS_PER_WORD; index++) begin : column
    logic [8*BUS_BYTES-1:0] words[WORDS];
    logic [8*BUS_BYTES-1:0] word_q;

    always_ff @(posedge clk_i) begin
      if (read_i) word_q <= words[row_i[ROW_SHIFT+:WORD_INDEX_BITS]];
      if (write_i && write_column_q == index) words[write_word_q] <= beat_i;
    end

    if (ROWS_PER_WORD == 1) begin : whole
      always_ff @(posedge clk_i) if (read_q) data_o[8*BUS_BYTES*index+:8*BUS_BYTES] <= word_q;
    end else begin : part
      logic [ROW_SHIFT-1:0] part_q;
      always_ff @(posedge clk_i) begin
        if (read_q) data_o <= word_q[8*ROW_BYTES*part_q+:8*ROW_BYTES];
        part_q <= row_i[ROW_SHIFT-1:0];
      end
    end
  end
endmodule
