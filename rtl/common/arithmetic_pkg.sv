// Arithmetic and sizing rules that several blocks share.
package arithmetic_pkg;

  // A product as a sum of shifted rows, so that no tool maps it to a DSP block.
  function automatic logic signed [31:0] product(input logic signed [31:0] a, input logic signed [15:0] b);
    integer row;
    product = -((a <<< 15) & {32{b[15]}});
    for (row = 0; row < 15; row = row + 1) product = product + ((a <<< row) & {32{b[row]}});
  endfunction

  function automatic logic signed [31:0] clamp(input logic signed [31:0] value, input logic signed [31:0] lowest,
                                               input logic signed [31:0] highest);
    clamp = value < lowest ? lowest : value > highest ? highest : value;
  endfunction

  function automatic logic counts_up_to(input logic [31:0] count, input logic [31:0] most);
    counts_up_to = count != 0 && count <= most;
  endfunction

  function automatic integer larger(input integer a, input integer b);
    larger = a > b ? a : b;
  endfunction

  function automatic integer ceil_div(input integer value, input integer step);
    ceil_div = (value + step - 1) / step;
  endfunction

  function automatic integer index_bits(input integer entries);
    index_bits = entries > 1 ? $clog2(entries) : 1;
  endfunction

  // Rows in memory are padded to whole beats, or to a whole fraction of one.
  function automatic integer row_pitch(input integer bytes, input integer bus_bytes);
    row_pitch = bytes >= bus_bytes ? (bytes + bus_bytes - 1) / bus_bytes * bus_bytes : 1 << $clog2(bytes);
  endfunction

endpackage
