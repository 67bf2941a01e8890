// Reading the data files. A record is hexadecimal numbers: its cycle, its line in the trace, and then its own.
// A last record in a cycle that never comes closes each file.

localparam integer POKES = 0, FRAMES = 1, ACCESSES = 2, RESETS = 3, READ_ADDRESSES = 4, READ_DATA = 5, WRITES = 6;
localparam integer END = 7, INTERRUPTS = 8, RETIREMENTS = INTERRUPTS + ENGINES, STORES = RETIREMENTS + ENGINES;
localparam integer STREAMS = STORES + ENGINES;

integer files[STREAMS];
longint due[STREAMS], line[STREAMS];  // of each stream's present record
longint cycle = 0;

function automatic longint take(input integer stream);
  integer file, found;
  longint value;
  file  = files[stream];
  found = $fscanf(file, "%h", value);
  if (found != 1) $fatal(1, "FAIL: a file in data/ is damaged");
  take = value;
endfunction

task automatic advance(input integer stream);
  due[stream]  = take(stream);
  line[stream] = take(stream);
endtask

task automatic open(input integer stream, input string name);
  integer file;
  file = $fopen($sformatf("data/%s.hex", name), "r");
  if (file == 0) $fatal(1, "FAIL: data/%s.hex cannot be read; run the bench in its own folder", name);
  files[stream] = file;
  advance(stream);
endtask

task automatic open_all;
  open(POKES, "pokes");
  open(FRAMES, "frames");
  open(ACCESSES, "accesses");
  open(RESETS, "resets");
  open(READ_ADDRESSES, "reads");
  open(READ_DATA, "reads");
  open(WRITES, "writes");
  open(END, "end");
  for (integer engine = 0; engine < ENGINES; engine++) begin
    open(INTERRUPTS + engine, $sformatf("interrupts%0d", engine));
    open(RETIREMENTS + engine, $sformatf("retirements%0d", engine));
    open(STORES + engine, $sformatf("stores%0d", engine));
  end
endtask

// An unknown bit is a difference too.
task automatic compare(input integer stream, input string what, input logic [63:0] wanted, input logic [63:0] seen);
  if (seen !== wanted) begin
    $fatal(1, "FAIL trace line %0d: %s: trace 0x%0h, RTL 0x%0h (cycle %0d)", line[stream], what, wanted, seen, cycle);
  end
endtask

// A trace leaves out what a reset or its end cuts short. That may be under way once a stream has no record left
// before then.
function automatic logic exhausted(input integer stream);
  exhausted = due[stream] > due[RESETS] || due[stream] >= due[END];
endfunction
