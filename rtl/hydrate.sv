// The accelerator. Engines are numbered along the pipeline: pre, nnpe, one per LSTM layer, hd, post.
// The parameters are the design's keys; the defaults are zu19eg's. Reset is synchronous; one cycle is enough.
module hydrate #(
    parameter integer BUS_BYTES            = 64,
    parameter integer BURST_BYTES          = 4096,
    parameter integer OUTSTANDING_READS    = 2,
    parameter integer LANE_TYPE            = lane_pkg::SHIFT,
    parameter integer TREE_FAN_IN          = 4,
    parameter integer UNITS_PER_MULTIPLIER = 1,
    parameter integer PRE_BUFFER_PIXELS    = 50176,
    parameter integer NNPE_UNITS           = 8,
    parameter integer NNPE_LANES           = 256,
    parameter integer NNPE_POOL_LANES      = 64,
    parameter integer NNPE_BUFFER_KIB      = 784,
    parameter integer NNPE_ULTRA_BUFFERS   = 3,
    parameter integer NNPE_PARAMETER_ROWS  = 32,
    parameter integer NNPE_RESIDENT_ROWS   = 0,
    parameter integer NNPE_CARRIED_ROWS    = 512,
    parameter integer NNPE_SPARSE          = 0,
    parameter integer NNPE_HELD_PIXELS     = 1,
    parameter integer NNPE_PACKED_ROWS     = 1,
    parameter integer LSTM_LAYERS          = 2,
    parameter integer LSTM_MAX_INPUTS      = 2048,
    parameter integer LSTM_MAX_HIDDEN      = 1024,
    parameter integer LSTM_PARAMETER_SLOTS = 4,
    parameter integer LSTM_PARAMETER_ROWS  = 256,
    parameter integer LSTM_ULTRA_WEIGHTS   = 0,
    parameter integer LSTM_PROJECTS        = 0,
    // 32 bits a layer, the first layer lowest.
    parameter logic [127:0] LSTM_LANES         = {64'd0, 32'd32, 32'd128},
    parameter logic [127:0] LSTM_RESIDENT_ROWS = 0,
    parameter integer HD_DIMENSIONS        = 4096,
    parameter integer HD_MAX_FEATURES      = 512,
    parameter integer HD_MAX_CLASSES       = 128,
    parameter integer HD_ENCODER_BITS      = 16,
    parameter integer HD_DECODER_BITS      = 128,
    parameter integer HD_SHARED_ENCODER    = 1,
    localparam integer ENGINES = 4 + LSTM_LAYERS,
    localparam integer NNPE_OUTPUT_BYTES = lane_pkg::activation_bits(LANE_TYPE) / 8 *
                                           (NNPE_UNITS > NNPE_POOL_LANES ? NNPE_UNITS : NNPE_POOL_LANES),
    localparam integer HD_SLICE_BITS = HD_ENCODER_BITS > 8 ? HD_ENCODER_BITS : 8,
    localparam integer TRACED_COUNTER_BITS = 64 * interface_pkg::COUNTERS
) (
    input  logic               clk_i,
    input  logic               rst_ni,

    input  logic               pixel_valid_i,
    input  logic               pixel_first_i,
    input  logic [23:0]        pixel_i,

    input  logic               s_apb_psel,
    input  logic               s_apb_penable,
    input  logic               s_apb_pwrite,
    input  logic [14:0]        s_apb_paddr,
    input  logic [31:0]        s_apb_pwdata,
    output logic [31:0]        s_apb_prdata,
    output logic               s_apb_pready,
    output logic [ENGINES-1:0] irq_o,

    // For verification; a system may leave them open.
    output logic [ENGINES-1:0]                     trace_retired_o,
    output logic [16*ENGINES-1:0]                  trace_tag_o,
    output logic [2*ENGINES-1:0]                   trace_faults_o,
    output logic [TRACED_COUNTER_BITS*ENGINES-1:0] trace_counters_o,
    output logic [ENGINES-1:0]                     trace_item_o,
    output logic [24:0]                            trace_offset_o,
    output logic [8:0]                             trace_bytes_o,
    output logic [8*NNPE_OUTPUT_BYTES-1:0]         trace_data_o,
    output logic                                   trace_slice_valid_o,
    output logic [HD_SLICE_BITS-1:0]               trace_slice_o,

`include "memory_ports.svh"
);
  localparam integer PRE = 0, NNPE = 1, LSTM = 2, HD = ENGINES - 2, POST = ENGINES - 1;

  logic [32*ENGINES-1:0] prdata, s_axi_araddr, s_axi_awaddr;
  logic [8*ENGINES-1:0] s_axi_arlen, s_axi_awlen;
  logic [ENGINES-1:0] s_axi_arvalid, s_axi_arready, s_axi_rvalid, s_axi_awvalid, s_axi_awready;
  logic [ENGINES-1:0] s_axi_wlast, s_axi_wvalid, s_axi_wready, s_axi_bvalid;
  logic [1:0] s_axi_rresp, s_axi_bresp;
  logic [8*BUS_BYTES-1:0] s_axi_rdata;
  logic [8*BUS_BYTES*ENGINES-1:0] s_axi_wdata;
  logic [BUS_BYTES*ENGINES-1:0] s_axi_wstrb;

  // The control bus gives each engine 4 KiB.
  logic [2:0] selected;
  assign selected     = s_apb_paddr[14:12];
  assign s_apb_prdata = 32'(selected) < ENGINES ? prdata[32*selected+:32] : 0;
  assign s_apb_pready = 1;

  axi_interconnect #(
      .MASTERS(ENGINES), .BUS_BYTES(BUS_BYTES), .OUTSTANDING_READS(OUTSTANDING_READS)
  ) bus (.*);

  logic [ENGINES-1:0] awake;
  for (genvar index = 0; index < ENGINES; index++) begin : domain
    logic clock;
    clock_gate gate (.clk_i, .enable_i(awake[index]), .clk_o(clock));
  end

`define ENGINE_PORTS(N) \
      .clk_i(domain[N].clock), .awake_o(awake[N]), \
      .s_apb_psel(s_apb_psel && selected == 3'(N)), .s_apb_paddr(s_apb_paddr[11:0]), \
      .s_apb_prdata(prdata[32*(N)+:32]), .irq_o(irq_o[N]), \
      .m_axi_araddr(s_axi_araddr[32*(N)+:32]), .m_axi_arlen(s_axi_arlen[8*(N)+:8]), \
      .m_axi_arvalid(s_axi_arvalid[N]), .m_axi_arready(s_axi_arready[N]), \
      .m_axi_rdata(s_axi_rdata), .m_axi_rresp(s_axi_rresp), .m_axi_rvalid(s_axi_rvalid[N]), \
      .m_axi_awaddr(s_axi_awaddr[32*(N)+:32]), .m_axi_awlen(s_axi_awlen[8*(N)+:8]), \
      .m_axi_awvalid(s_axi_awvalid[N]), .m_axi_awready(s_axi_awready[N]), \
      .m_axi_wdata(s_axi_wdata[8*BUS_BYTES*(N)+:8*BUS_BYTES]), .m_axi_wstrb(s_axi_wstrb[BUS_BYTES*(N)+:BUS_BYTES]), \
      .m_axi_wlast(s_axi_wlast[N]), .m_axi_wvalid(s_axi_wvalid[N]), .m_axi_wready(s_axi_wready[N]), \
      .m_axi_bresp(s_axi_bresp), .m_axi_bvalid(s_axi_bvalid[N]), \
      .trace_faults_o(trace_faults_o[2*(N)+:2]), .trace_item_o(trace_item_o[N]), \
      .trace_retired_o(trace_retired_o[N]), .trace_tag_o(trace_tag_o[16*(N)+:16]), \
      .trace_counters_o(trace_counters_o[TRACED_COUNTER_BITS*(N)+:TRACED_COUNTER_BITS])

  pre #(
      .BUS_BYTES    (BUS_BYTES),
      .BURST_BYTES  (BURST_BYTES),
      .LANE_TYPE    (LANE_TYPE),
      .BUFFER_PIXELS(PRE_BUFFER_PIXELS)
  ) pre_engine (.*, `ENGINE_PORTS(PRE));

  nnpe #(
      .BUS_BYTES           (BUS_BYTES),
      .BURST_BYTES         (BURST_BYTES),
      .LANE_TYPE           (LANE_TYPE),
      .UNITS               (NNPE_UNITS),
      .LANES               (NNPE_LANES),
      .TREE_FAN_IN         (TREE_FAN_IN),
      .UNITS_PER_MULTIPLIER(UNITS_PER_MULTIPLIER),
      .POOL_LANES          (NNPE_POOL_LANES),
      .BUFFER_KIB          (NNPE_BUFFER_KIB),
      .ULTRA_BUFFERS       (NNPE_ULTRA_BUFFERS),
      .PARAMETER_ROWS      (NNPE_PARAMETER_ROWS),
      .RESIDENT_ROWS       (NNPE_RESIDENT_ROWS),
      .CARRIED_ROWS        (NNPE_CARRIED_ROWS),
      .SPARSE              (NNPE_SPARSE),
      .HELD_PIXELS         (NNPE_HELD_PIXELS),
      .PACKED_ROWS         (NNPE_PACKED_ROWS)
  ) nnpe_engine (.*, `ENGINE_PORTS(NNPE));

  for (genvar index = 0; index < LSTM_LAYERS; index++) begin : layer
    lstm #(
        .BUS_BYTES      (BUS_BYTES),
        .BURST_BYTES    (BURST_BYTES),
        .LANE_TYPE      (LANE_TYPE),
        .LANES          (LSTM_LANES[32*index+:32]),
        .TREE_FAN_IN    (TREE_FAN_IN),
        .MAX_INPUTS     (index == 0 ? LSTM_MAX_INPUTS : LSTM_MAX_HIDDEN),
        .MAX_HIDDEN     (LSTM_MAX_HIDDEN),
        .PARAMETER_SLOTS(LSTM_PARAMETER_SLOTS),
        .PARAMETER_ROWS (LSTM_PARAMETER_ROWS),
        .RESIDENT_ROWS  (LSTM_RESIDENT_ROWS[32*index+:32]),
        .ULTRA_WEIGHTS  (LSTM_RESIDENT_ROWS[32*index+:32] != 0 ? LSTM_ULTRA_WEIGHTS : 0),
        .PROJECTS       (index == 0 ? LSTM_PROJECTS : 0)
    ) lstm_engine (.*, `ENGINE_PORTS(LSTM + index));
  end

  hd #(
      .BUS_BYTES     (BUS_BYTES),
      .BURST_BYTES   (BURST_BYTES),
      .LANE_TYPE     (LANE_TYPE),
      .DIMENSIONS    (HD_DIMENSIONS),
      .MAX_FEATURES  (HD_MAX_FEATURES),
      .MAX_CLASSES   (HD_MAX_CLASSES),
      .ENCODER_BITS  (HD_ENCODER_BITS),
      .DECODER_BITS  (HD_DECODER_BITS),
      .SHARED_ENCODER(HD_SHARED_ENCODER)
  ) hd_engine (.*, `ENGINE_PORTS(HD));

  post #(
      .BUS_BYTES  (BUS_BYTES),
      .BURST_BYTES(BURST_BYTES),
      .MAX_CLASSES(HD_MAX_CLASSES)
  ) post_engine (.*, `ENGINE_PORTS(POST));

`undef ENGINE_PORTS
endmodule
