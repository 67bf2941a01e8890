// One pipeline stage of an adder tree: the sums of each eight signed terms, three bits wider.
module adder_level #(
    parameter integer TERMS = 8,
    parameter integer BITS  = 8,
    localparam integer SUMS = arithmetic_pkg::ceil_div(TERMS, 8)
) (
    input  logic                     clk_i,
    input  logic                     valid_i,
    input  logic [BITS*TERMS-1:0]    terms_i,
    output logic [(BITS+3)*SUMS-1:0] sums_o
);
  for (genvar index = 0; index < SUMS; index++) begin : node
    localparam integer COUNT = TERMS - 8 * index < 8 ? TERMS - 8 * index : 8;
    logic [BITS+2:0] total;

    always_comb begin
      total = 0;
      for (integer place = 8 * index; place < 8 * index + COUNT; place++) begin
        total = total + {{3{terms_i[BITS*place+BITS-1]}}, terms_i[BITS*place+:BITS]};
      end
    end

    always_ff @(posedge clk_i) if (valid_i) sums_o[(BITS+3)*index+:BITS+3] <= total;
  end
endmodule
