#pragma once

#include <string>
#include <vector>

#include "app/report/report_command.hpp"

namespace hydrate {

struct ReportInput {
  std::string kind;    // design, technology, network, sweep or RTL
  std::string path;    // a shipped file's is from the project's root
  std::string digest;  // XXH3, in hexadecimal
};

struct Comparison;

// Every file that the figures depend on.
std::vector<ReportInput> report_inputs(const ReportOptions& options,
                                       const std::vector<Comparison>& comparisons);

}  // namespace hydrate
