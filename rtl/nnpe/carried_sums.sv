// Keeps sums from one descriptor for the next, which takes them in the same order. So a filter or a window
// may be longer than the buffers. A read takes a cycle.
module carried_sums #(
    parameter integer UNITS = 8,
    parameter integer ROWS  = 512
) (
    input  logic                clk_i,
    input  logic                start_i,
    input  logic                read_i,
    output logic [32*UNITS-1:0] sums_o,
    input  logic                write_i,
    input  logic [32*UNITS-1:0] sums_i
);
  logic [$clog2(ROWS)-1:0] read_row_q, write_row_q;

  always_ff @(posedge clk_i) begin
    if (read_i) read_row_q <= read_row_q + 1'b1;
    if (write_i) write_row_q <= write_row_q + 1'b1;
    if (start_i) {read_row_q, write_row_q} <= 0;
  end

  ram #(.WIDTH(32 * UNITS), .WORDS(ROWS), .LANE_BITS(32 * UNITS), .ULTRA(0)) memory (
      .clk_i,
      .read_i,
      .read_word_i (read_row_q),
      .data_o      (sums_o),
      .write_i,
      .write_word_i(write_row_q),
      .data_i      (sums_i)
  );
endmodule
