// The four types of lane, and what the engines need to know of them.
package lane_pkg;
  localparam integer SHIFT = 0, INT8 = 1, FP32 = 2, OFFSET = 3;

  function automatic integer activation_bits(input integer lane_type);
    activation_bits = lane_type == FP32 ? 32 : 8;
  endfunction

  function automatic integer weight_bits(input integer lane_type);
    weight_bits = lane_type == FP32 ? 32 : lane_type == INT8 ? 8 : 4;
  endfunction

  // The terms at the foot of a unit's adder tree. Shift and offset lanes add their products in fours.
  function automatic integer tree_terms(input integer lane_type, input integer lanes);
    tree_terms = weight_bits(lane_type) == 4 ? lanes / 4 : lanes;
  endfunction

  // Cycles from a dot product's last vector to its sum: the lanes, the adder tree and the accumulator.
  function automatic integer latency(input integer lane_type, input integer lanes, input integer fan_in);
    if (lane_type == FP32) latency = 3 + 4 * $clog2(lanes) + 2;
    else latency = 1 + ($clog2(tree_terms(lane_type, lanes)) + $clog2(fan_in) - 1) / $clog2(fan_in) + 1;
  endfunction

  function automatic logic [31:0] from_byte(input integer lane_type, input logic [7:0] value);
    integer top;
    from_byte = lane_type == FP32 ? 32'd0 : {24'd0, value};
    for (top = 0; top < 8; top = top + 1) begin
      if (lane_type == FP32 && value[top]) from_byte = {1'b0, 8'(127 + top), 7'(value << (7 - top)), 16'd0};
    end
  endfunction

  // A float's sign and fraction are dropped. It gives 0 unless its size is at least 1, and below 256.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic [7:0] to_byte(input integer lane_type, input logic [31:0] value);
    /* verilator lint_on UNUSEDSIGNAL */
    integer top;
    to_byte = lane_type == FP32 ? 8'd0 : value[7:0];
    for (top = 0; top < 8; top = top + 1) begin
      if (lane_type == FP32 && value[30:23] == 8'(127 + top)) to_byte = {1'b1, value[22:16]} >> (7 - top);
    end
  endfunction

  // A term is a signed number over one more bit, which is still to be added to it. So a product is negated by
  // inverting it, and each adder takes one such bit as its carry and hands the other on.
  // As a subtraction, this is one carry chain that takes `a` as it is, and folds the logic of `b` into its LUTs.
  function automatic logic [31:0] add_terms(input logic [31:0] a, input logic [31:0] b);
    add_terms = {31'((a - {~b[31:1], 1'b1}) >> 1), b[0]};
  endfunction

endpackage
