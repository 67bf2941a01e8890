// A vector unit of binary, ternary, Booth or fixed-point lanes. Its sum follows its last step's products after
// stream_pkg::adding_cycles. Only Booth lanes take more than a cycle for their products.
//
// A negative binary or ternary weight inverts its activation, as in an offset lane. On one bit that is an XNOR, and the
// leaf a population count. Such weights come as a plane of signs, and above it one of those that are not zero.
module dot_unit #(
    parameter integer LANE_TYPE  = stream_pkg::BINARY,
    parameter integer LANES      = 64,
    parameter integer IN_BITS    = 1,   // signed in fixed point, and otherwise unsigned
    parameter integer SUM_BITS   = 8,
    parameter integer SCALES     = 0,   // each step's sum is multiplied by scale_i
    localparam integer WEIGHT_BITS = stream_pkg::weight_bits(LANE_TYPE, IN_BITS),
    localparam integer STAGES = stream_pkg::adding_cycles(LANE_TYPE, LANES, IN_BITS, 2, SCALES)
) (
    input  logic                         clk_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each serves only some units
    input  logic                         rst_ni,
    input  logic [6:0]                   scale_i,  // at the stage before the accumulator
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                         begin_i,
    input  logic [IN_BITS*LANES-1:0]     activations_i,
    input  logic [WEIGHT_BITS*LANES-1:0] weights_i,
    output logic                         ready_o,
    input  logic [STAGES-1:0]            valid_i,  // bit n: stage n has a step to take
    input  logic                         first_i,  // at the accumulator
    output logic [SUM_BITS-1:0]          sum_o
);
  /*verilator no_inline_module*/
  localparam integer LEAF_LANES = stream_pkg::leaf_lanes(LANE_TYPE, IN_BITS);
  localparam integer LEAVES = arithmetic_pkg::ceil_div(LANES, LEAF_LANES);
  localparam integer LEAF_BITS = IN_BITS + (LEAF_LANES > 1 ? $clog2(LEAF_LANES + 1) + 1 :
                                            LANE_TYPE == stream_pkg::BOOTH ? 9 : IN_BITS);
  localparam integer LEVELS = stream_pkg::tree_levels(LANE_TYPE, LANES, IN_BITS);
  localparam integer TOP_BITS = LEAF_BITS + 3 * LEVELS;

  logic [LEAF_BITS*LEAVES-1:0] leaves;
  logic [LEAVES-1:0] ready;
  assign ready_o = &ready;

  for (genvar index = 0; index < LEAVES; index++) begin : leaf
    localparam integer FIRST = LEAF_LANES * index, COUNT = LANES - FIRST < LEAF_LANES ? LANES - FIRST : LEAF_LANES;
    logic [IN_BITS*COUNT-1:0] activations;
    logic [LEAF_BITS-1:0] term;
    assign activations = activations_i[IN_BITS*FIRST+:IN_BITS*COUNT];
    assign leaves[LEAF_BITS*index+:LEAF_BITS] = term;

    if (LANE_TYPE == stream_pkg::BOOTH) begin : booth
      booth_multiplier #(.X_BITS(IN_BITS + 1), .Y_BITS(8), .TWO_SPEED(1)) multiplier (
          .clk_i,
          .rst_ni,
          .start_i  (begin_i),
          .x_i      ({1'b0, activations}),
          .y_i      (weights_i[8*index+:8]),
          .ready_o  (ready[index]),
          .product_o(term)
      );
    end else if (LANE_TYPE == stream_pkg::FIXED) begin : fixed
      assign ready[index] = 1;
      always_ff @(posedge clk_i) if (begin_i) term <= $signed(activations) * $signed(weights_i[IN_BITS*index+:IN_BITS]);
    end else begin : signs
      logic [COUNT-1:0] negative, kept;
      logic [LEAF_BITS-1:0] total;
      assign negative     = weights_i[FIRST+:COUNT];
      assign kept         = WEIGHT_BITS == 1 ? {COUNT{1'b1}} : weights_i[(WEIGHT_BITS-1)*LANES+FIRST+:COUNT];
      assign ready[index] = 1;

      if (IN_BITS == 1) begin : xnors
        assign total = LEAF_BITS'($countones((activations ^ negative) & kept));
      end else begin : levels
        always_comb begin
          total = 0;
          for (integer lane = 0; lane < COUNT; lane++) begin
            total = total + {(LEAF_BITS - IN_BITS)'(0),
                             (activations[IN_BITS*lane+:IN_BITS] ^ {IN_BITS{negative[lane]}}) & {IN_BITS{kept[lane]}}};
          end
        end
      end

      always_ff @(posedge clk_i) if (begin_i) term <= total;
    end
  end

  for (genvar depth = 0; depth < LEVELS; depth++) begin : level
    localparam integer TERMS = arithmetic_pkg::ceil_div(LEAVES, 1 << 3 * depth), BITS = LEAF_BITS + 3 * depth;
    logic [BITS*TERMS-1:0] terms;
    logic [(BITS+3)*arithmetic_pkg::ceil_div(TERMS, 8)-1:0] sums;

    if (depth == 0) begin : foot
      assign terms = leaves;
    end else begin : above
      assign terms = level[depth-1].sums;
    end

    adder_level #(.TERMS(TERMS), .BITS(BITS)) adders (.clk_i, .valid_i(valid_i[depth]), .terms_i(terms), .sums_o(sums));
  end

  /* verilator lint_off UNUSEDSIGNAL */  // the tree is wider than any sum
  logic [SUM_BITS+TOP_BITS-1:0] top;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [SUM_BITS-1:0] step;
  assign top = {{SUM_BITS{level[LEVELS-1].sums[TOP_BITS-1]}}, level[LEVELS-1].sums};

  if (SCALES == 0) begin : plain
    assign step = top[SUM_BITS-1:0];
  end else begin : scaled
    logic [SUM_BITS-1:0] product;
    assign product = SUM_BITS'(arithmetic_pkg::product(32'(top[SUM_BITS-1:0]), 16'(scale_i)));
    always_ff @(posedge clk_i) if (valid_i[LEVELS]) step <= product;
  end

  always_ff @(posedge clk_i) if (valid_i[STAGES-1]) sum_o <= (first_i ? '0 : sum_o) + step;
endmodule
