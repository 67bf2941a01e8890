// Turns a group's sums into its results, in stream_pkg::ending_cycles.
module stream_endings #(
    parameter integer ENDING        = stream_pkg::THRESHOLDS,
    parameter integer UNITS         = 4,
    parameter integer GROUPS        = 4,
    parameter integer SUM_BITS      = 8,
    parameter integer OUT_BITS      = 1,
    parameter integer VALUE_BITS    = 14,
    parameter integer FRACTION_BITS = 12,
    localparam integer RESULTS = ENDING == stream_pkg::CELLS ? UNITS / 4 : UNITS,
    localparam integer ROW_BITS = 8 * arithmetic_pkg::larger(1, stream_pkg::ending_bytes(ENDING, SUM_BITS, OUT_BITS))
) (
    /* verilator lint_off UNUSEDSIGNAL */  // each ending takes only some of these
    input  logic                                              clk_i,
    input  logic                                              rst_ni,
    input  logic                                              valid_i,
    input  logic                                              fresh_i,
    input  logic [8*stream_pkg::setting_bytes(ENDING, 0)-1:0] settings_i,
    input  logic [ROW_BITS*UNITS-1:0]                         rows_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [SUM_BITS*UNITS-1:0]                         sums_i,
    output logic [OUT_BITS*RESULTS-1:0]                       results_o
);
  /* verilator lint_off UNUSEDSIGNAL */  // most endings are shorter
  logic [6:1] valid_q;
  /* verilator lint_on UNUSEDSIGNAL */
  always_ff @(posedge clk_i) valid_q <= rst_ni ? {valid_q[5:1], valid_i} : '0;

  for (genvar index = 0; index < RESULTS; index++) begin : unit
    /* verilator lint_off UNUSEDSIGNAL */  // a result is narrower, and a cell takes four sums
    logic signed [63:0] sum;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [OUT_BITS-1:0] result;
    assign sum = {{64 - SUM_BITS{sums_i[SUM_BITS*index+SUM_BITS-1]}}, sums_i[SUM_BITS*index+:SUM_BITS]};
    assign results_o[OUT_BITS*index+:OUT_BITS] = result;

    if (ENDING == stream_pkg::THRESHOLDS) begin : levels
      thresholds #(.SUM_BITS(SUM_BITS), .OUT_BITS(OUT_BITS)) compare (
          .clk_i,
          .valid_i,
          .sum_i       (sum[SUM_BITS-1:0]),
          .thresholds_i(rows_i[ROW_BITS*index+:ROW_BITS]),
          .level_o     (result)
      );
    end else if (ENDING == stream_pkg::SCALED) begin : scaled
      /* verilator lint_off UNUSEDSIGNAL */  // no sum is carried
      logic [31:0] biased;
      /* verilator lint_on UNUSEDSIGNAL */
      logic [7:0] value;
      assign result = OUT_BITS'(value < settings_i[31:24] ? value : settings_i[31:24]);

      output_stage scaler (
          .clk_i,
          .enable_i             ({valid_q[4:1], valid_i}),
          .sum_i                (sum[31:0]),
          .scale_i              (rows_i[64*index+:64]),
          .residual_i           (8'd0),
          .zero_point_i         (settings_i[15:8]),
          .lowest_i             (settings_i[23:16]),
          .residual_zero_point_i(8'd0),
          .residual_multiplier_i(20'd0),
          .biased_o             (biased),
          .value_o              (value)
      );
    end else if (ENDING == stream_pkg::ROUNDED) begin : rounded
      localparam logic signed [SUM_BITS-1:0] HALF = 1 << (FRACTION_BITS - 1), MOST = (1 << (VALUE_BITS - 1)) - 1;
      logic signed [SUM_BITS-1:0] value;
      assign value = ($signed(sum[SUM_BITS-1:0]) + HALF) >>> FRACTION_BITS;
      always_ff @(posedge clk_i) if (valid_i) result <= OUT_BITS'(value > MOST ? MOST : value < ~MOST ? ~MOST : value);
    end else if (ENDING == stream_pkg::CELLS) begin : cells
      fixed_cell #(.SUM_BITS(SUM_BITS), .VALUE_BITS(VALUE_BITS), .FRACTION_BITS(FRACTION_BITS), .GROUPS(GROUPS)) lstm_unit (
          .clk_i,
          .rst_ni,
          .segments_i(settings_i[32+:32*stream_pkg::TANH_SEGMENTS]),
          .valid_i   ({valid_q, valid_i}),
          .fresh_i,
          .sums_i    (sums_i[4*SUM_BITS*index+:4*SUM_BITS]),
          .hidden_o  (result)
      );
    end else begin : whole
      assign result = sum[OUT_BITS-1:0];
    end
  end
endmodule
