// An engine's APB registers: the descriptor ring, the interrupt, the status and the activity counters.
// Read data is sampled in the setup phase, so no access has a wait state.
module engine_registers (
    input  logic        clk_i,
    input  logic        rst_ni,

    input  logic        s_apb_psel,
    input  logic        s_apb_penable,
    input  logic        s_apb_pwrite,
    input  logic [11:0] s_apb_paddr,
    input  logic [31:0] s_apb_pwdata,
    output logic [31:0] s_apb_prdata,
    output logic        irq_o,

    output logic        pending_o,
    output logic [31:0] head_address_o,
    input  logic        active_i,
    input  logic        retire_i,
    input  logic        interrupt_i,
    input  logic [1:0]  faults_i,

    input  logic [32*interface_pkg::COUNTERS-1:0] events_i,
    output logic [64*interface_pkg::COUNTERS-1:0] counters_o,
    input  logic        awaiting_frame_i,
    input  logic [31:0] captured_frame_i,
    input  logic [31:0] dropped_frames_i
);
  localparam integer INDEX_BITS = interface_pkg::RING_INDEX_BITS;
  localparam integer COUNTER_BITS = interface_pkg::COUNTER_BITS;

  logic [31:0] base_q;
  logic [INDEX_BITS-1:0] entries_q, tail_q, head_q;
  logic [1:0] faults_q;
  logic was_reset_q;

  assign pending_o      = head_q != tail_q && entries_q != 0 && faults_q == 0;
  assign head_address_o = base_q + (32'(head_q) << $clog2(interface_pkg::DESCRIPTOR_BYTES));

  always_ff @(posedge clk_i) begin
    if (s_apb_psel && s_apb_penable && s_apb_pwrite) begin
      case (s_apb_paddr)
        interface_pkg::REG_RING_BASE:    base_q <= s_apb_pwdata;
        interface_pkg::REG_RING_ENTRIES: entries_q <= s_apb_pwdata[INDEX_BITS-1:0];
        interface_pkg::REG_RING_TAIL:    tail_q <= s_apb_pwdata[INDEX_BITS-1:0];
        interface_pkg::REG_INTERRUPT:    if (s_apb_pwdata[0]) irq_o <= 0;
        interface_pkg::REG_STATUS:       {was_reset_q, faults_q} <= {was_reset_q, faults_q} & ~s_apb_pwdata[2:0];
        default: ;
      endcase
    end
    if (retire_i) begin
      head_q <= head_q + 1 == entries_q ? 0 : head_q + 1;
      faults_q <= faults_i;
      if (interrupt_i || faults_i != 0) irq_o <= 1;
    end
    if (!rst_ni) {base_q, entries_q, tail_q, head_q, irq_o, faults_q, was_reset_q} <= 1;
  end

  for (genvar index = 0; index < interface_pkg::COUNTERS; index++) begin : counter
    logic [COUNTER_BITS-1:0] count_q;
    always_ff @(posedge clk_i) begin
      if (!rst_ni) count_q <= 0;
      else if (active_i) count_q <= count_q + COUNTER_BITS'(events_i[32*index+:32]);
    end
    assign counters_o[64*index+:64] = 64'(count_q);
  end

  logic [11:0] counter_offset;
  assign counter_offset = s_apb_paddr - interface_pkg::REG_COUNTERS;

  always_ff @(posedge clk_i) begin
    if (s_apb_psel && !s_apb_penable) begin
      case (s_apb_paddr)
        interface_pkg::REG_RING_BASE:      s_apb_prdata <= base_q;
        interface_pkg::REG_RING_ENTRIES:   s_apb_prdata <= 32'(entries_q);
        interface_pkg::REG_RING_TAIL:      s_apb_prdata <= 32'(tail_q);
        interface_pkg::REG_RING_HEAD:      s_apb_prdata <= 32'(head_q);
        interface_pkg::REG_INTERRUPT:      s_apb_prdata <= 32'(irq_o);
        interface_pkg::REG_STATUS:         s_apb_prdata <= 32'({was_reset_q, faults_q});
        interface_pkg::REG_AWAITING_FRAME: s_apb_prdata <= 32'(awaiting_frame_i);
        interface_pkg::REG_CAPTURED_FRAME: s_apb_prdata <= captured_frame_i;
        interface_pkg::REG_DROPPED_FRAMES: s_apb_prdata <= dropped_frames_i;
        default:
        s_apb_prdata <= counter_offset < 12'(8 * interface_pkg::COUNTERS) ? counters_o[32*counter_offset[6:2]+:32] : 0;
      endcase
    end
  end

`ifndef SYNTHESIS
  apb_check check (.*);
`endif
endmodule
