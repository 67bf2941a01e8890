// Encodes the features BITS dimensions at a time: it binds each feature's position to its level by XOR, and
// bundles them by majority. The tables hold slices of at least a byte, so a narrower encoder passes over each
// slice several times. A slice comes out five cycles after its last step.
module hd_encoder #(
    parameter integer BUS_BYTES    = 64,
    parameter integer LANE_TYPE    = lane_pkg::SHIFT,
    parameter integer DIMENSIONS   = 4096,
    parameter integer MAX_FEATURES = 512,
    parameter integer BITS         = 16,
    localparam integer SLICE_BITS = BITS > 8 ? BITS : 8
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   decoded_i,
    input  logic                   features_beat_i,
    input  logic                   positions_beat_i,  // stored slice by slice, as are the levels
    input  logic                   levels_beat_i,
    input  logic [8*BUS_BYTES-1:0] beat_i,

    input  logic                   start_i,
    input  logic [12:0]            features_i,
    input  logic [12:0]            slices_i,
    output logic                   step_o,

    output logic                   valid_o,
    output logic                   last_o,
    output logic [SLICE_BITS-1:0]  bits_o
);
  localparam integer SLICES = DIMENSIONS / SLICE_BITS;
  localparam integer PASSES = SLICE_BITS / BITS;
  localparam integer FEATURE_BITS = lane_pkg::activation_bits(LANE_TYPE);
  localparam integer COUNT_BITS = $clog2(MAX_FEATURES + 1);

  logic [12:0] feature_q, slice_q, lookup_slice;
  logic [2:0] dimension_q, counted_dimension;  // a pass's first, within its slice
  logic [23:0] position_q;
  logic last_feature, last_slice, pass_ends, slice_ends, all_end, lookup, rewind, count, count_first;
  logic [FEATURE_BITS-1:0] feature;
  logic [SLICE_BITS-1:0] position, level;

  countdown #(.BITS(13)) feature_loop (.*, .count_i(features_i), .step_i(step_o), .last_o(last_feature));
  countdown #(.BITS(13)) slice_loop (.*, .count_i(slices_i), .step_i(slice_ends), .last_o(last_slice));

  assign pass_ends  = step_o && last_feature;
  assign slice_ends = pass_ends && (PASSES == 1 || dimension_q == 3'(8 - BITS));
  assign all_end    = slice_ends && last_slice;

  always_ff @(posedge clk_i) begin
    if (step_o) feature_q <= pass_ends ? 0 : feature_q + 1;
    if (pass_ends) dimension_q <= dimension_q + 3'(BITS);
    if (slice_ends) slice_q <= slice_q + 1;
    if (all_end) step_o <= 0;
    if (lookup) position_q <= position_q + 1 - (PASSES > 1 && rewind ? 24'(features_i) : 0);
    if (start_i) {step_o, feature_q, dimension_q, slice_q, position_q} <= {1'b1, 53'b0};
    if (!rst_ni) step_o <= 0;
  end

  delay_line #(.BITS(15), .CYCLES(2)) to_lookup (
      .*,
      .data_i({step_o, pass_ends && !slice_ends, slice_q}),
      .data_o({lookup, rewind, lookup_slice})
  );
  delay_line #(.BITS(5), .CYCLES(4)) to_count (
      .*,
      .data_i({step_o, feature_q == 0, dimension_q}),
      .data_o({count, count_first, counted_dimension})
  );
  delay_line #(.BITS(2), .CYCLES(5)) to_output (.*, .data_i({slice_ends, all_end}), .data_o({valid_o, last_o}));

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(FEATURE_BITS / 8), .ROWS(MAX_FEATURES)) features (
      .*,
      .seek_i    (decoded_i),
      .seek_row_i(24'd0),
      .write_i   (features_beat_i),
      .read_i    (step_o),
      .row_i     (24'(feature_q)),
      .data_o    (feature)
  );
  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(SLICE_BITS / 8), .ROWS(SLICES * MAX_FEATURES)) positions (
      .*,
      .seek_i    (decoded_i),
      .seek_row_i(24'd0),
      .write_i   (positions_beat_i),
      .read_i    (lookup),
      .row_i     (position_q),
      .data_o    (position)
  );
  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(SLICE_BITS / 8), .ROWS(SLICES * 256)) levels (
      .*,
      .seek_i    (decoded_i),
      .seek_row_i(24'd0),
      .write_i   (levels_beat_i),
      .read_i    (lookup),
      .row_i     (24'({lookup_slice, lane_pkg::to_byte(LANE_TYPE, 32'(feature))})),
      .data_o    (level)
  );

  // A count starts as far below its top bit as the dimension needs ones, so that bit is the majority.
  // A tie gives 1 in odd dimensions and 0 in even ones.
  localparam logic [COUNT_BITS-1:0] BELOW_TOP = {COUNT_BITS{1'b1}} >> 1;
  logic [COUNT_BITS-1:0] even_start_q, odd_start_q;
  always_ff @(posedge clk_i) begin
    even_start_q <= BELOW_TOP & ~(COUNT_BITS'(features_i >> 1));
    odd_start_q  <= BELOW_TOP & ~(COUNT_BITS'((features_i - 13'd1) >> 1));
  end

  logic [BITS-1:0] bound;
  assign bound = BITS'((position ^ level) >> (counted_dimension & 3'(SLICE_BITS - BITS)));

  for (genvar index = 0; index < BITS; index++) begin : dimension
    logic [COUNT_BITS-1:0] ones_q, first_ones;
    assign first_ones = (BITS == 1 ? counted_dimension[0] : index % 2 == 1) ? odd_start_q : even_start_q;
    always_ff @(posedge clk_i) if (count) ones_q <= (count_first ? first_ones : ones_q) + COUNT_BITS'(bound[index]);
    assign bits_o[SLICE_BITS-BITS+index] = ones_q[COUNT_BITS-1];
  end

  if (PASSES > 1) begin : serial
    logic [SLICE_BITS-BITS-1:0] earlier_q;  // the bits of the passes before this one
    always_ff @(posedge clk_i) if (count && count_first) earlier_q <= bits_o[SLICE_BITS-1:BITS];
    assign bits_o[SLICE_BITS-BITS-1:0] = earlier_q;
  end
endmodule
