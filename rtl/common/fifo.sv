// A first-word-fall-through FIFO whose user keeps count of its room. DEPTH is a power of two.
module fifo #(
    parameter integer BITS  = 8,
    parameter integer DEPTH = 8
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            push_i,
    input  logic [BITS-1:0] data_i,
    input  logic            pop_i,
    output logic            any_o,
    output logic [BITS-1:0] data_o
);
  localparam integer INDEX_BITS = $clog2(DEPTH);

  logic [BITS-1:0] entries[DEPTH];
  logic [INDEX_BITS:0] write_q, read_q;

  assign any_o  = write_q != read_q;
  assign data_o = entries[read_q[INDEX_BITS-1:0]];

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      entries[write_q[INDEX_BITS-1:0]] <= data_i;
      write_q <= write_q + 1;
    end
    if (pop_i) read_q <= read_q + 1;
    if (!rst_ni) {write_q, read_q} <= 0;
  end

`ifndef SYNTHESIS
  fifo_check #(.DEPTH(DEPTH)) check (.*);
`endif
endmodule
