// A network's inputs from a table of numbers. docs/import.md has the forms.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/network/sample.hpp"

namespace hydrate {

struct SampleTable {
  std::vector<Sample> samples;
  std::vector<int> labels;
  std::vector<std::string> notes;  // whole sentences on what was assumed

  // Counts the numbers that lie beyond the range of a quantised network's input.
  void note_clipping(const Network& network);
};

// With `classes`, each row is a sample with a label below it. Without, labels are left out, and a row may be
// one row or step of a sample.
SampleTable read_sample_table(const std::filesystem::path& table, const Network& network,
                              std::optional<int> classes);

int checked_label(double label, int classes, std::string_view place, std::string_view written);

}  // namespace hydrate
