// Four lanes' weights from the two that are kept. From the low end: their codes, then their lanes.
module sparse_weights (
    input  logic [11:0] kept_i,
    output logic [15:0] weights_o
);
  assign weights_o = 16'(kept_i[3:0]) << {kept_i[9:8], 2'b0} | 16'(kept_i[7:4]) << {kept_i[11:10], 2'b0};
endmodule
