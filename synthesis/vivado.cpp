#include "synthesis/vivado.hpp"

#include <fmt/format.h>

#include <cctype>

#include "model/base/files.hpp"
#include "synthesis/part_sources.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScript =
    R"(# UNTRIED: written without Vivado at hand. Run it as: vivado -mode batch -source vivado.tcl
cd [file dirname [file normalize [info script]]]
set part {}
set generics {{{}
}}

set list [open files.txt]
set sources [split [string trimright [read $list] "\n"] "\n"]
close $list
set folders {{}}
foreach source $sources {{
  read_verilog -sv [list $source]
  lappend folders [file dirname $source]
}}
read_xdc -mode out_of_context hydrate.xdc

set options [list -include_dirs [lsort -unique $folders] -verilog_define SYNTHESIS]
foreach generic $generics {{ lappend options -generic $generic }}
synth_design -top {} -part $part -mode out_of_context {{*}}$options
opt_design
place_design
phys_opt_design
route_design

if {{[file exists activity.saif]}} {{ read_saif -strip_path hydrate activity.saif }}
report_utilization -hierarchical -file utilization_by_block.rpt
report_utilization -file utilization.rpt
report_timing_summary -file timing.rpt
report_power -file power.rpt
write_checkpoint -force hydrate.dcp
)";

constexpr const char* kConstraints =
    R"(# UNTRIED: written without Vivado at hand. {:g} MHz, with every port between registers.
create_clock -name clk -period {:.3f} [get_ports clk_i]
set_input_delay -clock clk 0 [get_ports -filter {{DIRECTION == IN && NAME != clk_i}}]
set_output_delay -clock clk 0 [get_ports -filter {{DIRECTION == OUT && NAME !~ trace_*}}]
)";

std::string tcl_word(const std::string& text) {
  std::string word = "\"";
  for (const unsigned char letter : text) {
    word += std::isalnum(letter) != 0 || letter == '-' ? std::string(1, letter)
                                                       : fmt::format("\\u{:04x}", letter);
  }
  return word + '"';
}

std::string file_list(const Flow& flow) {
  const fs::path rtl = fs::absolute(flow.rtl_folder.value_or(data_folder() / "rtl"));
  std::string list;
  for (const fs::path& file : listed_files(read_sources(flow.rtl_folder))) {
    list += (rtl / file.lexically_relative("rtl")).lexically_normal().string() + '\n';
  }
  return list;
}

}  // namespace

std::map<std::string, std::string> vivado_files(const Design& design, const std::string& device,
                                                const Flow& flow) {
  std::string generics;
  for (const auto& [name, value] : whole_accelerator(design).parameters)
    generics += fmt::format("\n  {}={}", name, value);
  return {{"vivado.tcl", fmt::format(kScript, tcl_word(device), generics, whole_accelerator(design).top)},
          {"hydrate.xdc", fmt::format(kConstraints, design.clock_mhz, 1e3 / design.clock_mhz)},

          {"files.txt", file_list(flow)}};
}

}  // namespace hydrate
