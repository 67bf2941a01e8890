// An LSTM unit in fixed point: from its four gates' sums (input, forget, candidate, output) to its hidden value,
// in seven cycles. It keeps the cell of each of the GROUPS units that it serves in turn.
module fixed_cell #(
    parameter integer SUM_BITS      = 34,
    parameter integer VALUE_BITS    = 14,
    parameter integer FRACTION_BITS = 12,
    parameter integer GROUPS        = 2
) (
    input  logic                                    clk_i,
    input  logic                                    rst_ni,
    input  logic [32*stream_pkg::TANH_SEGMENTS-1:0] segments_i,
    input  logic [6:0]                              valid_i,  // bit n: stage n has a value to take
    input  logic                                    fresh_i,  // for a whole step: the cells start from zero
    input  logic [4*SUM_BITS-1:0]                   sums_i,
    output logic [VALUE_BITS-1:0]                   hidden_o
);
  localparam integer F = FRACTION_BITS, GATE_BITS = SUM_BITS - F, WIDE = VALUE_BITS + F + 2;
  localparam integer INDEX_BITS = arithmetic_pkg::index_bits(GROUPS);
  localparam logic signed [WIDE-1:0] HALF = 1 << (F - 1), MOST = (1 << (VALUE_BITS - 1)) - 1;

  logic [4*(F+1)-1:0] tanhs;

  // sigmoid(x) = (1 + tanh(x / 2)) / 2.
  for (genvar index = 0; index < 4; index++) begin : gate
    /* verilator lint_off UNUSEDSIGNAL */  // the bits below the format
    logic [SUM_BITS-1:0] sum;
    /* verilator lint_on UNUSEDSIGNAL */
    assign sum = sums_i[SUM_BITS*index+:SUM_BITS];

    fixed_tanh #(.IN_BITS(GATE_BITS), .FRACTION_BITS(F)) activation (
        .clk_i,
        .segments_i,
        .valid_i(valid_i[1:0]),
        .value_i(index == 2 ? sum[SUM_BITS-1:F] : {sum[SUM_BITS-1], sum[SUM_BITS-1:F+1]}),
        .tanh_o (tanhs[(F+1)*index+:F+1])
    );
  end

  /* verilator lint_off UNUSEDSIGNAL */  // the bit that halving drops
  function automatic logic [F:0] as_sigmoid(input logic [F:0] tanh);
    /* verilator lint_on UNUSEDSIGNAL */
    as_sigmoid = {1'b0, !tanh[F], tanh[F-1:1]};
  endfunction

  logic [VALUE_BITS-1:0] cells_q[GROUPS];
  logic [VALUE_BITS-1:0] old_cell, new_cell, cell_q;
  logic [INDEX_BITS-1:0] group, group_q;
  logic [F:0] input_gate, forget_gate, output_gate, squashed;
  logic signed [WIDE-1:0] kept_q, added_q, total;
  /* verilator lint_off UNUSEDSIGNAL */  // its fraction, and the loop's end
  logic signed [WIDE-1:0] hidden_q, rounded;
  logic last_group;
  /* verilator lint_on UNUSEDSIGNAL */

  assign input_gate  = as_sigmoid(tanhs[F:0]);
  assign forget_gate = as_sigmoid(tanhs[F+1+:F+1]);
  assign old_cell    = fresh_i ? '0 : cells_q[group];
  assign total       = (kept_q + added_q + HALF) >>> F;
  assign new_cell    = VALUE_BITS'(total > MOST ? MOST : total < ~MOST ? ~MOST : total);
  assign rounded     = hidden_q + HALF;
  assign hidden_o    = rounded[F+:VALUE_BITS];

  loop_counter #(.COUNT(GROUPS)) groups (
      .clk_i, .clear_i(!rst_ni), .step_i(valid_i[2]), .index_o(group), .last_o(last_group)
  );
  delay_line #(.BITS(F + 1), .CYCLES(4)) to_output (
      .clk_i, .rst_ni(1'b1), .data_i(as_sigmoid(tanhs[3*(F+1)+:F+1])), .data_o(output_gate)
  );
  fixed_tanh #(.IN_BITS(VALUE_BITS + 2), .FRACTION_BITS(F)) squash (
      .clk_i, .segments_i, .valid_i(valid_i[5:4]), .value_i({{2{cell_q[VALUE_BITS-1]}}, cell_q}), .tanh_o(squashed)
  );

  always_ff @(posedge clk_i) begin
    if (valid_i[2]) begin
      kept_q  <= $signed(forget_gate) * $signed(old_cell);
      added_q <= $signed(input_gate) * $signed(tanhs[2*(F+1)+:F+1]);
      group_q <= group;
    end
    if (valid_i[3]) {cell_q, cells_q[group_q]} <= {2{new_cell}};
    if (valid_i[6]) hidden_q <= $signed(output_gate) * $signed(squashed);
  end
endmodule
