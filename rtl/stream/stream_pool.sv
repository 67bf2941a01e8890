// Max pooling: a whole pixel in each step, and the maxima two cycles after a window's last. Padding is level 0.
module stream_pool #(
    parameter integer CHANNELS = 64,
    parameter integer BITS     = 1
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     step_i,
    input  logic                     inside_i,
    input  logic                     last_tap_i,
    input  logic [BITS*CHANNELS-1:0] pixel_i,  // a cycle later
    output logic                     push_o,
    output logic [BITS*CHANNELS-1:0] output_o
);
  logic compares_q, inside_q, last_q, first_q;

  always_ff @(posedge clk_i) begin
    {compares_q, inside_q, last_q} <= {step_i, inside_i, last_tap_i};
    push_o <= compares_q && last_q;
    if (compares_q) first_q <= last_q;
    if (!rst_ni) {compares_q, push_o, first_q} <= 3'b001;
  end

  for (genvar index = 0; index < CHANNELS; index++) begin : channel
    logic [BITS-1:0] level;
    assign level = inside_q ? pixel_i[BITS*index+:BITS] : '0;

    always_ff @(posedge clk_i) begin
      if (compares_q && (first_q || level > output_o[BITS*index+:BITS])) output_o[BITS*index+:BITS] <= level;
    end
  end
endmodule
