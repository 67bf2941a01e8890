// The Yosys scripts for one part.
#pragma once

#include <string>

#include "synthesis/flow.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {

// Files to run `yosys -c part.tcl` among, which then writes part.json. It also reads cells.il.
SourceFiles part_job(const SourceFiles& rtl, const RtlModule& module, const Flow& flow);

// Writes cells.il: the flow's cells as black boxes, in a form that is quick to read.
// An ASIC's scripts find the library as cells.lib.
std::string cells_script(const Flow& flow);

}  // namespace hydrate
