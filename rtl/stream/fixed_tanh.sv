// tanh in two cycles, by straight segments from 0 to 4. Each has 16 bits for its start, under 16 for its rise.
// Negative numbers are inverted on the way in and out, which needs no carry.
module fixed_tanh #(
    parameter integer IN_BITS       = 16,  // at least FRACTION_BITS + 4
    parameter integer FRACTION_BITS = 12
) (
    input  logic                                    clk_i,
    /* verilator lint_off UNUSEDSIGNAL */  // a format needs only some of a segment's bits
    input  logic [32*stream_pkg::TANH_SEGMENTS-1:0] segments_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [1:0]                              valid_i,
    input  logic [IN_BITS-1:0]                      value_i,
    output logic [FRACTION_BITS:0]                  tanh_o
);
  localparam integer F = FRACTION_BITS, PLACE_BITS = F - 3, RISE_BITS = F - 2;

  logic [IN_BITS-2:0] size;
  logic [F+1:0] limited;
  logic [F-1:0] start_q;
  logic [RISE_BITS-1:0] rise_q;
  logic [PLACE_BITS-1:0] place_q;
  /* verilator lint_off UNUSEDSIGNAL */  // its fraction
  logic [RISE_BITS+PLACE_BITS-1:0] risen;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [31:0] segment;
  logic negative_q;

  assign size    = value_i[IN_BITS-2:0] ^ {IN_BITS - 1{value_i[IN_BITS-1]}};
  assign limited = size[IN_BITS-2:F+2] != 0 ? {F + 2{1'b1}} : size[F+1:0];
  assign segment = segments_i[{limited[F+1:PLACE_BITS], 5'b0}+:32];
  assign risen   = rise_q * place_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[0]) {negative_q, place_q} <= {value_i[IN_BITS-1], limited[PLACE_BITS-1:0]};
    if (valid_i[0]) {rise_q, start_q} <= {RISE_BITS'(segment >> 16), F'(segment)};
    if (valid_i[1]) tanh_o <= {1'b0, start_q + F'(risen[PLACE_BITS+:RISE_BITS])} ^ {F + 1{negative_q}};
  end
endmodule
