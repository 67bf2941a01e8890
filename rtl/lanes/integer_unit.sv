// The wiring of an integer vector unit, or of two int8 units that share their multipliers.
module integer_unit #(
    parameter integer LANE_TYPE = 0,
    parameter integer UNITS     = 1,
    parameter integer LANES     = 256,
    parameter integer FAN_IN    = 4,
    localparam integer WEIGHT_BITS = lane_pkg::weight_bits(LANE_TYPE),
    localparam integer STAGES = lane_pkg::latency(LANE_TYPE, LANES, FAN_IN)
) (
    input  logic                               clk_i,
    input  logic [STAGES-1:0]                  valid_i,  // bit n: stage n has a step to take
    input  logic                               first_i,  // at the accumulator
    input  logic [8*LANES-1:0]                 activations_i,
    input  logic [WEIGHT_BITS*LANES*UNITS-1:0] weights_i,
    output logic [32*UNITS-1:0]                sums_o
);
  /*verilator no_inline_module*/
  localparam integer LEAVES = lane_pkg::tree_terms(LANE_TYPE, LANES);
  localparam integer LEAF_BITS = LANE_TYPE == lane_pkg::INT8 ? 17 : 18;
  localparam integer FAN_SHIFT = $clog2(FAN_IN);

  function automatic integer nodes(input integer depth);
    nodes = arithmetic_pkg::larger(1, LEAVES >> FAN_SHIFT * depth);
  endfunction

  function automatic integer term_bits(input integer depth);
    term_bits = LEAF_BITS + $clog2(LEAVES / nodes(depth));
  endfunction

  for (genvar index = 0; index < LEAVES; index++) begin : leaf
    logic [LEAF_BITS*UNITS-1:0] terms;
    if (LANE_TYPE == lane_pkg::SHIFT) begin : shift
      shift_lanes lanes (
          .clk_i,
          .valid_i      (valid_i[0]),
          .activations_i(activations_i[32*index+:32]),
          .weights_i    (weights_i[16*index+:16]),
          .term_o       (terms)
      );
    end else if (LANE_TYPE == lane_pkg::OFFSET) begin : offset
      offset_lanes lanes (
          .clk_i,
          .valid_i      (valid_i[0]),
          .activations_i(activations_i[32*index+:32]),
          .weights_i    (weights_i[16*index+:16]),
          .term_o       (terms)
      );
    end else begin : int8
      int8_multiplier #(.WEIGHTS(UNITS)) multiplier (
          .clk_i,
          .valid_i     (valid_i[0]),
          .activation_i(activations_i[8*index+:8]),
          .weights_i   ((8 * UNITS)'({weights_i[8*(LANES*(UNITS-1)+index)+:8], weights_i[8*index+:8]})),
          .terms_o     (terms)
      );
    end
  end

  for (genvar number = 0; number < UNITS; number++) begin : unit
    localparam integer CARRIES = LANE_TYPE == lane_pkg::SHIFT ? 1 : number;

    for (genvar depth = 0; depth < STAGES - 1; depth++) begin : level
      localparam integer NODES = nodes(depth), BITS = term_bits(depth);
      for (genvar index = 0; index < NODES; index++) begin : node
        logic [BITS-1:0] term;
        if (depth == 0) begin : foot
          assign term = leaf[index].terms[BITS*number+:BITS];
        end else begin : above
          localparam integer TERMS = nodes(depth - 1) / NODES, BITS_BELOW = term_bits(depth - 1);
          logic [BITS_BELOW*TERMS-1:0] terms;
          for (genvar place = 0; place < TERMS; place++) begin : below
            assign terms[BITS_BELOW*place+:BITS_BELOW] = level[depth-1].node[TERMS*index+place].term;
          end
          tree_adder #(.BITS(BITS_BELOW), .TERMS(TERMS), .CARRIES(CARRIES)) adder (
              .clk_i,
              .valid_i(valid_i[depth]),
              .terms_i(terms),
              .term_o (term)
          );
        end
      end
    end

    accumulator #(.BITS(LEAF_BITS + $clog2(LEAVES))) steps (
        .clk_i,
        .valid_i(valid_i[STAGES-1]),
        .first_i,
        .term_i (level[STAGES-2].node[0].term),
        .sum_o  (sums_o[32*number+:32])
    );
  end
endmodule
