// Verilates a module for a design, on demand, into a library that is cached by its parameters and sources.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "model/base/progress.hpp"
#include "model/design/design.hpp"
#include "testbench/cosim/rtl_options.hpp"

namespace hydrate {

struct RtlModule {
  std::string top;
  std::map<std::string, std::string> parameters;
};

RtlModule whole_accelerator(const Design& design);
RtlModule one_engine(const Design& design, int engine);
RtlModule interconnect(const Design& design);

// Gives the library's path. Throws ToolError where Verilator or the compiler fails.
std::filesystem::path build_rtl(const RtlModule& module, const RtlOptions& options, const Progress& progress);

}  // namespace hydrate
