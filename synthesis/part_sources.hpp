// What one part's synthesis reads, so that an edit elsewhere leaves its cached result standing.
#pragma once

#include <string>
#include <vector>

#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {

struct PartSources {
  SourceFiles files;                 // without folders
  std::vector<std::string> bodies;   // packages, the part, and the modules that are flattened into it
  std::vector<std::string> headers;  // of the parts that it names: their parameters and ports alone
};

// The files that hydrate.f and stream.f list, in their order.
std::vector<std::filesystem::path> listed_files(const SourceFiles& rtl);

// A module or package is found by its file's name.
PartSources part_sources(const SourceFiles& rtl, const std::string& module);

}  // namespace hydrate
