// Moves the window over a layer's output pixels, in blocks. It passes over a block once for each row of
// weights, so that the lanes can hold that row meanwhile. A block of one pixel finishes a sum before the next.
module nnpe_windows #(
    parameter integer HELD_PIXELS = 1
) (
    input  logic        clk_i,
    input  logic [interface_pkg::NNPE_BITS-1:0] layer_i,
    input  logic        start_i,
    input  logic        step_i,
    input  logic        last_pass_i,
    input  logic [8:0]  shift_i,   // of the columns, from one group to the next

    output logic        pass_begins_o,
    output logic        pass_ends_o,
    output logic        last_column_o,
    output logic        last_pixel_o,
    output logic [17:0] top_row_o,  // above the image it wraps, and so compares as too large
    output logic [26:0] left_column_o,
    output logic [26:0] corner_o    // the address of that row and column
);
  /* verilator lint_off UNUSEDSIGNAL */  // the rest is for others
  interface_pkg::nnpe_t layer;
  /* verilator lint_on UNUSEDSIGNAL */
  assign layer = layer_i;

  localparam integer PLACE_BITS = 18 + 3 * 27 + 2 * 17;
  logic [PLACE_BITS-1:0] place_q, next_place;
  logic [26:0] line_corner, first_column_q, first_corner_q;
  logic [15:0] columns_left, rows_left;
  logic last_row, advances;
  assign {top_row_o, left_column_o, corner_o, line_corner, columns_left, last_column_o, rows_left, last_row} = place_q;
  assign last_pixel_o = last_column_o && last_row;

  logic [26:0] first_column, first_corner, next_line_corner;
  assign first_column     = start_i ? layer.first_column : first_column_q + 27'(shift_i);
  assign first_corner     = start_i ? layer.input_address + layer.first_column : first_corner_q + 27'(shift_i);
  assign next_line_corner = line_corner + {2'b0, layer.line_step};

  always_comb begin
    if (start_i || last_pixel_o) begin
      next_place = {layer.first_row, first_column, first_corner, first_corner, layer.output_columns,
                    layer.output_columns == 1, layer.output_rows, layer.output_rows == 1};
    end else if (last_column_o) begin
      next_place = {top_row_o + {6'b0, layer.row_stride}, first_column_q, next_line_corner, next_line_corner,
                    layer.output_columns, layer.output_columns == 1, rows_left - 16'd1, rows_left == 2};
    end else begin
      next_place = {top_row_o, left_column_o + {2'b0, layer.column_step}, corner_o + {2'b0, layer.column_step},
                    line_corner, columns_left - 16'd1, columns_left == 2, rows_left, last_row};
    end
  end

  assign advances = start_i || (step_i && (last_pass_i || !pass_ends_o));

  always_ff @(posedge clk_i) begin
    if (start_i || (advances && last_pixel_o)) {first_column_q, first_corner_q} <= {first_column, first_corner};
  end

  if (HELD_PIXELS == 1) begin : single
    assign {pass_begins_o, pass_ends_o} = 2'b11;
    always_ff @(posedge clk_i) if (advances) place_q <= next_place;
  end else begin : blocks
    logic [PLACE_BITS-1:0] block_q;  // the place of its first pixel
    logic [12:0] left_q;
    logic block_full_q;
    assign pass_ends_o = block_full_q || last_pixel_o;

    always_ff @(posedge clk_i) begin
      if (start_i || step_i) begin
        place_q       <= advances ? next_place : block_q;
        pass_begins_o <= start_i || pass_ends_o;
        left_q        <= start_i || pass_ends_o ? layer.held_pixels : left_q - 13'd1;
        block_full_q  <= start_i || pass_ends_o ? layer.held_pixels == 1 : left_q == 2;
      end
      if (start_i || (advances && pass_ends_o)) block_q <= next_place;
    end
  end
endmodule
