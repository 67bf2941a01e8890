// What one unit's output stage takes: its sum and the carried one, or a cycle later the product of two bytes.
module sum_source (
    input  logic        clk_i,
    input  logic [31:0] sum_i,
    input  logic [31:0] carried_i,
    input  logic        factors_valid_i,  // the sum's low byte, and the residual
    input  logic [7:0]  residual_i,

    // These hold for a whole layer.
    input  logic        resumes_i,
    input  logic        multiplies_i,
    input  logic [7:0]  input_zero_point_i,
    input  logic [7:0]  residual_zero_point_i,

    output logic [31:0] sum_o
);
  logic signed [8:0] input_q, residual_q;
  logic signed [16:0] product;

  // A sum of shifted rows, so that no tool maps it to a DSP block.
  function automatic logic signed [16:0] times(input logic signed [16:0] a, input logic [8:0] b);
    integer row;
    times = -((a <<< 8) & {17{b[8]}});
    for (row = 0; row < 8; row = row + 1) times = times + ((a <<< row) & {17{b[row]}});
  endfunction

  assign product = times({{8{input_q[8]}}, input_q}, residual_q);
  assign sum_o   = multiplies_i ? {{15{product[16]}}, product} : sum_i + (resumes_i ? carried_i : 32'd0);

  always_ff @(posedge clk_i) begin
    if (factors_valid_i) begin
      input_q    <= 9'(sum_i[7:0]) - 9'(input_zero_point_i);
      residual_q <= 9'(residual_i) - 9'(residual_zero_point_i);
    end
  end
endmodule
