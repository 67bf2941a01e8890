// A memory that answers each burst in the trace's cycles, and checks what it is asked for and given.

localparam logic [1:0] OKAY = 0, SLAVE_ERROR = 2;

bit [7:0] memory[MEMORY_BYTES];

// The present burst of READ_ADDRESSES, READ_DATA and WRITES.
longint id[STREAMS], address[STREAMS], beats[STREAMS], accepted[STREAMS], last_beat[STREAMS], failed[STREAMS];
longint beats_written = 0;
longint bytes_stored[ENGINES], bytes_to_store[ENGINES];  // by each engine's descriptor

task automatic take_burst(input integer stream);
  if (due[stream] < due[END]) begin
    id[stream]        = take(stream);
    address[stream]   = take(stream);
    beats[stream]     = take(stream);
    accepted[stream]  = take(stream);
    last_beat[stream] = take(stream);
    failed[stream]    = take(stream);
  end
endtask

task automatic next_burst(input integer stream);
  advance(stream);
  take_burst(stream);
endtask

task automatic start_memory;
  take_burst(READ_ADDRESSES);
  take_burst(READ_DATA);
  take_burst(WRITES);
  for (integer engine = 0; engine < ENGINES; engine++) bytes_stored[engine] = 0;
endtask

task automatic poke;
  longint first, bytes;
  while (due[POKES] == cycle) begin
    first = take(POKES);
    bytes = take(POKES);
    for (longint index = 0; index < bytes; index++) memory[first+index] = take(POKES);
    advance(POKES);
  end
endtask

task automatic drive_memory;
  longint beat;
  logic [8*BUS_BYTES-1:0] data;
  beat = cycle - (due[READ_DATA] + 1 - beats[READ_DATA]);
  data = 0;
  m_axi_rvalid = !exhausted(READ_DATA) && beat >= 0;
  if (m_axi_rvalid && failed[READ_DATA] == 0) begin
    for (integer lane = 0; lane < BUS_BYTES; lane++) data[8*lane+:8] = memory[address[READ_DATA]+beat*BUS_BYTES+lane];
  end
  m_axi_rdata = data;
  m_axi_rid   = id[READ_DATA];
  m_axi_rresp = failed[READ_DATA] != 0 ? SLAVE_ERROR : OKAY;
  m_axi_rlast = due[READ_DATA] == cycle;

  m_axi_wready = !exhausted(WRITES) && cycle >= accepted[WRITES] && beats_written < beats[WRITES];
  m_axi_bvalid = due[WRITES] == cycle;
  m_axi_bid    = id[WRITES];
  m_axi_bresp  = failed[WRITES] != 0 ? SLAVE_ERROR : OKAY;
endtask

task automatic check_address(input integer stream, input logic valid, input logic [2:0] engine,
                             input logic [31:0] first, input logic [7:0] length);
  if (!exhausted(stream)) begin
    compare(stream, "a burst's address is valid", accepted[stream] == cycle, valid);
    if (valid) begin
      compare(stream, "burst ID", id[stream], engine);
      compare(stream, "burst address", address[stream], first);
      compare(stream, "burst beats", beats[stream], length + 1);
    end
  end
endtask

task automatic check_stored(input integer engine, input logic [7:0] stored);
  bytes_stored[engine] = bytes_stored[engine] + 1;
  if (!exhausted(STORES + engine)) begin
    if (bytes_stored[engine] == 1) bytes_to_store[engine] = take(STORES + engine);
    compare(STORES + engine, $sformatf("stored byte %0d", bytes_stored[engine] - 1), take(STORES + engine), stored);
    if (bytes_stored[engine] == bytes_to_store[engine]) advance(STORES + engine);
  end
endtask

task automatic take_write_beat;
  for (integer lane = 0; lane < BUS_BYTES; lane++) begin
    if (m_axi_wstrb[lane] !== 0) begin
      check_stored(id[WRITES], m_axi_wdata[8*lane+:8]);
      if (failed[WRITES] == 0) memory[address[WRITES]+beats_written*BUS_BYTES+lane] = m_axi_wdata[8*lane+:8];
    end
  end
  beats_written = beats_written + 1;
  compare(WRITES, "WLAST", beats_written == beats[WRITES], m_axi_wlast);
endtask

task automatic check_memory;
  check_address(READ_ADDRESSES, m_axi_arvalid, m_axi_arid, m_axi_araddr, m_axi_arlen);
  if (!exhausted(READ_ADDRESSES) && m_axi_arvalid) next_burst(READ_ADDRESSES);
  if (m_axi_rvalid) compare(READ_DATA, "RREADY", 1, m_axi_rready);
  if (due[READ_DATA] == cycle) next_burst(READ_DATA);

  check_address(WRITES, m_axi_awvalid, m_axi_awid, m_axi_awaddr, m_axi_awlen);
  if (m_axi_wready) begin
    if (m_axi_wvalid) take_write_beat;
    compare(WRITES, "the last beat is written", last_beat[WRITES] == cycle, beats_written == beats[WRITES]);
  end
  if (m_axi_bvalid) begin
    compare(WRITES, "BREADY", 1, m_axi_bready);
    beats_written = 0;
    next_burst(WRITES);
  end
endtask
