// Each channel's running maximum and sum over a window, a cycle after the vector.
module nnpe_pool #(
    parameter integer MAXIMA = 64,
    parameter integer SUMS   = 8
) (
    input  logic                clk_i,
    input  logic                first_i,
    input  logic                compare_i,
    input  logic [8*MAXIMA-1:0] compared_i,
    output logic [8*MAXIMA-1:0] maxima_o,
    input  logic                add_i,
    input  logic [8*SUMS-1:0]   added_i,
    output logic [32*SUMS-1:0]  sums_o
);
  for (genvar lane = 0; lane < MAXIMA; lane++) begin : maximum
    always_ff @(posedge clk_i) begin
      if (compare_i) begin
        if (first_i || compared_i[8*lane+:8] > maxima_o[8*lane+:8]) maxima_o[8*lane+:8] <= compared_i[8*lane+:8];
      end
    end
  end

  for (genvar lane = 0; lane < SUMS; lane++) begin : sum
    always_ff @(posedge clk_i) begin
      if (add_i) sums_o[32*lane+:32] <= (first_i ? 0 : sums_o[32*lane+:32]) + 32'(added_i[8*lane+:8]);
    end
  end
endmodule
