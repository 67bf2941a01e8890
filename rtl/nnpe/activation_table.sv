// One unit's copy of a layer's activation function: a byte for each byte, two cycles later.
module activation_table (
    input  logic       clk_i,
    input  logic       write_i,
    input  logic [7:0] write_index_i,
    input  logic [7:0] entry_i,
    input  logic       read_i,
    input  logic [7:0] index_i,
    output logic [7:0] entry_o
);
  logic [63:0] entries;
  logic [2:0] lane_q;
  logic read_q;

  // So few words stay out of an FPGA's block RAM.
  ram #(.WIDTH(64), .WORDS(32), .LANE_BITS(8), .ULTRA(0)) memory (
      .clk_i,
      .read_i,
      .read_word_i (index_i[7:3]),
      .data_o      (entries),
      .write_i     (8'(write_i) << write_index_i[2:0]),
      .write_word_i(write_index_i[7:3]),
      .data_i      ({8{entry_i}})
  );

  always_ff @(posedge clk_i) begin
    read_q <= read_i;
    if (read_i) lane_q <= index_i[2:0];
    if (read_q) entry_o <= entries[8*lane_q+:8];
  end
endmodule
