// Cuts a run of beats into bursts that end at multiples of BURST_BYTES, so that none crosses 4 KiB.
module burst_splitter #(
    parameter integer BUS_BYTES   = 64,
    parameter integer BURST_BYTES = 4096
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        load_i,
    input  logic [31:0] address_i,
    input  logic [27:0] beats_i,
    input  logic        next_i,
    output logic        any_o,
    output logic [31:0] address_o,
    output logic [7:0]  len_o  // beats less 1, as AXI counts
);
  localparam integer BEAT_SHIFT = $clog2(BUS_BYTES);

  logic [27:0] left_q, room, beats;
  assign room  = 28'((BURST_BYTES - (address_o & (BURST_BYTES - 1))) >> BEAT_SHIFT);
  assign beats = left_q < room ? left_q : room;
  assign any_o = left_q != 0;
  assign len_o = beats[7:0] - 1;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      address_o <= address_i & ~(BUS_BYTES - 1);
      left_q    <= beats_i;
    end else if (next_i) begin
      address_o <= address_o + (32'(beats) << BEAT_SHIFT);
      left_q    <= left_q - beats;
    end
    if (!rst_ni) left_q <= 0;
  end
endmodule
