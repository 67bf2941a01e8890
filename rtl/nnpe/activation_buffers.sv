// Three activation buffers, each a ring of banks, so that adjacent bytes can be read or written in one
// cycle from any address. The two read ports take three cycles, and never share a buffer.
module activation_buffers #(
    parameter integer BUFFER_BYTES = 802816,
    parameter integer WORD_BYTES   = 64,  // of a bank; both are powers of two
    parameter integer VECTOR_BYTES = 256  // at least a word
) (
    input  logic                      clk_i,

    input  logic                      vector_read_i,
    input  logic [1:0]                vector_buffer_i,
    output logic [8*VECTOR_BYTES-1:0] vector_o,

    input  logic                      word_read_i,
    input  logic [1:0]                word_buffer_i,
    output logic [8*WORD_BYTES-1:0]   word_o,

    // A write lands two cycles later.
    input  logic                      write_i,
    input  logic [1:0]                write_buffer_i,
    input  logic [8:0]                write_bytes_i,
    input  logic [8*WORD_BYTES-1:0]   write_data_i,

    /* verilator lint_off UNUSEDSIGNAL */  // a small buffer needs few of these bits
    input  logic [26:0]               vector_address_i,
    input  logic [26:0]               word_address_i,
    input  logic [26:0]               write_address_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam integer BUFFERS = 3;
  localparam integer WORD_BITS = 8 * WORD_BYTES;
  localparam integer VECTOR_WORDS = VECTOR_BYTES / WORD_BYTES;
  localparam integer BANKS = 2 * VECTOR_WORDS;
  localparam integer ROWS = arithmetic_pkg::larger(2, arithmetic_pkg::ceil_div(BUFFER_BYTES, BANKS * WORD_BYTES));
  localparam integer BYTE_BITS = $clog2(WORD_BYTES);
  localparam integer BANK_BITS = $clog2(BANKS);
  localparam integer ROW_BITS = $clog2(ROWS);
  localparam integer INDEX_BITS = BANK_BITS + ROW_BITS;

  // A run that starts at word `first` goes on in the next row of the banks below its own.
  function automatic logic [ROW_BITS-1:0] row_of(input logic [INDEX_BITS-1:0] first, input logic [BANK_BITS-1:0] bank);
    row_of = first[BANK_BITS+:ROW_BITS] + (bank < first[BANK_BITS-1:0] ? ROW_BITS'(1) : ROW_BITS'(0));
  endfunction

  function automatic logic [WORD_BITS-1:0] merged(input logic [WORD_BITS-1:0] old, input logic [WORD_BITS-1:0] data,
                                                  input logic [WORD_BYTES-1:0] enables);
    integer lane;
    for (lane = 0; lane < WORD_BYTES; lane = lane + 1) begin
      merged[8*lane+:8] = enables[lane] ? data[8*lane+:8] : old[8*lane+:8];
    end
  endfunction

  // The write is aligned first. It may reach into a second word.
  logic write_q;
  logic [1:0] write_buffer_q;
  logic [INDEX_BITS-1:0] write_index_q;
  logic [2*WORD_BYTES-1:0] write_enables_q;
  logic [WORD_BITS-1:0] write_data_q;

  always_ff @(posedge clk_i) begin
    write_q <= write_i;
    if (write_i) begin
      write_buffer_q  <= write_buffer_i;
      write_index_q   <= write_address_i[BYTE_BITS+:INDEX_BITS];
      write_enables_q <= ~({2 * WORD_BYTES{1'b1}} << write_bytes_i) << write_address_i[BYTE_BITS-1:0];
      write_data_q    <= WORD_BITS'({write_data_i, write_data_i} << 8 * write_address_i[BYTE_BITS-1:0] >> WORD_BITS);
    end
  end

  logic [WORD_BITS-1:0] bank_words[BUFFERS*BANKS];

  for (genvar number = 0; number < BUFFERS; number++) begin : buffer
    logic for_vector, for_word;
    logic [INDEX_BITS-1:0] read_index;
    assign for_vector = vector_read_i && vector_buffer_i == number;
    assign for_word   = word_read_i && word_buffer_i == number;
    assign read_index = for_vector ? vector_address_i[BYTE_BITS+:INDEX_BITS] : word_address_i[BYTE_BITS+:INDEX_BITS];

    for (genvar index = 0; index < BANKS; index++) begin : bank
      logic [WORD_BITS-1:0] words[ROWS];
      logic [BANK_BITS-1:0] read_place, write_place;  // of this bank's word in the run
      logic [ROW_BITS-1:0] write_row;
      logic written;
      assign read_place  = BANK_BITS'(index) - read_index[BANK_BITS-1:0];
      assign write_place = BANK_BITS'(index) - write_index_q[BANK_BITS-1:0];
      assign write_row   = row_of(write_index_q, BANK_BITS'(index));
      assign written     = write_q && write_buffer_q == number &&
                           (write_place == 0 || (write_place == 1 && write_enables_q[WORD_BYTES]));

      always_ff @(posedge clk_i) begin
        if (for_vector ? 32'(read_place) <= VECTOR_WORDS : for_word && 32'(read_place) <= 1) begin
          bank_words[BANKS*number+index] <= words[row_of(read_index, BANK_BITS'(index))];
        end
        if (written) begin
          words[write_row] <= merged(words[write_row], write_data_q,
                                     write_enables_q[WORD_BYTES*write_place[0]+:WORD_BYTES]);
        end
      end
    end
  end

  // Each port picks its banks' words in the second cycle, and shifts them by bytes in the third.
  for (genvar number = 0; number < 2; number++) begin : port
    localparam integer WORDS = number == 0 ? VECTOR_WORDS : 1;
    logic [1:0] read_q, buffer_q;
    logic [BANK_BITS-1:0] bank_q;
    logic [BYTE_BITS-1:0] byte1_q, byte2_q;
    logic [WORD_BITS*(WORDS+1)-1:0] run_q;
    logic [WORD_BITS*WORDS-1:0] data_q;

    always_ff @(posedge clk_i) begin
      if (read_q[1]) data_q <= run_q[8*byte2_q+:WORD_BITS*WORDS];
      for (integer word = 0; word <= WORDS; word++) begin
        if (read_q[0]) run_q[WORD_BITS*word+:WORD_BITS] <= bank_words[{buffer_q, bank_q + BANK_BITS'(word)}];
      end
      byte2_q <= byte1_q;
      read_q <= {read_q[0], number == 0 ? vector_read_i : word_read_i};
      buffer_q <= number == 0 ? vector_buffer_i : word_buffer_i;
      {bank_q, byte1_q} <= number == 0 ? vector_address_i[BANK_BITS+BYTE_BITS-1:0]
                                       : word_address_i[BANK_BITS+BYTE_BITS-1:0];
    end
  end

  assign vector_o = port[0].data_q;
  assign word_o   = port[1].data_q;
endmodule
