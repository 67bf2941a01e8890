// What the stages of a stream need to know of lanes, and of each other.
package stream_pkg;

  // Lane types that only a stream has. They follow lane_pkg's.
  localparam integer BINARY = 4, TERNARY = 5, BOOTH = 6, FIXED = 7;

  // What a stage makes of its sums. A pool has none.
  localparam integer MAXIMA = 0, THRESHOLDS = 1, SCALED = 2, SUMS = 3, ROUNDED = 4, CELLS = 5;

  localparam integer TANH_SEGMENTS = 32;

  function automatic logic has_signs(input integer lane_type);
    has_signs = lane_type == BINARY || lane_type == TERNARY;
  endfunction

  function automatic integer weight_bits(input integer lane_type, input integer value_bits);
    weight_bits = lane_type == BINARY ? 1 : lane_type == TERNARY ? 2 : lane_type == BOOTH ? 8 :
                  lane_type == FIXED ? value_bits : lane_pkg::weight_bits(lane_type);
  endfunction

  // The lanes whose products make one term of the adder tree.
  function automatic integer leaf_lanes(input integer lane_type, input integer in_bits);
    leaf_lanes = !has_signs(lane_type) ? 1 : in_bits == 1 ? 32 : 8;
  endfunction

  // Each level adds eight terms.
  function automatic integer tree_levels(input integer lane_type, input integer lanes, input integer in_bits);
    tree_levels = arithmetic_pkg::larger(
        1, ($clog2(arithmetic_pkg::ceil_div(lanes, leaf_lanes(lane_type, in_bits))) + 2) / 3);
  endfunction

  // Cycles from a step's products to its sum: the tree, the tap's scale and the accumulator.
  function automatic integer adding_cycles(input integer lane_type, input integer lanes, input integer in_bits,
                                           input integer fan_in, input integer tap_scales);
    if (lane_type < BINARY) adding_cycles = lane_pkg::latency(lane_type, lanes, fan_in) - 1;
    else adding_cycles = tree_levels(lane_type, lanes, in_bits) + (tap_scales > 0 ? 2 : 1);
  endfunction

  // Cycles from a sum to its result.
  function automatic integer ending_cycles(input integer ending);
    ending_cycles = ending == SCALED ? 5 : ending == CELLS ? 7 : ending == SUMS ? 0 : 1;
  endfunction

  // Of one output's thresholds, or its scale.
  function automatic integer ending_bytes(input integer ending, input integer sum_bits, input integer out_bits);
    ending_bytes = ending == THRESHOLDS ? ((1 << out_bits) - 1) * arithmetic_pkg::ceil_div(sum_bits, 8) :
                   ending == SCALED ? 8 : 0;
  endfunction

  // Four bytes, and then each tap's scale or the segments of tanh.
  function automatic integer setting_bytes(input integer ending, input integer tap_scales);
    setting_bytes = 4 + (ending == CELLS ? 4 * TANH_SEGMENTS : tap_scales);
  endfunction

  // In fixed point a constant one follows the inputs, for the bias. An LSTM's state comes between them.
  function automatic integer operands(input integer ending, input integer in_channels, input integer out_channels);
    operands = in_channels + (ending == CELLS ? out_channels : 0) + (ending >= ROUNDED ? 1 : 0);
  endfunction

  function automatic integer groups(input integer ending, input integer out_channels, input integer units);
    groups = arithmetic_pkg::ceil_div(ending == CELLS ? 4 * out_channels : out_channels, units);
  endfunction

endpackage
