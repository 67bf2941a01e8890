// What the Booth multipliers are measured against: a signed product in STAGES cycles, and a new one in each.
// It is a sum of shifted rows, so that no tool maps it to a DSP block.
module parallel_multiplier #(
    parameter integer BITS   = 8,
    parameter integer STAGES = 4  // divides BITS
) (
    input  logic              clk_i,
    input  logic [BITS-1:0]   x_i,
    input  logic [BITS-1:0]   y_i,
    output logic [2*BITS-1:0] product_o
);
  localparam integer ROWS = BITS / STAGES;

  for (genvar index = 0; index < STAGES; index++) begin : stage
    /* verilator lint_off UNUSEDSIGNAL */  // earlier stages have used up their bits of y
    logic [BITS-1:0] x, y;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [2*BITS-1:0] so_far, total, sum_q;

    // A row with its sign bit inverted is too large by a constant, which the first stage takes off for all of them.
    if (index == 0) begin : first
      assign {x, y, so_far} = {x_i, y_i, 1'b1, (BITS - 1)'(1), BITS'(0)};
    end else begin : later
      always_ff @(posedge clk_i) {x, y} <= {stage[index-1].x, stage[index-1].y};
      assign so_far = stage[index-1].sum_q;
    end

    always_comb begin
      total = so_far;
      for (integer row = ROWS * index; row < ROWS * (index + 1); row++) begin
        total = total + ({BITS'(0), (x & {BITS{y[row]}}) ^ {row != BITS - 1, {BITS - 1{row == BITS - 1}}}} << row);
      end
    end

    always_ff @(posedge clk_i) sum_q <= total;
  end

  assign product_o = stage[STAGES-1].sum_q;
endmodule
