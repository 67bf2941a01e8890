#include "synthesis/cell_library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "synthesis/liberty_cells.hpp"
#include "synthesis/liberty_merge.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr int kTrimmingRevision = 2;  // a change to what is kept must leave the cached libraries behind

constexpr unsigned kInverter = 0b01;
constexpr unsigned kBuffer = 0b10;
constexpr std::array kAndOrGates{0b1000U, 0b0111U, 0b1110U, 0b0001U};

std::vector<std::string> gates_by_area(const CellLibrary& library, std::size_t inputs, unsigned table) {
  std::vector<std::string> names;
  for (const auto& [name, cell] : library.cells) {
    if (is_gate(cell, inputs, table)) names.push_back(name);
  }
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return library.cells.at(name).area_um2; });
  return names;
}

// `files` begins the messages.
CellLibrary describe(const LibertyNode& tree, const std::string& files) {
  const LibertyUnits units = units_of(tree, files);
  CellLibrary library{.name = tree.value(),
                      .volts = units.volts,
                      .time_unit_ns = units.time_ns,
                      .capacitance_unit_ff = units.capacitance_ff};
  std::optional<LibraryFlipFlop> flip_flop;
  for (const LibertyNode* node : tree.all("cell")) {
    const LibraryCell& cell = library.cells[node->value()] = read_cell(*node, units, files);
    const auto found = as_flip_flop(*node, cell);
    if (found && (!flip_flop || cell.area_um2 < library.cells.at(flip_flop->cell).area_um2))
      flip_flop = found;
  }

  const std::vector<std::string> buffers = gates_by_area(library, 1, kBuffer);
  std::vector<std::string> lacking;
  if (!flip_flop) lacking.emplace_back("no plain flip-flop for the rising edge");
  if (gates_by_area(library, 1, kInverter).empty()) lacking.emplace_back("no inverter");
  if (buffers.empty()) lacking.emplace_back("no buffer");
  if (std::ranges::all_of(kAndOrGates,
                          [&](unsigned table) { return gates_by_area(library, 2, table).empty(); })) {
    lacking.emplace_back("no AND, NAND, OR or NOR gate of two inputs");
  }
  if (!flip_flop || !lacking.empty())
    refuse("{}: the library has {}; give all of its files", files, fmt::join(lacking, ", "));

  library.flip_flop = *flip_flop;
  library.weak_buffer = buffers.front();
  library.buffer = buffers[std::min<std::size_t>(2, buffers.size() - 1)];
  library.wire_ff = library.cells.at(flip_flop->cell).input_ff.at(flip_flop->data);
  return library;
}

// As a wire-load model, which ABC and OpenSTA both follow.
void add_wires(LibertyNode& tree, const CellLibrary& library) {
  using Form = LibertyNode::Form;
  const LibertyNode model{
      .kind = "wire_load",
      .form = Form::kGroup,
      .values = {"assumed"},
      .quoted = {true},
      .children = {{"capacitance",
                    Form::kSimple,
                    {fmt::format("{:.6f}", library.wire_ff / library.capacitance_unit_ff)}},
                   {"resistance", Form::kSimple, {"0"}},
                   {"slope", Form::kSimple, {"1"}},
                   {"fanout_length", Form::kComplex, {"1", "1"}}}};
  tree.children.insert(std::ranges::find(tree.children, "cell", &LibertyNode::kind),
                       {model, {"default_wire_load", Form::kSimple, {"assumed"}, {true}}});
}

}  // namespace

CellLibrary open_cell_library(const std::vector<fs::path>& files) {
  std::multiset<std::string> hashes;
  for (const fs::path& file : files) hashes.insert(hash_of(read_file(file)));
  const fs::path kept = cache_folder() / "synthesis" /
                        (hash_of(fmt::format("{} {}", kTrimmingRevision, fmt::join(hashes, " "))) + ".lib");
  if (!fs::exists(kept)) {
    LibertyNode merged = merge_liberty(files);
    add_wires(
        merged,
        describe(merged,
                 fmt::format("{}", fmt::join(std::vector<std::string>(files.begin(), files.end()), ", "))));
    make_cache_folder(kept.parent_path());
    write_file(kept, liberty_text(merged));
  }
  CellLibrary library = describe(read_liberty(kept), kept);
  library.file = kept;
  return library;
}

}  // namespace hydrate
