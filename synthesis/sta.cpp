#include "synthesis/sta.hpp"

#include <fmt/format.h>

#include <iterator>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

constexpr const char* kDone = "the script has ended";

// sta reports an error and carries on, so the script's last words are the sign of success.
constexpr const char* kScript = R"(
if {{[catch {{
read_liberty cells.lib
read_verilog netlist.v
link_design netlist
sta::set_delay_calculator_cmd lumped_cap
create_clock -name clk -period {period} [get_ports clk]
set inputs [lrange [all_inputs] 1 end]
set_input_delay 0 -clock clk $inputs
set_driving_cell -lib_cell {driver} $inputs
set_output_delay 0 -clock clk [all_outputs]
{loads}
{script}
puts "{done}"
}} failure]}} {{puts "Error: $failure"}}
)";

struct NetEnds {
  bool on_cell = false;
  bool from_outside = false;
  int pins_outside = 0;

  bool is_input() const { return on_cell && from_outside; }
  bool is_output() const { return on_cell && !from_outside && pins_outside > 0; }
};

// A part that is left out loads the net as it would if it were there.
int pins_behind(const PartNetlist& part, const NetlistPort& pin, std::size_t bit) {
  const auto known = part.fan_outs.find(pin.name);
  return known == part.fan_outs.end() ? 1 : known->second.at(bit);
}

std::vector<NetEnds> ends_of_nets(const FlatNetlist& netlist) {
  std::vector<NetEnds> ends(netlist.nets);
  for (const NetlistPort& port : netlist.ports) {
    for (const Net net : port.nets) {
      ends[net].from_outside |= !port.is_output;
      ends[net].pins_outside += port.is_output ? 1 : 0;
    }
  }
  for (const FlatNetlist::Leaf& leaf : netlist.leaves) {
    for (const NetlistPort& pin : leaf.cell->pins) {
      for (std::size_t bit = 0; bit < pin.nets.size(); ++bit) {
        NetEnds& end = ends[netlist.net(leaf, pin.nets[bit])];
        if (!leaf.cell->part) {
          end.on_cell = true;
        } else if (pin.is_output) {
          end.from_outside = true;
        } else {
          end.pins_outside += pins_behind(*leaf.cell->part, pin, bit);
        }
      }
    }
  }
  ends[kLowNet] = ends[kHighNet] = {};
  return ends;
}

// A pin is taken to be as heavy as its wire, and the wire-load model has one wire for the port.
std::string output_loads(const std::vector<NetEnds>& ends, const CellLibrary& library) {
  std::map<int, std::string> ports;
  for (Net net = 0; net < std::ssize(ends); ++net) {
    if (ends[net].is_output()) ports[ends[net].pins_outside] += fmt::format(" n{}", net);
  }
  std::string commands;
  for (const auto& [pins, names] : ports) {
    commands += fmt::format("set_load {} [get_ports {{{}}}]\n",
                            (2 * pins - 1) * library.wire_ff / library.capacitance_unit_ff, names);
  }
  return commands;
}

std::string verilog_of(const FlatNetlist& netlist, const std::vector<NetEnds>& ends,
                       const CellLibrary& library) {
  std::string ports = "clk";
  std::string body = "input clk;\n";
  const auto out = std::back_inserter(body);
  for (Net net = 0; net < netlist.nets; ++net) {
    if (!ends[net].is_input() && !ends[net].is_output()) continue;
    ports += fmt::format(", n{}", net);
    fmt::format_to(out, "{} n{};\n", ends[net].is_input() ? "input" : "output", net);
  }
  for (std::size_t number = 0; number < netlist.leaves.size(); ++number) {
    const FlatNetlist::Leaf& leaf = netlist.leaves[number];
    if (leaf.cell->part) continue;
    fmt::format_to(out, "{} c{} (", leaf.cell->type, number);
    for (const NetlistPort& pin : leaf.cell->pins) {
      const Net net = netlist.net(leaf, pin.nets.at(0));
      const bool is_clock = leaf.cell->type == library.flip_flop.cell && pin.name == library.flip_flop.clock;
      fmt::format_to(out, "{}.{}({}{})", &pin == leaf.cell->pins.data() ? "" : ", ", pin.name,
                     is_clock          ? "clk"
                     : net <= kHighNet ? "1'b"
                                       : "n",
                     is_clock ? "" : std::to_string(net));
    }
    body += ");\n";
  }
  return fmt::format("module netlist ({});\n{}endmodule\n", ports, body);
}

std::string run_job(const SourceFiles& job, const CellLibrary& library) {
  constexpr std::size_t kQuoted = 3000;
  const ScratchFolder work;
  std::filesystem::create_symlink(library.file, work / "cells.lib");
  write_sources(work.path(), job);
  std::string output = run_tool({"sta", "-no_init", "-no_splash", "-exit", "run.tcl"}, work.path());
  const std::size_t error = output.find("Error");
  const std::size_t done = output.rfind(kDone);
  if (error != output.npos || done == output.npos) {
    throw ToolError("sta failed:\n" + output.substr(error == output.npos ? 0 : error, kQuoted));
  }
  return output.erase(done);
}

}  // namespace

std::string run_sta(const FlatNetlist& netlist, const CellLibrary& library, double period_ns,
                    const std::string& script) {
  const std::vector<NetEnds> ends = ends_of_nets(netlist);
  const SourceFiles job{{"netlist.v", verilog_of(netlist, ends, library)},
                        {"run.tcl", fmt::format(kScript, fmt::arg("period", period_ns / library.time_unit_ns),
                                                fmt::arg("driver", library.buffer),
                                                fmt::arg("loads", output_loads(ends, library)),
                                                fmt::arg("script", script), fmt::arg("done", kDone))}};
  const std::filesystem::path folder = library.file.parent_path();
  const auto kept =
      folder /
      (hash_of(run_tool({"sta", "-version"}, folder) + library.file.filename().string() + identity_of(job)) +
       ".sta");
  if (!std::filesystem::exists(kept)) write_file(kept, run_job(job, library));
  return read_file(kept);
}

}  // namespace hydrate
