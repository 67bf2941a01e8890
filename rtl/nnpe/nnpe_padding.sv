// Prepares a vector for the lanes: bytes outside the image become the pad value, and lanes that take no
// part become zero. The step's place comes three cycles before its bytes, and the result one cycle after.
module nnpe_padding #(
    parameter integer BYTES = 256
) (
    input  logic               clk_i,
    input  logic               rst_ni,
    input  logic               valid_i,
    input  logic signed [26:0] column_i,
    input  logic               row_inside_i,
    input  logic [10:0]        lanes_i,
    input  logic [24:0]        row_length_i,
    input  logic [7:0]         pad_value_i,
    input  logic [8*BYTES-1:0] vector_i,
    output logic [8*BYTES-1:0] vector_o
);
  logic valid;
  logic [10:0] first, limit, lanes;  // the image lies in lanes [first, limit)

  delay_line #(.BITS(34), .CYCLES(3)) to_bytes (
      .*,
      .data_i({valid_i, lanes_i, 11'(arithmetic_pkg::clamp(-(32'(column_i)), 0, BYTES)),
               row_inside_i ? 11'(arithmetic_pkg::clamp(32'(row_length_i) - 32'(column_i), 0, BYTES)) : 11'd0}),
      .data_o({valid, lanes, first, limit})
  );

  // Ones in the four lanes from `base` that lie below `bound`.
  function automatic logic [31:0] below(input logic [10:0] bound, input logic [8:0] base);
    below = bound[10:2] > base ? '1 : bound[10:2] == base ? ~(32'hffffffff << 8 * bound[1:0]) : '0;
  endfunction

  for (genvar index = 0; index < BYTES / 4; index++) begin : quad
    logic [31:0] image;
    assign image = below(limit, 9'(index)) & ~below(first, 9'(index));
    always_ff @(posedge clk_i) begin
      if (valid) begin
        vector_o[32*index+:32] <= ((vector_i[32*index+:32] & image) | ({4{pad_value_i}} & ~image)) &
                                  below(lanes, 9'(index));
      end
    end
  end
endmodule
