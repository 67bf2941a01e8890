// Written by hydrate-interface from model/interface. Edit the lists there.
package interface_pkg;

  localparam integer DESCRIPTOR_BYTES = 128;
  localparam integer DESCRIPTOR_SEAL = 32'h48594452;
  localparam integer RING_INDEX_BITS = 20;
  localparam integer COUNTER_BITS = 48;
  localparam integer COUNTERS = 15;

  localparam logic [11:0] REG_RING_BASE = 12'h000;
  localparam logic [11:0] REG_RING_ENTRIES = 12'h004;
  localparam logic [11:0] REG_RING_TAIL = 12'h008;
  localparam logic [11:0] REG_RING_HEAD = 12'h00c;
  localparam logic [11:0] REG_INTERRUPT = 12'h010;
  localparam logic [11:0] REG_STATUS = 12'h014;
  localparam logic [11:0] REG_AWAITING_FRAME = 12'h020;
  localparam logic [11:0] REG_CAPTURED_FRAME = 12'h024;
  localparam logic [11:0] REG_DROPPED_FRAMES = 12'h028;
  localparam logic [11:0] REG_COUNTERS = 12'h080;

  localparam integer BUSY_CYCLES = 0;
  localparam integer DESCRIPTOR_STALLS = 1;
  localparam integer LOAD_STALLS = 2;
  localparam integer PARAMETER_STALLS = 3;
  localparam integer PIPELINE_STALLS = 4;
  localparam integer STORE_STALLS = 5;
  localparam integer READ_BEATS = 6;
  localparam integer WRITE_BEATS = 7;
  localparam integer LANE_OPS = 8;
  localparam integer BYTE_OPS = 9;
  localparam integer BIT_OPS = 10;
  localparam integer MULTIPLIES = 11;
  localparam integer DATA_READ_BYTES = 12;
  localparam integer DATA_WRITE_BYTES = 13;
  localparam integer TABLE_READ_BYTES = 14;

  localparam integer HEADER_OFFSET = 0;
  localparam integer HEADER_BITS = 256;
  typedef struct packed {
    logic [25:0] store_bytes;
    logic [31:0] store_address;
    logic [27:0] load2_beats;
    logic [31:0] load2_address;
    logic [27:0] load1_beats;
    logic [31:0] load1_address;
    logic [27:0] load0_beats;
    logic [31:0] load0_address;
    logic execute;
    logic raise_irq;
    logic [15:0] tag;
  } header_t;

  localparam integer TILES_OFFSET = 256;
  localparam integer TILES_BITS = 148;
  typedef struct packed {
    logic [19:0] groups;
    logic [19:0] scale_beats;
    logic [27:0] last_beats;
    logic [27:0] beats;
    logic [19:0] count;
    logic [31:0] address;
  } tiles_t;

  localparam integer PRE_OFFSET = 416;
  localparam integer PRE_BITS = 171;
  typedef struct packed {
    logic [20:0] blue_offset;
    logic [11:0] blue_gain;
    logic [20:0] green_offset;
    logic [11:0] green_gain;
    logic [20:0] red_offset;
    logic [11:0] red_gain;
    logic [11:0] bottom;
    logic [11:0] top;
    logic [11:0] right;
    logic [11:0] left;
    logic [11:0] last_row;
    logic [11:0] last_column;
  } pre_t;

  localparam integer NNPE_OFFSET = 416;
  localparam integer NNPE_BITS = 575;
  typedef struct packed {
    logic loads_scales;
    logic [3:0] packed_rows;
    logic [12:0] held_pixels;
    logic [4:0] pool_shift;
    logic [15:0] pool_multiplier;
    logic [31:0] pool_bias;
    logic [19:0] residual_multiplier;
    logic [7:0] residual_zero_point;
    logic [7:0] lowest;
    logic [7:0] zero_point;
    logic [7:0] pad_value;
    logic [24:0] output_row_step;
    logic [24:0] output_pitch;
    logic [17:0] output_channels;
    logic [15:0] output_columns;
    logic [15:0] output_rows;
    logic [24:0] column_step;
    logic [24:0] line_step;
    logic [11:0] row_stride;
    logic [24:0] span;
    logic [24:0] tap_step;
    logic [11:0] taps;
    logic [24:0] kernel_step;
    logic [11:0] kernel_row_step;
    logic [11:0] kernel_rows;
    logic [26:0] first_column;
    logic [17:0] first_row;
    logic [24:0] row_length;
    logic [15:0] input_rows;
    logic [24:0] output_address;
    logic [24:0] residual_address;
    logic [26:0] input_address;
    logic [1:0] output_buffer;
    logic [1:0] residual_buffer;
    logic [1:0] input_buffer;
    logic unaligned;
    logic fills_table;
    logic tabulates;
    logic suspends;
    logic resumes;
    logic broadcasts;
    logic reads_residual;
    logic multiplies;
    logic maximum;
    logic pool;
  } nnpe_t;

  localparam integer LSTM_OFFSET = 416;
  localparam integer LSTM_BITS = 42;
  typedef struct packed {
    logic first_step;
    logic [16:0] gate_rows;
    logic [11:0] hidden_chunks;
    logic [11:0] input_chunks;
  } lstm_t;

  localparam integer HD_OFFSET = 416;
  localparam integer HD_BITS = 94;
  typedef struct packed {
    logic [15:0] votes;
    logic [12:0] classes;
    logic [10:0] exemplar_quads;
    logic [12:0] exemplar_pitch;
    logic [12:0] words;
    logic [12:0] slices;
    logic [12:0] features;
    logic first_step;
    logic train;
  } hd_t;

  localparam integer POST_OFFSET = 416;
  localparam integer POST_BITS = 45;
  typedef struct packed {
    logic [31:0] sequence_number;
    logic [12:0] classes;
  } post_t;

endpackage
