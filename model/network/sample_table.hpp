// A network's inputs from a table of numbers. docs/import.md has the forms.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/network/labelling.hpp"
#include "model/network/sample.hpp"

namespace hydrate {

struct SampleTable : Labelling {
  std::vector<Sample> samples;
  std::vector<std::string> input_names;  // from the header, if it names each input once
  std::vector<int> row_numbers;          // of labelled samples
  std::vector<std::string> notes;        // whole sentences on what was assumed

  // Counts the numbers that lie beyond the range of a quantised network's input.
  void note_clipping(const Network& network);
};

// If `labelled`, each row is a sample with a label. Otherwise labels are left out, and a row may be one row
// or step of a sample. A frame of no channels takes as many numbers as the rows have.
SampleTable read_sample_table(const std::filesystem::path& table, const Network& network, bool labelled);

}  // namespace hydrate
