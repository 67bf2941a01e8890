// The hyperdimensional classifier. A descriptor that executes encodes one time step, then either adds its
// distances to the window's sums and outputs those, or adds its votes to a new exemplar and outputs that.
// One that does not execute loads positions, levels and exemplars.
module hd #(
    parameter integer BUS_BYTES      = 64,
    parameter integer BURST_BYTES    = 4096,
    parameter integer LANE_TYPE      = lane_pkg::SHIFT,
    parameter integer DIMENSIONS     = 4096,
    parameter integer MAX_FEATURES   = 512,
    parameter integer MAX_CLASSES    = 128,
    parameter integer ENCODER_BITS   = 16,
    parameter integer DECODER_BITS   = 128,
    parameter integer SHARED_ENCODER = 1,
    localparam integer SLICE_BITS = ENCODER_BITS > 8 ? ENCODER_BITS : 8
) (
`include "engine_ports.svh"
    ,
    output logic                  trace_slice_valid_o,
    output logic [SLICE_BITS-1:0] trace_slice_o
);
`include "core_signals.svh"
  localparam integer QUADS = arithmetic_pkg::ceil_div(DIMENSIONS, 32);
  localparam integer ENCODERS = SHARED_ENCODER != 0 ? 1 : 2;

  /* verilator lint_off UNUSEDSIGNAL */  // of the votes, only whether they are odd matters
  interface_pkg::hd_t task_fields;
  /* verilator lint_on UNUSEDSIGNAL */
  assign task_fields = descriptor[interface_pkg::HD_OFFSET+:interface_pkg::HD_BITS];
  assign legal = arithmetic_pkg::counts_up_to(32'(task_fields.features), MAX_FEATURES) &&
                 arithmetic_pkg::counts_up_to(32'(task_fields.slices), DIMENSIONS / SLICE_BITS) &&
                 arithmetic_pkg::counts_up_to(32'(task_fields.words), DIMENSIONS / DECODER_BITS) &&
                 arithmetic_pkg::counts_up_to(32'(task_fields.exemplar_quads), QUADS) &&
                 arithmetic_pkg::counts_up_to(32'(task_fields.classes), MAX_CLASSES);

  // A second encoder serves training alone. The one load of positions and levels fills both.
  logic [ENCODERS-1:0] steps, valids, lasts;
  logic [SLICE_BITS*ENCODERS-1:0] slices;
  logic in_second;
  assign in_second = ENCODERS > 1 && task_fields.train;

  for (genvar index = 0; index < ENCODERS; index++) begin : path
    logic chosen;
    assign chosen = in_second == (index == 1);
    hd_encoder #(
        .BUS_BYTES(BUS_BYTES), .LANE_TYPE(LANE_TYPE), .DIMENSIONS(DIMENSIONS), .MAX_FEATURES(MAX_FEATURES),
        .BITS(ENCODER_BITS)
    ) encoder (
        .*,
        .decoded_i       (decoded),
        .features_beat_i (load_beat[0] && executes && chosen),
        .positions_beat_i(load_beat[0] && !executes),
        .levels_beat_i   (load_beat[1]),
        .beat_i          (m_axi_rdata),
        .start_i         (start && chosen),
        .features_i      (task_fields.features),
        .slices_i        (task_fields.slices),
        .step_o          (steps[index]),
        .valid_o         (valids[index]),
        .last_o          (lasts[index]),
        .bits_o          (slices[SLICE_BITS*index+:SLICE_BITS])
    );
  end

  logic encoding, slice_valid, encoded;
  logic [SLICE_BITS-1:0] slice;
  assign {encoding, slice_valid, encoded} = {steps != 0, valids != 0, lasts != 0};
  assign slice = in_second ? slices[SLICE_BITS*(ENCODERS-1)+:SLICE_BITS] : slices[SLICE_BITS-1:0];
  assign {trace_slice_valid_o, trace_slice_o} = {slice_valid, slice};

  logic comparing, sum_valid, sum_last;
  logic [12:0] compared_word;
  logic [31:0] sum;
  logic [DECODER_BITS-1:0] query_word;

  hd_decoder #(
      .BUS_BYTES(BUS_BYTES), .DIMENSIONS(DIMENSIONS), .MAX_CLASSES(MAX_CLASSES), .BITS(DECODER_BITS)
  ) decoder (
      .*,
      .decoded_i       (decoded),
      .exemplars_beat_i(load_beat[2]),
      .beat_i          (m_axi_rdata),
      .start_i         (encoded && !task_fields.train),
      .first_step_i    (task_fields.first_step),
      .classes_i       (task_fields.classes),
      .words_i         (task_fields.words),
      .pitch_i         (task_fields.exemplar_pitch),
      .step_o          (comparing),
      .word_o          (compared_word),
      .query_i         (query_word),
      .valid_o         (sum_valid),
      .last_o          (sum_last),
      .sum_o           (sum)
  );

  logic voting, quad_valid, quad_last;
  logic [10:0] voted_quad;
  logic [31:0] query_quad, exemplar_quad;

  hd_votes #(.QUADS(QUADS)) votes (
      .*,
      .start_i     (encoded && task_fields.train),
      .first_step_i(task_fields.first_step),
      .odd_votes_i (task_fields.votes[0]),
      .quads_i     (task_fields.exemplar_quads),
      .step_o      (voting),
      .quad_o      (voted_quad),
      .query_i     (query_quad),
      .valid_o     (quad_valid),
      .last_o      (quad_last),
      .bits_o      (exemplar_quad)
  );

  // The query is the encoded vector.
  localparam integer QUERY_BITS = arithmetic_pkg::larger(32, arithmetic_pkg::larger(SLICE_BITS, DECODER_BITS));
  localparam integer QUERY_WORDS = arithmetic_pkg::larger(2, arithmetic_pkg::ceil_div(DIMENSIONS, QUERY_BITS));
  localparam integer QUERY_SLICES = QUERY_BITS / SLICE_BITS;
  logic [$clog2(QUERY_WORDS*QUERY_SLICES)-1:0] slice_q;
  logic [31:0] query_bit;
  logic [$clog2(QUERY_BITS)-1:0] query_bit_q;
  logic [QUERY_BITS-1:0] query;
  assign query_bit  = voting ? 32 * 32'(voted_quad) : DECODER_BITS * 32'(compared_word);
  assign query_word = query[32'(query_bit_q)/DECODER_BITS*DECODER_BITS+:DECODER_BITS];
  assign query_quad = query[32'(query_bit_q)/32*32+:32];

  always_ff @(posedge clk_i) begin
    query_bit_q <= query_bit[$clog2(QUERY_BITS)-1:0];
    if (slice_valid) slice_q <= slice_q + 1;
    if (start) slice_q <= 0;
  end

  ram #(.WIDTH(QUERY_BITS), .WORDS(QUERY_WORDS), .LANE_BITS(SLICE_BITS), .ULTRA(0)) query_ram (
      .clk_i,
      .read_i      (comparing || voting),
      .read_word_i ($clog2(QUERY_WORDS)'(query_bit / QUERY_BITS)),
      .data_o      (query),
      .write_i     (QUERY_SLICES'(slice_valid) << 32'(slice_q) % QUERY_SLICES),
      .write_word_i($clog2(QUERY_WORDS)'(32'(slice_q) / QUERY_SLICES)),
      .data_i      ({QUERY_SLICES{slice}})
  );

  assign produced = sum_valid || quad_valid;

  output_buffer #(.BUS_BYTES(BUS_BYTES), .ITEM_BYTES(4), .ITEMS(arithmetic_pkg::larger(MAX_CLASSES, QUADS))) outputs (
      .*,
      .start_i  (start),
      .push_i   (produced),
      .item_i   (sum_valid ? sum : exemplar_quad),
      .last_i   (sum_last || quad_last),
      .done_o   (done),
      .fetch_i  (fetch),
      .fetched_o(fetched),
      .word_o   (fetched_word)
  );

  logic [31:0] vote_bytes;
  assign vote_bytes = quad_valid ? 64 : 0;

  engine_shell #(.BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES)) shell (
      .*,
      .tile_valid_i      (1'b0),
      .tile_address_i    (32'd0),
      .tile_beats_i      (28'd0),
      .busy_i            (encoding || comparing || voting),
      .awaiting_tile_i   (1'b0),
      .lane_ops_i        (32'd0),
      .byte_ops_i        (32'd0),
      .bit_ops_i         (encoding ? ENCODER_BITS : comparing ? DECODER_BITS : 0),
      .multiplies_i      (32'd0),
      .data_read_bytes_i (32'(encoding) + vote_bytes + (sum_valid ? 4 : 0)),
      .data_write_bytes_i(vote_bytes + (sum_valid ? 8 : quad_valid ? 4 : 0)),
      .table_read_bytes_i(encoding ? SLICE_BITS / 4 : comparing ? DECODER_BITS / 8 : 0),
      .awaiting_frame_i  (1'b0),
      .frame_begins_i    (1'b0),
      .captured_frame_i  (32'd0),
      .dropped_frames_i  (32'd0)
  );
endmodule
