// The offset lanes' logic. A negative weight inverts its activation instead of its product, so no product or
// sum has a sign to flip. That adds 255 times the weight's size, which the compiler takes from the bias.
package offset_pkg;

  /* verilator lint_off UNUSEDSIGNAL */  // the bit below the shift
  function automatic logic [13:0] product(input logic [7:0] activation, input logic [3:0] weight);
    logic [8:0] fine;
    logic [14:0] doubled;
    fine    = weight[2:0] == 0 ? 9'd0 : {1'b0, activation ^ {8{weight[3]}}} << weight[0];
    doubled = 15'(fine) << {weight[2:1], 1'b0};
    product = doubled[14:1];
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // A sum as a difference, for the reason given at lane_pkg::add_terms.
  function automatic logic [14:0] two_lanes(input logic [15:0] activations, input logic [7:0] weights);
    logic [13:0] low, high;
    low       = product(activations[7:0], weights[3:0]);
    high      = product(activations[15:8], weights[7:4]);
    two_lanes = 15'(({1'b0, low, 1'b0} - {1'b1, ~high, 1'b1}) >> 1);
  endfunction

  function automatic logic [15:0] four_lanes(input logic [31:0] activations, input logic [15:0] weights);
    /*verilator no_inline_task*/
    logic [14:0] low, high;
    low        = two_lanes(activations[15:0], weights[7:0]);
    high       = two_lanes(activations[31:16], weights[15:8]);
    four_lanes = 16'(({1'b0, low, 1'b0} - {1'b1, ~high, 1'b1}) >> 1);
  endfunction

endpackage
