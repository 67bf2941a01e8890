// Adds each exemplar's Hamming distance from the query to its sum over the window. A class's sum comes
// out six cycles after its last word's step.
module hd_decoder #(
    parameter integer BUS_BYTES   = 64,
    parameter integer DIMENSIONS  = 4096,
    parameter integer MAX_CLASSES = 128,
    parameter integer BITS        = 128
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   decoded_i,
    input  logic                   exemplars_beat_i,
    input  logic [8*BUS_BYTES-1:0] beat_i,

    input  logic                   start_i,
    input  logic                   first_step_i,
    input  logic [12:0]            classes_i,
    input  logic [12:0]            words_i,
    input  logic [12:0]            pitch_i,
    output logic                   step_o,
    output logic [12:0]            word_o,
    input  logic [BITS-1:0]        query_i,  // that word of it, a cycle after the step

    output logic                   valid_o,
    output logic                   last_o,
    output logic [31:0]            sum_o
);
  // Each exemplar starts on a beat, so that a trained one can be stored behind the others.
  localparam integer ALIGN_BITS = arithmetic_pkg::larger(8 * BUS_BYTES, BITS);
  localparam integer MAX_PITCH = arithmetic_pkg::ceil_div(DIMENSIONS, ALIGN_BITS) * ALIGN_BITS / BITS;
  localparam integer SUMS = arithmetic_pkg::larger(2, MAX_CLASSES);

  logic [23:0] exemplar_q;
  logic last_word, last_class, class_ends, all_end, add, add_first, add_ends, add_last;
  logic [2:0] stepped_q;
  logic [BITS-1:0] exemplar, query_q;

  countdown #(.BITS(13)) word_loop (.*, .count_i(words_i), .step_i(step_o), .last_o(last_word));
  countdown #(.BITS(13)) class_loop (.*, .count_i(classes_i), .step_i(class_ends), .last_o(last_class));

  assign class_ends = step_o && last_word;
  assign all_end    = class_ends && last_class;

  always_ff @(posedge clk_i) begin
    if (step_o) word_o <= class_ends ? 0 : word_o + 1;
    if (class_ends) exemplar_q <= exemplar_q + 24'(pitch_i);
    if (all_end) step_o <= 0;
    if (start_i) {step_o, word_o, exemplar_q} <= {1'b1, 37'b0};
    if (!rst_ni) step_o <= 0;
  end

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(BITS / 8), .ROWS(MAX_CLASSES * MAX_PITCH)) exemplars (
      .*,
      .seek_i    (decoded_i),
      .seek_row_i(24'd0),
      .write_i   (exemplars_beat_i),
      .read_i    (step_o),
      .row_i     (exemplar_q + 24'(word_o)),
      .data_o    (exemplar)
  );

  delay_line #(.BITS(4), .CYCLES(4)) to_add (
      .*,
      .data_i({step_o, word_o == 0, class_ends, all_end}),
      .data_o({add, add_first, add_ends, add_last})
  );

  // The differing bits are counted in two cycles: within each group, and then over the groups.
  localparam integer GROUPS = BITS > 512 ? 16 : arithmetic_pkg::ceil_div(BITS, 32);
  localparam integer GROUP_BITS = BITS / GROUPS;
  localparam integer COUNT_BITS = $clog2(GROUP_BITS + 1);

  function automatic logic [COUNT_BITS*GROUPS-1:0] counts(input logic [BITS-1:0] bits);
    integer group, index;
    logic [COUNT_BITS-1:0] ones;
    for (group = 0; group < GROUPS; group = group + 1) begin
      ones = 0;
      for (index = 0; index < GROUP_BITS; index = index + 1) ones = ones + COUNT_BITS'(bits[GROUP_BITS*group+index]);
      counts[COUNT_BITS*group+:COUNT_BITS] = ones;
    end
  endfunction

  function automatic logic [15:0] total(input logic [COUNT_BITS*GROUPS-1:0] terms);
    integer group;
    total = 0;
    for (group = 0; group < GROUPS; group = group + 1) total = total + 16'(terms[COUNT_BITS*group+:COUNT_BITS]);
  endfunction

  logic [$clog2(SUMS)-1:0] read_q, write_q;
  logic [COUNT_BITS*GROUPS-1:0] counts_q;
  logic [15:0] differing_q, distance_q;
  logic [31:0] earlier, sum;
  logic summing_q, summing_last_q;

  assign sum = (first_step_i ? 0 : earlier) + 32'(distance_q);

  ram #(.WIDTH(32), .WORDS(SUMS), .LANE_BITS(32), .ULTRA(0)) sums (
      .clk_i,
      .read_i      (add_ends),
      .read_word_i (read_q),
      .data_o      (earlier),
      .write_i     (summing_q),
      .write_word_i(write_q),
      .data_i      (sum)
  );

  always_ff @(posedge clk_i) begin
    stepped_q <= {stepped_q[1:0], step_o};
    if (stepped_q[0]) query_q <= query_i;
    if (stepped_q[1]) counts_q <= counts(exemplar ^ query_q);
    if (stepped_q[2]) differing_q <= total(counts_q);
    if (add) distance_q <= (add_first ? 0 : distance_q) + differing_q;
    if (add_ends) begin
      read_q  <= read_q + 1;
      write_q <= read_q;
    end
    if (summing_q) sum_o <= sum;
    if (start_i) read_q <= 0;
    {summing_q, summing_last_q, valid_o, last_o} <= rst_ni ? {add_ends, add_last, summing_q, summing_last_q} : 4'b0;
  end
endmodule
