// A stage's memories. Of a load's beats it takes its weights, its endings' rows and its settings, each in whole
// beats, and then passes the rest on. Both reads take two cycles.
module stream_parameters #(
    parameter integer BUS_BYTES     = 64,
    parameter integer WEIGHT_BYTES  = 32,  // of a row
    parameter integer WEIGHT_ROWS   = 16,
    parameter integer ENDING_BYTES  = 4,   // of a row; 0 for none
    parameter integer GROUPS        = 4,
    parameter integer SETTING_BYTES = 4
) (
    input  logic                       clk_i,
    input  logic                       decoded_i,
    input  logic                       load_i,
    input  logic [8*BUS_BYTES-1:0]     beat_i,
    output logic                       load_o,
    input  logic                       read_weights_i,
    input  logic [23:0]                weight_row_i,
    output logic [8*WEIGHT_BYTES-1:0]  weights_o,
    /* verilator lint_off UNUSEDSIGNAL */  // without such rows
    input  logic                       read_endings_i,
    input  logic [23:0]                group_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [8*arithmetic_pkg::larger(1, ENDING_BYTES)-1:0] endings_o,
    output logic [8*SETTING_BYTES-1:0] settings_o
);
  localparam integer WEIGHT_PITCH = arithmetic_pkg::row_pitch(WEIGHT_BYTES, BUS_BYTES);
  localparam integer ENDING_PITCH = ENDING_BYTES == 0 ? 0 : arithmetic_pkg::row_pitch(ENDING_BYTES, BUS_BYTES);
  localparam integer FIRST_ENDING = arithmetic_pkg::ceil_div(WEIGHT_ROWS * WEIGHT_PITCH, BUS_BYTES);
  localparam integer FIRST_SETTING = FIRST_ENDING + arithmetic_pkg::ceil_div(GROUPS * ENDING_PITCH, BUS_BYTES);
  localparam integer BEATS = FIRST_SETTING + arithmetic_pkg::ceil_div(SETTING_BYTES, BUS_BYTES);
  localparam integer BEAT_BITS = $clog2(BEATS + 1);

  logic [BEAT_BITS-1:0] beat_q;
  logic loaded_q;
  assign load_o = load_i && loaded_q;

  always_ff @(posedge clk_i) begin
    if (load_i && !loaded_q) {beat_q, loaded_q} <= {beat_q + 1'b1, beat_q == BEAT_BITS'(BEATS - 1)};
    if (decoded_i) {beat_q, loaded_q} <= 0;
  end

  for (genvar index = 0; index < SETTING_BYTES; index++) begin : setting
    always_ff @(posedge clk_i) begin
      if (load_i && beat_q == BEAT_BITS'(FIRST_SETTING + index / BUS_BYTES)) begin
        settings_o[8*index+:8] <= beat_i[8*(index%BUS_BYTES)+:8];
      end
    end
  end

  /* verilator lint_off UNUSEDSIGNAL */  // a row's padding
  logic [8*WEIGHT_PITCH-1:0] weight_row;
  /* verilator lint_on UNUSEDSIGNAL */
  assign weights_o = weight_row[8*WEIGHT_BYTES-1:0];

  stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(WEIGHT_PITCH), .ROWS(WEIGHT_ROWS), .ULTRA(0)) weights (
      .clk_i,
      .seek_i    (decoded_i),
      .seek_row_i(24'd0),
      .write_i   (load_i && beat_q < BEAT_BITS'(FIRST_ENDING)),
      .beat_i,
      .read_i    (read_weights_i),
      .row_i     (weight_row_i),
      .data_o    (weight_row)
  );

  if (ENDING_BYTES == 0) begin : none
    assign endings_o = 0;
  end else begin : rows
    /* verilator lint_off UNUSEDSIGNAL */  // a row's padding
    logic [8*ENDING_PITCH-1:0] row;
    /* verilator lint_on UNUSEDSIGNAL */
    assign endings_o = row[8*ENDING_BYTES-1:0];

    stream_ram #(.BUS_BYTES(BUS_BYTES), .ROW_BYTES(ENDING_PITCH), .ROWS(GROUPS), .ULTRA(0)) endings (
        .clk_i,
        .seek_i    (decoded_i),
        .seek_row_i(24'd0),
        .write_i   (load_i && beat_q >= BEAT_BITS'(FIRST_ENDING) && beat_q < BEAT_BITS'(FIRST_SETTING)),
        .beat_i,
        .read_i    (read_endings_i),
        .row_i     (group_i),
        .data_o    (row)
    );
  end
endmodule
