// The accelerator of a streaming design. The stream has the NNPE's number, registers and interrupt, and there is no
// other engine. Reset is synchronous; one cycle is enough.
module hydrate_stream #(
    parameter integer OUTSTANDING_READS = 2,
`include "stream_shapes.svh"
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        s_apb_psel,
    input  logic        s_apb_penable,
    input  logic        s_apb_pwrite,
    input  logic [14:0] s_apb_paddr,
    input  logic [31:0] s_apb_pwdata,
    output logic [31:0] s_apb_prdata,
    output logic        s_apb_pready,
    output logic [1:0]  irq_o,
    // For verification; a system may leave them open.
    output logic                                  trace_retired_o,
    output logic [15:0]                           trace_tag_o,
    output logic [1:0]                            trace_faults_o,
    output logic [64*interface_pkg::COUNTERS-1:0] trace_counters_o,
    output logic                                  trace_item_o,
`include "memory_ports.svh"
);
  /* verilator lint_off UNUSEDSIGNAL */  // master 0 is absent
  logic [1:0] s_axi_arready, s_axi_rvalid, s_axi_awready, s_axi_wready, s_axi_bvalid;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [31:0] prdata, araddr, awaddr;
  logic [7:0] arlen, awlen;
  logic [1:0] s_axi_rresp, s_axi_bresp;
  logic [8*BUS_BYTES-1:0] s_axi_rdata, wdata;
  logic [BUS_BYTES-1:0] wstrb;
  logic selected, awake, clock, arvalid, awvalid, wlast, wvalid;

  assign selected     = s_apb_paddr[14:12] == 1;
  assign s_apb_prdata = selected ? prdata : 0;
  assign s_apb_pready = 1;
  assign irq_o[0]     = 0;

  axi_interconnect #(.MASTERS(2), .BUS_BYTES(BUS_BYTES), .OUTSTANDING_READS(OUTSTANDING_READS)) bus (
      .*,
      .s_axi_araddr({araddr, 32'd0}), .s_axi_arlen({arlen, 8'd0}), .s_axi_arvalid({arvalid, 1'b0}),
      .s_axi_awaddr({awaddr, 32'd0}), .s_axi_awlen({awlen, 8'd0}), .s_axi_awvalid({awvalid, 1'b0}),
      .s_axi_wdata({2{wdata}}), .s_axi_wstrb({2{wstrb}}), .s_axi_wlast({2{wlast}}), .s_axi_wvalid({wvalid, 1'b0})
  );

  clock_gate gate (.clk_i, .enable_i(awake), .clk_o(clock));

  stream #(
      .BUS_BYTES(BUS_BYTES), .BURST_BYTES(BURST_BYTES), .LANE_TYPE(LANE_TYPE), .TREE_FAN_IN(TREE_FAN_IN),
      .VALUE_BITS(VALUE_BITS), .FRACTION_BITS(FRACTION_BITS), .BATCH(BATCH), .TILE_ROWS(TILE_ROWS), .STAGES(STAGES),
      .BUSIEST(BUSIEST), .SHAPES(SHAPES)
  ) nnpe_engine (
      .*,
      .clk_i(clock), .awake_o(awake), .irq_o(irq_o[1]),
      .s_apb_psel(s_apb_psel && selected), .s_apb_paddr(s_apb_paddr[11:0]), .s_apb_prdata(prdata),
      .m_axi_araddr(araddr), .m_axi_arlen(arlen), .m_axi_arvalid(arvalid), .m_axi_arready(s_axi_arready[1]),
      .m_axi_rdata(s_axi_rdata), .m_axi_rresp(s_axi_rresp), .m_axi_rvalid(s_axi_rvalid[1]),
      .m_axi_awaddr(awaddr), .m_axi_awlen(awlen), .m_axi_awvalid(awvalid), .m_axi_awready(s_axi_awready[1]),
      .m_axi_wdata(wdata), .m_axi_wstrb(wstrb), .m_axi_wlast(wlast), .m_axi_wvalid(wvalid),
      .m_axi_wready(s_axi_wready[1]), .m_axi_bresp(s_axi_bresp), .m_axi_bvalid(s_axi_bvalid[1])
  );
endmodule
