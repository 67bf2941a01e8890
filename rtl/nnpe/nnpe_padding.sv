// Prepares a vector for the lanes: elements outside the image become the pad value, and lanes that take no
// part become zero. The step's place comes four cycles before its elements, and the result one cycle after.
module nnpe_padding #(
    parameter integer LANES        = 256,
    parameter integer ELEMENT_BITS = 8,
    parameter integer RUNS         = 1
) (
    input  logic               clk_i,
    input  logic               rst_ni,
    input  logic               valid_i,
    input  logic signed [26:0] column_i,
    input  logic [RUNS-1:0]    runs_i,
    input  logic [RUNS-1:0]    inside_i,
    input  logic [10:0]        run_lanes_i,
    input  logic [24:0]        row_length_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the first run starts at lane 0
    input  logic [11*RUNS-1:0] first_lanes_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic [ELEMENT_BITS-1:0]       pad_value_i,
    input  logic [ELEMENT_BITS*LANES-1:0] vector_i,
    output logic [ELEMENT_BITS*LANES-1:0] vector_o
);
  localparam integer QUAD_BITS = 4 * ELEMENT_BITS;

  logic next_valid, valid_q;
  logic [RUNS-1:0] runs, inside_image;
  logic [10:0] first, limit, lanes, shorter;  // the image lies in a run's lanes [first, limit)

  // In a concatenation, Yosys 0.23 would ignore these casts of a function's result.
  logic [10:0] step_first, step_limit;
  assign step_first = 11'(arithmetic_pkg::clamp(-(32'(column_i)), 0, LANES));
  assign step_limit = 11'(arithmetic_pkg::clamp(32'(row_length_i) - 32'(column_i), 0, LANES));
  assign shorter    = limit < lanes ? limit : lanes;

  delay_line #(.BITS(34 + 2 * RUNS), .CYCLES(3)) to_bounds (
      .*,
      .data_i({valid_i, runs_i, inside_i, run_lanes_i, step_first, step_limit}),
      .data_o({next_valid, runs, inside_image, lanes, first, limit})
  );
  always_ff @(posedge clk_i) valid_q <= rst_ni && next_valid;

  // Ones in lanes [from, to).
  function automatic logic [LANES-1:0] between(input logic [10:0] from, input logic [10:0] to);
    between = {LANES{1'b1}} << from & ~({LANES{1'b1}} << to);
  endfunction

  for (genvar index = 0; index < RUNS; index++) begin : run
    logic [10:0] start, first_q, limit_q, end_q;
    logic [LANES-1:0] used, image;  // by this run and those before it
    assign start = index == 0 ? 11'd0 : first_lanes_i[11*index+:11];

    always_ff @(posedge clk_i) begin
      first_q <= start + first;
      limit_q <= inside_image[index] ? start + shorter : 11'd0;
      end_q   <= runs[index] ? start + lanes : 11'd0;
    end

    if (index == 0) begin : alone
      assign {used, image} = {between(start, end_q), between(first_q, limit_q)};
    end else begin : beside
      assign used  = run[index-1].used | between(start, end_q);
      assign image = run[index-1].image | between(first_q, limit_q);
    end
  end

  function automatic logic [QUAD_BITS-1:0] widened(input logic [3:0] mask);
    widened = {{ELEMENT_BITS{mask[3]}}, {ELEMENT_BITS{mask[2]}}, {ELEMENT_BITS{mask[1]}}, {ELEMENT_BITS{mask[0]}}};
  endfunction

  for (genvar index = 0; index < LANES / 4; index++) begin : quad
    logic [QUAD_BITS-1:0] image, border;
    assign image  = widened(run[RUNS-1].image[4*index+:4]);
    assign border = widened(run[RUNS-1].used[4*index+:4] & ~run[RUNS-1].image[4*index+:4]);
    always_ff @(posedge clk_i) begin
      if (valid_q) begin
        vector_o[QUAD_BITS*index+:QUAD_BITS] <= vector_i[QUAD_BITS*index+:QUAD_BITS] & image | {4{pad_value_i}} & border;
      end
    end
  end
endmodule
