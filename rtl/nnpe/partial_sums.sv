// Keeps each unit's sums for a block of pixels from one pass to the next. A step's flags come a cycle before
// its terms, and its sums a cycle after them. A block of one pixel is left to the units' own accumulators.
module partial_sums #(
    parameter integer UNITS  = 8,
    parameter integer PIXELS = 64
) (
    input  logic                clk_i,
    input  logic                valid_i,
    input  logic                pass_begins_i,
    input  logic                adds_i,   // an earlier pass left a sum
    input  logic                keeps_i,  // a later pass needs it
    input  logic [32*UNITS-1:0] terms_i,
    output logic [32*UNITS-1:0] sums_o
);
  logic [$clog2(PIXELS)-1:0] pixel, pixel_q;
  logic [32*UNITS-1:0] earlier, sums;
  logic valid_q, adds_q, keeps_q;
  assign pixel = pass_begins_i ? '0 : pixel_q + 1'b1;

  for (genvar index = 0; index < UNITS; index++) begin : unit
    assign sums[32*index+:32] =
        32'(({terms_i[32*index+:32], 1'b0} - {adds_q ? ~earlier[32*index+:32] : ~32'd0, 1'b1}) >> 1);
  end

  always_ff @(posedge clk_i) begin
    {valid_q, adds_q, keeps_q} <= {valid_i, adds_i, keeps_i};
    if (valid_i) pixel_q <= pixel;
    if (valid_q && !keeps_q) sums_o <= sums;
  end

  ram #(.WIDTH(32 * UNITS), .WORDS(PIXELS), .LANE_BITS(32 * UNITS), .ULTRA(0)) memory (
      .clk_i,
      .read_i      (valid_i && adds_i),
      .read_word_i (pixel),
      .data_o      (earlier),
      .write_i     (valid_q && keeps_q),
      .write_word_i(pixel_q),
      .data_i      (sums)
  );
endmodule
