#include "synthesis/yosys_scripts.hpp"

#include <fmt/format.h>

#include "synthesis/border_buffers.hpp"
#include "synthesis/part_sources.hpp"

namespace hydrate {
namespace {

constexpr const char* kElaborate = R"(
yosys {setattr -mod -set hydrate_part 1 =A:blackbox}
yosys {proc; flatten; opt_clean; check -assert}
yosys {select -assert-none t:$dlatch t:$adlatch t:$dlatchsr}
yosys {read_rtlil cells.il}
)";

// Wide LUTs would cost a third more, or worse. Merely reading the RAMs' map takes longer than most
// parts.
constexpr const char* kUltraScale = R"(
proc xilinx {steps} {yosys "synth_xilinx -family xcup -uram -nowidelut -noiopad -noclkbuf -run $steps"}
xilinx prepare:map_memory
yosys {tee -q -o memories.txt select -list t:$mem_v2}
if {[file size memories.txt] > 0} {xilinx map_memory:map_ffram}
xilinx map_ffram:map_cells
yosys {rename -wire -suffix $ t:$_*DFF*}
xilinx map_cells:check
yosys {opt_merge -share_all t:INV t:LUT?}
)";

// Restructuring for area (dc2) lengthens paths by a third, and unbounded sizing can take ten times as long.
constexpr const char* kStandardCells = R"(
yosys {synth -run coarse:fine -noshare; opt -fast -full; memory_map; opt -full; techmap; opt -fast}
yosys {rename -wire -suffix $ t:$_*DFF*}
yosys {dfflegalize -cell $_DFF_P_ x; techmap -map flip_flop.v}
yosys {abc -liberty cells.lib -constr ports.constr -script ./map.abc}
)";
constexpr const char* kAbcScript =
    "strash; &get -n; &dch; &nf; &put; buffer -p -c -N {}; topo; upsize -c -I 30; dnsize -c -I 2\n";

constexpr const char* kFinish = R"(
yosys {opt_clean; check -assert; write_json part.json}
)";

// A user's file names stay out of the script, but for those that are a word of the RTL and an extension.
std::string read_command(const char* options, const std::vector<std::string>& files) {
  if (files.empty()) return "";
  return fmt::format("yosys {{read_verilog -sv -defer{} {}}}\n", options, fmt::join(files, " "));
}

// ABC merges the inverter into the logic behind it.
std::string flip_flop_map(const LibraryFlipFlop& flip_flop) {
  return fmt::format(R"(module \$_DFF_P_ (input C, input D, output Q);
  wire held;
  {} _TECHMAP_REPLACE_ (.{}(C), .{}(D), .{}(held));
  {}
endmodule
)",
                     flip_flop.cell, flip_flop.clock, flip_flop.data, flip_flop.output,
                     flip_flop.inverts ? R"(\$_NOT_ invert (.A(held), .Y(Q));)" : "assign Q = held;");
}

SourceFiles library_files(const CellLibrary& library) {
  const double port_ff = 4 * library.wire_ff;  // two pins and their wires
  return {
      {"flip_flop.v", flip_flop_map(library.flip_flop)},
      {"map.abc", fmt::format(kAbcScript, kBufferFanOut)},
      {"ports.constr", fmt::format("set_driving_cell {}\nset_load {:.4f}\n", library.weak_buffer, port_ff)}};
}

}  // namespace

SourceFiles part_job(const SourceFiles& rtl, const RtlModule& module, const Flow& flow) {
  PartSources sources = part_sources(rtl, module.top);
  std::string script = read_command("", sources.bodies) + read_command(" -lib", sources.headers);
  script += "yosys {hierarchy -check -top " + module.top;
  for (const auto& [name, value] : module.parameters) script += fmt::format(" -chparam {} {}", name, value);
  script += fmt::format("}}{}{}{}", kElaborate, flow.library ? kStandardCells : kUltraScale, kFinish);
  sources.files["part.tcl"] = script;
  if (flow.library) sources.files.merge(library_files(*flow.library));
  return std::move(sources.files);
}

std::string cells_script(const Flow& flow) {
  if (flow.library) return "read_liberty -lib cells.lib; write_rtlil cells.il";
  return "read_verilog -lib -nowb +/xilinx/cells_sim.v +/xilinx/cells_xtra.v; "
         "select =LUT? =LUT6_2 =INV =MUXF? =CARRY? =FD?E =SRL* =RAM32* =RAM64* =RAM128* =RAM256* =RAM512* "
         "=RAMB??E2 =URAM288 =DSP48E2; write_rtlil -selected cells.il";
}

}  // namespace hydrate
