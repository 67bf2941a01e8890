// Whether a descriptor suits the NNPE.
module nnpe_rules #(
    parameter integer HELD_PIXELS = 1,
    parameter integer PACKED_ROWS = 1
) (
    input  logic [interface_pkg::NNPE_BITS-1:0] layer_i,
    output logic                                legal_o
);
  /* verilator lint_off UNUSEDSIGNAL */  // the rest may have any value
  interface_pkg::nnpe_t layer;
  /* verilator lint_on UNUSEDSIGNAL */
  assign layer = layer_i;

  logic needs_stage;
  assign needs_stage = layer.multiplies || layer.reads_residual || layer.resumes || layer.suspends || layer.tabulates;

  assign legal_o = layer.input_rows != 0 && layer.kernel_rows != 0 && layer.taps != 0 && layer.span != 0 &&
                   layer.output_rows != 0 && layer.output_columns != 0 && layer.output_channels != 0 &&
                   layer.input_buffer != 3 && layer.residual_buffer != 3 && layer.output_buffer != 3 &&
                   layer.output_buffer != layer.input_buffer &&
                   (layer.unaligned || layer.input_address[2:0] == 0) &&
                   !(layer.reads_residual && layer.residual_buffer == layer.input_buffer) &&
                   (layer.maximum ? layer.pool && !needs_stage : !layer.fills_table) &&
                   (!layer.multiplies || (layer.pool && layer.reads_residual && !layer.resumes)) &&
                   arithmetic_pkg::counts_up_to(32'(layer.held_pixels), HELD_PIXELS) &&
                   arithmetic_pkg::counts_up_to(32'(layer.packed_rows), PACKED_ROWS) &&
                   (!layer.pool || (layer.held_pixels == 1 && layer.packed_rows == 1));
endmodule
