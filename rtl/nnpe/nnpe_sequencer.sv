// Walks a layer, from the outermost loop: groups of output channels, blocks of output pixels, kernel rows, their
// taps, the vectors of a tap, and a block's pixels. The descriptor holds every product, so it needs only adders.
// A step reads a run of adjacent inputs from each of the kernel rows that it packs.
module nnpe_sequencer #(
    parameter integer UNITS           = 8,
    parameter integer LANES           = 256,
    parameter integer UNALIGNED_LANES = 248,  // that a step takes where pixels do not start on a bank
    parameter integer POOL_LANES      = 64,
    parameter integer HELD_PIXELS     = 1,
    parameter integer RUNS            = 1
) (
    input  logic               clk_i,
    input  logic               rst_ni,
    input  logic               start_i,
    input  logic [interface_pkg::NNPE_BITS-1:0] layer_i,
    input  logic               ready_i,

    output logic               running_o,
    output logic               step_o,
    output logic               pass_begins_o,
    output logic               pass_ends_o,
    output logic               sum_begins_o,
    output logic               sum_ends_o,
    output logic               group_ends_o,
    output logic               layer_ends_o,

    output logic [27*RUNS-1:0] run_offsets_o,  // from the first run; these hold for a whole layer
    output logic [27*RUNS-1:0] addresses_o,
    output logic [RUNS-1:0]    runs_o,         // that take part in this step
    output logic [RUNS-1:0]    inside_o,       // of those, the ones whose row is in the image
    output logic signed [26:0] column_o,       // of a run's first input in its row
    output logic [10:0]        run_lanes_o,
    output logic [10:0]        lanes_o,        // of all runs
    output logic [8:0]         outputs_o,      // channels in this group
    output logic [24:0]        output_offset_o
);
  /* verilator lint_off UNUSEDSIGNAL */  // the rest is for the datapath
  interface_pkg::nnpe_t layer;
  /* verilator lint_on UNUSEDSIGNAL */
  assign layer = layer_i;

  // These follow from the descriptor alone, and settle before the start.
  logic [10:0] step_lanes_q;
  logic [8:0] group_size;
  logic [3:0] packed_rows;
  logic one_vector_q;  // covers a tap
  assign group_size  = layer.maximum ? 9'(POOL_LANES) : 9'(UNITS);
  assign packed_rows = RUNS == 1 ? 4'd1 : layer.packed_rows;

  always_ff @(posedge clk_i) begin
    step_lanes_q <= layer.unaligned ? 11'(UNALIGNED_LANES) : 11'(LANES);
    one_vector_q <= layer.pool || layer.span <= 25'(step_lanes_q);
  end

  logic [17:0] channel_q, channels_left_q, next_channel;
  logic [24:0] span_left_q;
  logic [11:0] kernel_rows_left_q, taps_left_q;
  // From the window's corner, in addresses: to the kernel row, the tap and the vector. Then the last two in columns.
  logic [26:0] line_offset_q, tap_offset_q, kernel_offset_q, tap_column_q, column_offset_q;
  logic [26:0] left_column, corner;
  logic [17:0] kernel_row_q, top_row;
  logic last_vector_q, last_tap_q, last_kernel_row_q, row_ends, last_column, last_pixel, last_group, next_pass;

  assign step_o       = running_o && ready_i;
  assign next_pass    = step_o && pass_ends_o;
  assign row_ends     = last_vector_q && last_tap_q;
  assign sum_ends_o   = row_ends && last_kernel_row_q;
  assign group_ends_o = sum_ends_o && last_pixel;
  assign last_group   = channels_left_q <= 18'(group_size);
  assign layer_ends_o = group_ends_o && last_group;
  assign next_channel = start_i ? 0 : channel_q + 18'(group_size);
  assign outputs_o    = last_group ? channels_left_q[8:0] : group_size;
  assign run_lanes_o  = layer.pool ? 11'(outputs_o) : last_vector_q ? span_left_q[10:0] : step_lanes_q;
  assign column_o     = left_column + column_offset_q;

  nnpe_windows #(.HELD_PIXELS(HELD_PIXELS)) windows (
      .*,
      .step_i       (step_o),
      .last_pass_i  (sum_ends_o),
      .shift_i      (layer.pool ? group_size : 9'd0),
      .last_column_o(last_column),
      .last_pixel_o (last_pixel),
      .top_row_o    (top_row),
      .left_column_o(left_column),
      .corner_o     (corner)
  );

  // Only whole kernel rows are packed.
  logic [3:0] rows;
  logic [10:0] packed_lanes;
  assign rows         = RUNS > 1 && last_kernel_row_q ? kernel_rows_left_q[3:0] : packed_rows;
  assign packed_lanes = 11'(arithmetic_pkg::product(32'(layer.span), 16'(rows)));
  assign lanes_o      = packed_rows == 1 ? run_lanes_o : packed_lanes;

  for (genvar run = 0; run < RUNS; run++) begin : kernel_row
    logic [26:0] offset_q;
    always_ff @(posedge clk_i) offset_q <= 27'(arithmetic_pkg::product(32'(layer.row_length), 16'(run)));
    assign run_offsets_o[27*run+:27] = offset_q;
    assign addresses_o[27*run+:27]   = corner + kernel_offset_q + offset_q;
    assign runs_o[run]               = rows > run;
    assign inside_o[run]             = runs_o[run] && top_row + kernel_row_q + 18'(run) < 18'(layer.input_rows);
  end

  always_ff @(posedge clk_i) begin
    if (start_i || next_pass) begin
      sum_begins_o <= start_i || sum_ends_o;
      if (start_i || last_vector_q) begin
        {span_left_q, last_vector_q} <= {layer.span, one_vector_q};
      end else begin
        span_left_q     <= span_left_q - 25'(step_lanes_q);
        last_vector_q   <= span_left_q <= 25'({step_lanes_q, 1'b0});
        column_offset_q <= column_offset_q + 27'(step_lanes_q);
        kernel_offset_q <= kernel_offset_q + 27'(step_lanes_q);
      end

      if (start_i || row_ends) begin
        {taps_left_q, last_tap_q}       <= {layer.taps, layer.taps == 1};
        {tap_column_q, column_offset_q} <= 0;
      end else if (last_vector_q) begin
        {taps_left_q, last_tap_q}       <= {taps_left_q - 12'd1, taps_left_q == 2};
        {tap_column_q, column_offset_q} <= {2{tap_column_q + {2'b0, layer.tap_step}}};
        {tap_offset_q, kernel_offset_q} <= {2{tap_offset_q + {2'b0, layer.tap_step}}};
      end

      if (start_i || sum_ends_o) begin
        {kernel_row_q, line_offset_q, tap_offset_q, kernel_offset_q} <= 0;
        kernel_rows_left_q <= layer.kernel_rows;
        last_kernel_row_q  <= layer.kernel_rows <= 12'(packed_rows);
      end else if (row_ends) begin
        {line_offset_q, tap_offset_q, kernel_offset_q} <= {3{line_offset_q + {2'b0, layer.kernel_step}}};
        kernel_row_q       <= kernel_row_q + {6'b0, layer.kernel_row_step};
        kernel_rows_left_q <= kernel_rows_left_q - 12'(packed_rows);
        last_kernel_row_q  <= kernel_rows_left_q <= 12'({packed_rows, 1'b0});
      end
    end

    if (start_i || (step_o && group_ends_o)) begin
      running_o       <= start_i || !last_group;
      channel_q       <= next_channel;
      channels_left_q <= start_i ? layer.output_channels : channels_left_q - 18'(group_size);
      output_offset_o <= 25'(next_channel);
    end else if (step_o && sum_ends_o) begin
      output_offset_o <= output_offset_o + (last_column ? layer.output_row_step : layer.output_pitch);
    end
    if (!rst_ni) running_o <= 0;
  end
endmodule
