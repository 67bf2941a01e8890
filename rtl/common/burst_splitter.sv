// Cuts a run of beats into bursts that end at multiples of BURST_BYTES, so that none crosses 4 KiB.
module burst_splitter #(
    parameter integer BUS_BYTES   = 64,
    parameter integer BURST_BYTES = 4096
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        load_i,
    input  logic [31:0] address_i,
    input  logic [28:0] len_i,  // beats less 1, as AXI counts; -1 for none
    input  logic        next_i,
    output logic        any_o,
    output logic [31:0] address_o,
    output logic [7:0]  len_o
);
  localparam integer BEAT_SHIFT = $clog2(BUS_BYTES);

  logic [28:0] left_q, beyond;  // counted likewise, so that their signs say where the run ends
  logic [7:0] longest_len;
  assign longest_len = 8'((~address_o & (BURST_BYTES - 1)) >> BEAT_SHIFT);
  assign beyond      = left_q + ~(29'(longest_len));
  assign any_o       = !left_q[28];
  assign len_o       = beyond[28] ? left_q[7:0] : longest_len;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      address_o <= address_i & ~(BUS_BYTES - 1);
      left_q    <= len_i;
    end else if (next_i) begin
      address_o <= address_o + ((32'(longest_len) + 1) << BEAT_SHIFT);
      left_q    <= beyond;
    end
    if (!rst_ni) left_q[28] <= 1;
  end
endmodule
