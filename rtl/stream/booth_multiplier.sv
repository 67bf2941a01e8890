// A signed serial-parallel multiplier that takes a radix-4 Booth digit of y at a time. The product is ready
// Y_BITS / 2 + 1 cycles after the start. With TWO_SPEED, a digit that is not zero takes a second cycle, and only
// such a digit passes the adder. The paths through it, all of which end in sum_q, so have two cycles.
module booth_multiplier #(
    parameter integer X_BITS    = 8,
    parameter integer Y_BITS    = 8,  // even, and at least 6
    parameter integer TWO_SPEED = 1
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     start_i,  // only while ready
    input  logic [X_BITS-1:0]        x_i,
    input  logic [Y_BITS-1:0]        y_i,
    output logic                     ready_o,
    output logic [X_BITS+Y_BITS-1:0] product_o
);
  localparam integer DIGITS = Y_BITS / 2, COUNT_BITS = $clog2(DIGITS);

  logic [X_BITS-1:0] x_q;
  logic [X_BITS+1:0] sum_q, shifted, multiple, added;
  logic [Y_BITS-2:0] low_q;  // the product's low bits come in as y's digits go out
  logic [COUNT_BITS-1:0] left_q;
  logic zero, doubles, subtracts, waited_q, advances;

  assign zero      = low_q[2:0] == 3'b000 || low_q[2:0] == 3'b111;
  assign doubles   = low_q[1] == low_q[0];
  assign subtracts = low_q[2];
  assign advances  = !ready_o && (TWO_SPEED == 0 || zero || waited_q);

  assign shifted   = {{2{sum_q[X_BITS+1]}}, sum_q[X_BITS+1:2]};
  assign multiple  = TWO_SPEED == 0 && zero ? '0 : doubles ? {x_q[X_BITS-1], x_q, 1'b0} : {{2{x_q[X_BITS-1]}}, x_q};
  assign added     = shifted + (multiple ^ {X_BITS + 2{subtracts}}) + {(X_BITS + 1)'(0), subtracts};
  assign product_o = {sum_q, low_q[Y_BITS-2:1]};

  always_ff @(posedge clk_i) begin
    waited_q <= !ready_o && !advances;
    if (advances) begin
      sum_q   <= TWO_SPEED != 0 && zero ? shifted : added;
      low_q   <= {sum_q[1:0], low_q[Y_BITS-2:2]};
      left_q  <= left_q - 1'b1;
      ready_o <= left_q == 0;
    end
    if (start_i) begin
      {sum_q, low_q} <= {X_BITS'(0), y_i, 1'b0};
      {x_q, left_q, ready_o} <= {x_i, COUNT_BITS'(DIGITS - 1), 1'b0};
    end
    if (!rst_ni) ready_o <= 1;
  end
endmodule
