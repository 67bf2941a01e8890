// Plays a trace against the accelerator, and checks it in every cycle. The bench never waits for the RTL, so RTL
// that hangs fails in the cycle of the first event that it misses. Cycle n begins with the rising edge at 10 n + 5.
module hydrate_bench;
  // The files' numbers all have 64 bits, and are cut to each pin's width.
  // verilator lint_off WIDTH
`include "parameters.svh"

  logic clk_i = 0, rst_ni = 0;
  logic pixel_valid_i = 0, pixel_first_i = 0;
  logic [23:0] pixel_i = 0;
  logic s_apb_psel = 0, s_apb_penable = 0, s_apb_pwrite = 0, s_apb_pready;
  logic [14:0] s_apb_paddr = 0;
  logic [31:0] s_apb_pwdata = 0, s_apb_prdata;
  logic [ENGINES-1:0] irq_o, trace_retired_o;
  logic [16*ENGINES-1:0] trace_tag_o;
  logic [2*ENGINES-1:0] trace_faults_o;
  logic [64*COUNTERS*ENGINES-1:0] trace_counters_o;

  logic [2:0] m_axi_arid, m_axi_arsize, m_axi_awid, m_axi_awsize, m_axi_rid = 0, m_axi_bid = 0;
  logic [31:0] m_axi_araddr, m_axi_awaddr;
  logic [7:0] m_axi_arlen, m_axi_awlen;
  logic [1:0] m_axi_arburst, m_axi_awburst, m_axi_rresp = 0, m_axi_bresp = 0;
  logic m_axi_arvalid, m_axi_awvalid, m_axi_arready = 1, m_axi_awready = 1;
  logic [8*BUS_BYTES-1:0] m_axi_wdata, m_axi_rdata = 0;
  logic [BUS_BYTES-1:0] m_axi_wstrb;
  logic m_axi_rlast = 0, m_axi_rvalid = 0, m_axi_rready;
  logic m_axi_wlast, m_axi_wvalid, m_axi_wready = 0, m_axi_bvalid = 0, m_axi_bready;

  hydrate #(`HYDRATE_PARAMETERS) accelerator (
      .trace_item_o(), .trace_offset_o(), .trace_bytes_o(), .trace_data_o(), .trace_slice_valid_o(),
      .trace_slice_o(), .*
  );

`include "records.svh"
`include "memory.svh"

  longint access_value;
  logic [ENGINES-1:0] irq_before = 0;

  task automatic drive_camera;
    logic [23:0] pixel;
    pixel_first_i = due[FRAMES] == cycle;
    pixel_valid_i = due[FRAMES] <= cycle;
    if (pixel_valid_i) begin
      for (integer colour = 0; colour < 3; colour++) pixel[8*colour+:8] = take(FRAMES);
      pixel_i = pixel;
      if (cycle == due[FRAMES] + FRAME_PIXELS - 1) advance(FRAMES);
    end
  endtask

  task automatic drive_control;
    s_apb_psel    = due[ACCESSES] <= cycle;
    s_apb_penable = due[ACCESSES] < cycle;
    if (due[ACCESSES] == cycle) begin
      s_apb_paddr  = take(ACCESSES);
      access_value = take(ACCESSES);
      s_apb_pwrite = take(ACCESSES);
      s_apb_pwdata = s_apb_pwrite ? access_value : 0;
    end
  endtask

  task automatic check_control;
    if (s_apb_penable) begin
      compare(ACCESSES, "PREADY", 1, s_apb_pready);
      if (!s_apb_pwrite) compare(ACCESSES, "register value", access_value, s_apb_prdata);
      advance(ACCESSES);
    end
  endtask

  task automatic check_interrupt(input integer engine);
    integer stream;
    stream = INTERRUPTS + engine;
    compare(stream, "the interrupt rises", due[stream] == cycle, irq_o[engine] && !irq_before[engine]);
    if (due[stream] == cycle) advance(stream);
    irq_before[engine] = irq_o[engine];
  endtask

  task automatic check_retirement(input integer engine);
    integer stream;
    stream = RETIREMENTS + engine;
    compare(stream, "a descriptor retires", due[stream] == cycle, trace_retired_o[engine]);
    if (due[stream] == cycle) begin
      compare(stream, "tag", take(stream), trace_tag_o[16*engine+:16]);
      compare(stream, "faults", take(stream), trace_faults_o[2*engine+:2]);
      for (integer counter = 0; counter < COUNTERS; counter++) begin
        compare(stream, $sformatf("counter %0d", counter), take(stream),
                trace_counters_o[64*(COUNTERS*engine+counter)+:64]);
      end
      compare(stream, "bytes stored", take(stream), bytes_stored[engine]);
      bytes_stored[engine] = 0;
      advance(stream);
    end
  endtask

  initial begin
    open_all;
    start_memory;
    #5 clk_i = 1;  // with the reset low
    for (cycle = 0; cycle < due[END]; cycle++) begin
      #1 rst_ni = due[RESETS] != cycle;
      poke;
      drive_camera;
      drive_control;
      drive_memory;
      #4 clk_i = 0;
      #4 check_control;
      check_memory;
      for (integer engine = 0; engine < ENGINES; engine++) begin
        check_interrupt(engine);
        check_retirement(engine);
        if (!rst_ni) bytes_stored[engine] = 0;
      end
      if (!rst_ni) advance(RESETS);
      #1 clk_i = 1;
    end
    $display("PASS: %0d cycles", due[END]);
    $finish;
  end
  // verilator lint_on WIDTH
endmodule
