// Adds the query's votes to those for a new exemplar, a quad of 32 dimensions a cycle, however wide the
// encoder is. A quad of the exemplar so far comes out three cycles after its step.
module hd_votes #(
    parameter integer QUADS = 128
) (
    input  logic        clk_i,
    input  logic        rst_ni,

    input  logic        start_i,
    input  logic        first_step_i,
    input  logic        odd_votes_i,  // with this one
    input  logic [10:0] quads_i,
    output logic        step_o,
    output logic [10:0] quad_o,
    input  logic [31:0] query_i,  // that quad of it, a cycle after the step

    output logic        valid_o,
    output logic        last_o,
    output logic [31:0] bits_o
);
  localparam integer WORDS = arithmetic_pkg::larger(2, QUADS);

  logic last_quad;
  logic [2:0] stepped_q, ended_q;
  logic [$clog2(WORDS)-1:0] read_q, write_q;
  logic [31:0] query_q;
  logic [16*32-1:0] old_counts, new_counts;

  countdown #(.BITS(11)) quad_loop (.*, .count_i(quads_i), .step_i(step_o), .last_o(last_quad));
  assign {valid_o, last_o} = {stepped_q[2], ended_q[2]};

  always_ff @(posedge clk_i) begin
    if (step_o) {step_o, quad_o} <= {!last_quad, quad_o + 11'd1};
    if (start_i) {step_o, quad_o} <= {1'b1, 11'b0};
    stepped_q <= {stepped_q[1:0], step_o};
    ended_q   <= {ended_q[1:0], step_o && last_quad};
    {read_q, write_q} <= {quad_o[$clog2(WORDS)-1:0], read_q};
    if (stepped_q[0]) query_q <= query_i;
    if (!rst_ni) {step_o, stepped_q, ended_q} <= 0;
  end

  // A count is 2^15, plus the ones, less the ones that a majority needs: so its top bit is the majority.
  // That need grows with every other vote, and an odd dimension wins a tie.
  for (genvar index = 0; index < 32; index++) begin : dimension
    localparam logic ODD = index % 2 == 1;
    logic needs_more;
    logic [15:0] old_count, change_less_one;
    assign needs_more      = odd_votes_i == ODD;
    assign old_count       = first_step_i ? 16'h7fff + 16'(ODD) : old_counts[16*index+:16];
    assign change_less_one = {{15{needs_more || !query_q[index]}}, needs_more == query_q[index]};
    // As a subtraction, it takes one LUT a bit (see lane_pkg::add_terms).
    assign new_counts[16*index+:16] = change_less_one - ~old_count;
    always_ff @(posedge clk_i) if (stepped_q[1]) bits_o[index] <= new_counts[16*index+15];
  end

  ram #(.WIDTH(16 * 32), .WORDS(WORDS), .LANE_BITS(16 * 32), .ULTRA(0)) counts (
      .clk_i,
      .read_i      (stepped_q[0]),
      .read_word_i (read_q),
      .data_o      (old_counts),
      .write_i     (stepped_q[1]),
      .write_word_i(write_q),
      .data_i      (new_counts)
  );
endmodule
