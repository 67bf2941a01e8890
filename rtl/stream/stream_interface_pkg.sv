// Written by hydrate-interface from model/interface. Edit the lists there.
package stream_interface_pkg;

  localparam integer ENDING = 0;
  localparam integer IN_HEIGHT = 1;
  localparam integer IN_WIDTH = 2;
  localparam integer IN_CHANNELS = 3;
  localparam integer IN_BITS = 4;
  localparam integer KERNEL_HEIGHT = 5;
  localparam integer KERNEL_WIDTH = 6;
  localparam integer STRIDE_Y = 7;
  localparam integer STRIDE_X = 8;
  localparam integer PAD_TOP = 9;
  localparam integer PAD_LEFT = 10;
  localparam integer OUT_HEIGHT = 11;
  localparam integer OUT_WIDTH = 12;
  localparam integer OUT_CHANNELS = 13;
  localparam integer OUT_BITS = 14;
  localparam integer UNITS = 15;
  localparam integer LANES = 16;
  localparam integer SUM_BITS = 17;
  localparam integer TAP_SCALES = 18;
  localparam integer RING_ROWS = 19;
  localparam integer FIELDS = 20;
  localparam integer MOST_STAGES = 16;

  localparam integer STREAM_OFFSET = 416;
  localparam integer STREAM_BITS = 16;
  typedef struct packed {
    logic [15:0] frames;
  } stream_t;

endpackage
