// A RAM that the bus fills in order, and the datapath reads a row at a time, in two cycles.
// A row is a whole number of beats, or a beat is a whole number of rows.
module stream_ram #(
    parameter integer BUS_BYTES = 64,
    parameter integer ROW_BYTES = 16,
    parameter integer ROWS      = 256,
    parameter integer ULTRA     = 0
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
  // A beat is spread over banks, so that reading a short row wakes only one of them.
  localparam integer BANK_BYTES = ROWS_PER_WORD == 1 ? BUS_BYTES : arithmetic_pkg::larger(8, ROW_BYTES);
  localparam integer BANKS_PER_BEAT = BUS_BYTES / BANK_BYTES;
  localparam integer ROWS_PER_BANK = ROWS_PER_WORD / BANKS_PER_BEAT;

  logic [WORD_INDEX_BITS-1:0] write_word_q;
  logic [COLUMN_BITS-1:0] write_column_q;
  logic [8*BUS_BYTES*BEATS_PER_WORD-1:0] word;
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

  for (genvar index = 0; index < BEATS_PER_WORD * BANKS_PER_BEAT; index++) begin : bank
    ram #(.WIDTH(8 * BANK_BYTES), .WORDS(WORDS), .LANE_BITS(8 * BANK_BYTES), .ULTRA(ULTRA)) memory (
        .clk_i,
        .read_i      (read_i && (32'(row_i) >> $clog2(ROWS_PER_BANK) & BANKS_PER_BEAT - 1) == index % BANKS_PER_BEAT),
        .read_word_i (row_i[ROW_SHIFT+:WORD_INDEX_BITS]),
        .data_o      (word[8*BANK_BYTES*index+:8*BANK_BYTES]),
        .write_i     (write_i && write_column_q == COLUMN_BITS'(index / BANKS_PER_BEAT)),
        .write_word_i(write_word_q),
        .data_i      (beat_i[8*BANK_BYTES*(index%BANKS_PER_BEAT)+:8*BANK_BYTES])
    );
  end

  if (ROWS_PER_WORD == 1) begin : whole
    always_ff @(posedge clk_i) if (read_q) data_o <= word;
  end else begin : part
    logic [ROW_SHIFT-1:0] part_q;
    always_ff @(posedge clk_i) begin
      if (read_q) data_o <= word[8*ROW_BYTES*part_q+:8*ROW_BYTES];
      part_q <= row_i[ROW_SHIFT-1:0];
    end
  end
endmodule
