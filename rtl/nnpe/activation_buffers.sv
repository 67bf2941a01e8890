// Three activation buffers, each a ring of banks of eight bytes, so that adjacent bytes can be read or
// written in one cycle from any address. A run may not come round to the bank in which it starts.
// The two read ports take four cycles, and never share a buffer. A vector may hold several runs, each from banks
// of its own, and as far behind the first as it lies in the ring.
module activation_buffers #(
    parameter integer BUFFER_BYTES  = 802816,
    parameter integer ULTRA_BUFFERS = 3,
    // Powers of two. The ring is at least a vector, and two words.
    parameter integer RING_BYTES    = 256,
    parameter integer VECTOR_BYTES  = 256,
    parameter integer WORD_BYTES    = 64,
    parameter integer ELEMENT_BYTES = 1,
    parameter integer RUNS          = 1
) (
    input  logic                      clk_i,

    input  logic [RUNS-1:0]           vector_reads_i,
    input  logic [1:0]                vector_buffer_i,
    input  logic [12:0]               vector_bytes_i,  // of each run; the rest of the vector is undefined
    output logic [8*VECTOR_BYTES-1:0] vector_o,

    input  logic                      word_read_i,
    input  logic [1:0]                word_buffer_i,
    input  logic [12:0]               word_bytes_i,
    output logic [8*WORD_BYTES-1:0]   word_o,

    // A write lands two cycles later.
    input  logic                      write_i,
    input  logic [1:0]                write_buffer_i,
    input  logic [12:0]               write_bytes_i,
    input  logic [8*WORD_BYTES-1:0]   write_data_i,

    /* verilator lint_off UNUSEDSIGNAL */  // a small buffer needs few of these bits
    input  logic [27*RUNS-1:0]        vector_addresses_i,
    input  logic [26:0]               word_address_i,
    input  logic [26:0]               write_address_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam integer BUFFERS = 3;
  localparam integer BANKS = RING_BYTES / 8;
  localparam integer WORD_BANKS = WORD_BYTES / 8;
  localparam integer ROWS = arithmetic_pkg::larger(2, arithmetic_pkg::ceil_div(BUFFER_BYTES, RING_BYTES));
  localparam integer RING_BITS = $clog2(RING_BYTES);
  localparam integer BYTE_BITS = $clog2(WORD_BYTES);
  localparam integer ROW_BITS = $clog2(ROWS);

  function automatic logic [BANKS-1:0] banks_below(input logic [RING_BITS-4:0] bank);
    banks_below = ~({BANKS{1'b1}} << bank);
  endfunction

  // Only the banks that hold a run are woken. It lies between two of them, or around them if it wraps.
  function automatic logic [BANKS-1:0] banks_of(input logic [RING_BITS-1:0] offset, input logic [12:0] bytes);
    logic [RING_BITS-3:0] beyond;
    beyond   = (RING_BITS - 2)'((14'(offset) + 14'(bytes) + 14'd7) >> 3);
    banks_of = banks_below(offset[RING_BITS-1:3]) ^ banks_below(beyond[RING_BITS-4:0]) ^ {BANKS{beyond[RING_BITS-3]}};
  endfunction

  // The write is aligned first. It may reach into a second word.
  logic [BUFFERS-1:0] write_q;
  logic [ROW_BITS-1:0] write_row_q;
  logic [RING_BITS-BYTE_BITS-1:0] write_word_q;
  logic [2*WORD_BYTES-1:0] write_enables_q;
  logic [8*WORD_BYTES-1:0] write_data_q;

  function automatic logic [8*WORD_BYTES-1:0] aligned(input logic [8*WORD_BYTES-1:0] data,
                                                      input logic [BYTE_BITS-1:0] bytes);
    integer level;
    aligned = data;
    for (level = $clog2(ELEMENT_BYTES); level < BYTE_BITS; level = level + 1) begin
      if (bytes[level]) aligned = aligned << (8 << level) | aligned >> (8 * WORD_BYTES - (8 << level));
    end
  endfunction

  always_ff @(posedge clk_i) begin
    write_q <= BUFFERS'(write_i) << write_buffer_i;
    if (write_i) begin
      {write_row_q, write_word_q} <= write_address_i[BYTE_BITS+:ROW_BITS+RING_BITS-BYTE_BITS];
      write_enables_q <= ~({2 * WORD_BYTES{1'b1}} << write_bytes_i) << write_address_i[BYTE_BITS-1:0];
      write_data_q    <= aligned(write_data_i, write_address_i[BYTE_BITS-1:0]);
    end
  end

  logic [BANKS-1:0] vector_banks, word_banks;
  logic [BUFFERS*8*RING_BYTES-1:0] rings;
  logic vector_read;
  assign vector_read = vector_reads_i != 0;
  assign word_banks  = banks_of(word_address_i[RING_BITS-1:0], word_bytes_i);

  // The row that each bank reads for any run but the first, which shares its registers with the word port.
  logic [BANKS-1:0] in_later_run;
  logic [ROW_BITS*BANKS-1:0] later_rows;

  for (genvar number = 0; number < RUNS; number++) begin : run
    logic [BANKS-1:0] own, banks, later;  // the last two are of this run and those before it
    logic [ROW_BITS*BANKS-1:0] rows;
    assign own = vector_reads_i[number] ? banks_of(vector_addresses_i[27*number+:RING_BITS], vector_bytes_i) : '0;

    if (number == 0) begin : first
      assign banks = own;
      assign {later, rows} = 0;
    end else begin : other
      logic [ROW_BITS-1:0] row_q, next_row_q;
      logic [BANKS-1:0] own_q, in_next_row_q;
      always_ff @(posedge clk_i) begin
        own_q <= own;
        if (vector_reads_i[number]) begin
          row_q         <= vector_addresses_i[27*number+RING_BITS+:ROW_BITS];
          next_row_q    <= vector_addresses_i[27*number+RING_BITS+:ROW_BITS] + 1'b1;
          in_next_row_q <= banks_below(vector_addresses_i[27*number+3+:RING_BITS-3]);
        end
      end
      assign banks = run[number-1].banks | own;
      assign later = run[number-1].later | own_q;
      for (genvar index = 0; index < BANKS; index++) begin : bank
        assign rows[ROW_BITS*index+:ROW_BITS] =
            run[number-1].rows[ROW_BITS*index+:ROW_BITS] | (!own_q[index] ? '0 : in_next_row_q[index] ? next_row_q : row_q);
      end
    end
  end
  assign {vector_banks, in_later_run, later_rows} = {run[RUNS-1].banks, run[RUNS-1].later, run[RUNS-1].rows};

  for (genvar number = 0; number < BUFFERS; number++) begin : buffer
    logic for_vector, for_vector_q, for_word;
    logic [ROW_BITS-1:0] row, row_q, next_row_q;
    logic [RING_BITS-4:0] first_bank;
    logic [BANKS-1:0] reads_q, in_next_row_q;
    assign for_vector = vector_read && vector_buffer_i == number;
    assign for_word   = word_read_i && word_buffer_i == number;
    assign {row, first_bank} = for_vector ? vector_addresses_i[3+:ROW_BITS+RING_BITS-3]
                                          : word_address_i[3+:ROW_BITS+RING_BITS-3];

    always_ff @(posedge clk_i) begin
      reads_q      <= for_vector ? vector_banks : for_word ? word_banks : '0;
      for_vector_q <= for_vector;
      if (for_vector || for_word) {row_q, next_row_q, in_next_row_q} <= {row, row + 1'b1, banks_below(first_bank)};
    end

    for (genvar index = 0; index < BANKS; index++) begin : bank
      localparam logic [RING_BITS-BYTE_BITS-1:0] WORD = (RING_BITS - BYTE_BITS)'(index / WORD_BANKS);
      localparam logic [RING_BITS-BYTE_BITS-1:0] WORD_BEFORE = WORD - 1;
      localparam integer BYTE = 8 * (index % WORD_BANKS);

      ram #(.WIDTH(64), .WORDS(ROWS), .LANE_BITS(8), .ULTRA(number < ULTRA_BUFFERS ? 1 : 0)) memory (
          .clk_i,
          .read_i      (reads_q[index]),
          .read_word_i (for_vector_q && in_later_run[index] ? later_rows[ROW_BITS*index+:ROW_BITS] :
                        in_next_row_q[index] ? next_row_q : row_q),
          .data_o      (rings[64*(BANKS*number+index)+:64]),
          .write_i     (!write_q[number] ? 8'b0 : write_word_q == WORD ? write_enables_q[BYTE+:8] :
                        write_word_q == WORD_BEFORE ? write_enables_q[WORD_BYTES+BYTE+:8] : 8'b0),
          .write_word_i(WORD == 0 && write_word_q != 0 ? write_row_q + ROW_BITS'(1) : write_row_q),
          .data_i      (write_data_q[8*BYTE+:64])
      );
    end
  end

  buffer_port #(.RING_BYTES(RING_BYTES), .BYTES(VECTOR_BYTES), .ELEMENT_BYTES(ELEMENT_BYTES)) vector_port (
      .clk_i,
      .read_i  (vector_read),
      .buffer_i(vector_buffer_i),
      .offset_i(vector_addresses_i[RING_BITS-1:0]),
      .rings_i (rings),
      .data_o  (vector_o)
  );
  buffer_port #(.RING_BYTES(RING_BYTES), .BYTES(WORD_BYTES), .ELEMENT_BYTES(ELEMENT_BYTES)) word_port (
      .clk_i,
      .read_i  (word_read_i),
      .buffer_i(word_buffer_i),
      .offset_i(word_address_i[RING_BITS-1:0]),
      .rings_i (rings),
      .data_o  (word_o)
  );
endmodule
