// The parameters of a stream. SHAPES has 16 bits for each of stream_interface_pkg's fields of each stage, the first
// stage lowest. The defaults are one dense layer of 64 inputs and 10 outputs.
    parameter integer BUS_BYTES     = 64,
    parameter integer BURST_BYTES   = 4096,
    parameter integer LANE_TYPE     = stream_pkg::BINARY,
    parameter integer TREE_FAN_IN   = 4,
    parameter integer VALUE_BITS    = 14,
    parameter integer FRACTION_BITS = 12,
    parameter integer BATCH         = 16,
    parameter integer TILE_ROWS     = 8,
    parameter integer STAGES        = 1,
    parameter integer BUSIEST       = 0,  // the stage whose cycles count as busy
    parameter logic [16*stream_interface_pkg::FIELDS*stream_interface_pkg::MOST_STAGES-1:0] SHAPES =
        5120'h0004_0000_0008_0010_0002_0008_000a_0001_0001_0000_0000_0001_0001_0001_0001_0001_0040_0001_0001_0003
