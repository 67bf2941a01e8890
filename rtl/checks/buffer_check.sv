// The NNPE's users of the activation buffers never meet at a port, since nothing there arbitrates.
`ifndef SYNTHESIS
`include "rule.svh"
/*verilator coverage_off*/
module buffer_check (
    input logic       clk_i,
    input logic       rst_ni,
    input logic       read_vector,
    input logic [1:0] vector_buffer_i,
    input logic       fetch,
    input logic       read_residual,
    input logic [1:0] word_buffer,
    input logic       loading,
    input logic       produced
);
  `RULE(!(read_vector && (fetch || read_residual)) || vector_buffer_i != word_buffer, "both read ports want one buffer")
  `RULE(!(fetch && read_residual), "the store and the residual both want the word port")
  `RULE(!(loading && produced), "a load and the datapath both want the write port")
endmodule
/*verilator coverage_on*/
`endif
