#pragma once

#include <filesystem>

#include "testbench/traces/survey.hpp"

namespace hydrate {

// Fills a folder with a plain SystemVerilog bench that plays the trace, and with a copy of the RTL.
void write_bench(const Trace& trace, const std::filesystem::path& rtl, const std::filesystem::path& folder);

}  // namespace hydrate
