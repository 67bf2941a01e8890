#include "app/explore/results_files.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>
#include <set>

#include "app/explore/figures.hpp"
#include "app/explore/results_json.hpp"
#include "app/table.hpp"
#include "model/base/draft_file.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/random/random_design.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kResultsCsv = "results.csv";
constexpr const char* kParetoFolder = "pareto";
constexpr std::array kVerifiedFigures{"accelerator_power_w", "system_power_w", "power_latency_mj",
                                      "energy_per_frame_mj"};

using Cells = std::vector<std::pair<std::string, std::string>>;  // by column

std::string cell_of(const Figures& figures, const char* name) {
  return figures.contains(name) ? fmt::to_string(figures.at(name)) : "";
}

Cells cells_of(const SweepPoint& point, bool with_verification) {
  Cells cells{{"point", fmt::to_string(point.number)},
              {"design", point.design},
              {"technology", point.technology},
              {"network", point.network}};
  Figures figures = point.figures;
  for (const auto& [key, value] : point.settings) {
    if (key == "clock_mhz") {  // which has one column, with the clock that a 0 stands for
      figures.emplace(key, std::stod(value));
    } else {
      cells.emplace_back(key, plain_value(value));
    }
  }
  cells.insert(cells.end(), {{"simulated", fmt::to_string(point.simulated)},
                             {"fits", fmt::to_string(point.fits)},
                             {"feasible", fmt::to_string(point.feasible)},
                             {"pareto", fmt::to_string(point.pareto)}});
  for (const FigureKind& kind : figure_kinds()) cells.emplace_back(kind.name, cell_of(figures, kind.name));
  if (with_verification) {
    const Verification verified = point.verification.value_or(Verification{});
    cells.emplace_back("verified", point.verification ? fmt::to_string(verified.passed) : "");
    for (const char* name : kVerifiedFigures)
      cells.emplace_back(std::string("verified_") + name, cell_of(verified.figures, name));
    cells.emplace_back("verified_note", verified.note);
  }
  cells.insert(cells.end(), {{"design_file", point.design_file}, {"reason", point.reason}});
  return cells;
}

std::string csv_line(const Cells& cells, std::string Cells::value_type::*part) {
  Table line;
  for (const auto& cell : cells) line.header.push_back(cell.*part);
  return line.csv();
}

std::string opening_of(const std::string& number) { return fmt::format("# Point {} of the sweep ", number); }

std::string design_file(const Sweep& sweep, const ParetoPoint& pareto) {
  Design design = design_at(sweep, pareto.index);
  design.name += fmt::format("-{}", pareto.point.number);
  std::vector<std::string> words = sweep.network_options(pareto.index);
  if (sweep.frames > 0) words.insert(words.begin(), {"--frames", fmt::to_string(sweep.frames)});
  words.insert(words.begin(), {"hydrate", "run", "--timing-only"});
  words.insert(words.end(), {"--design", fs::path(pareto.point.design_file).filename()});
  const std::string command = shell_line(words);
  // As JSON strings, since a TOML comment holds neither line breaks nor bytes that are not UTF-8.
  return fmt::format("{}{}. This gives its figures:\n# {}\n{}",
                     opening_of(fmt::to_string(pareto.point.number)), one_line(sweep.name),
                     printable(plain_value(one_line(command))), design_toml(design));
}

// A user's file may have such a name too, but then it does not open with that number.
bool is_our_design(const fs::path& file) {
  static const std::regex pattern(R"(point-(\d+)\.toml)");
  const std::string name = file.filename();
  std::smatch match;
  std::string line;
  return std::regex_match(name, match, pattern) && std::getline(std::ifstream(file), line) &&
         line.starts_with(opening_of(match[1]));
}

void remove_leftovers(const fs::path& folder, const std::set<fs::path>& wanted) {
  const std::regex draft(R"((point-\d+\.toml|results\.csv|results\.json)\.\d+\.part)");
  std::error_code ignored;
  for (const fs::path& inner : {folder, folder / kParetoFolder}) {
    for (const auto& file : fs::directory_iterator(inner, ignored)) {
      if (std::regex_match(file.path().filename().string(), draft) ||
          (inner != folder && !wanted.contains(file) && is_our_design(file)))
        fs::remove(file, ignored);
    }
  }
}

}  // namespace

fs::path prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse("--out {}: cannot be made: {}", folder.string(), error.message());
  fs::path journal = folder / "journal.jsonl";
  for (const char* name : {kResultsCsv, kResultsJson, kParetoFolder, kArraysFolder, kVerifiedFolder}) {
    if (fs::exists(folder / name, error) && !fs::exists(journal, error))
      refuse("{}: it is not of a sweep that can be resumed, and would be replaced; choose another --out",
             (folder / name).string());
  }
  return journal;
}

void write_results(const fs::path& folder, const Sweep& sweep, Journal& journal, const Harvest& found) {
  std::error_code ignored;  // writing names the cause
  fs::create_directories(folder / kParetoFolder, ignored);
  std::map<PointIndex, const SweepPoint*> on_front;
  std::set<fs::path> designs;
  bool with_verification = false;
  for (const ParetoPoint& pareto : found.pareto) {
    on_front[pareto.index] = &pareto.point;
    with_verification |= pareto.point.verification.has_value();
    write_file(*designs.insert(folder / pareto.point.design_file).first, design_file(sweep, pareto));
  }

  DraftFile csv(folder / kResultsCsv);
  DraftFile json(folder / kResultsJson);
  std::string opening = one_line(overview_json(found.overview));
  opening.back() = ',';
  json.write(opening + "\n\"points\":[");
  std::int64_t number = 0;
  journal.for_each_visited([&](const PointRecord& record) {
    ++number;
    const SweepPoint point =
        on_front.contains(record.point) ? *on_front[record.point] : point_from(sweep, record, number);
    const Cells cells = cells_of(point, with_verification);
    if (number == 1) csv.write(csv_line(cells, &Cells::value_type::first));
    csv.write(csv_line(cells, &Cells::value_type::second));
    json.write((number == 1 ? "\n" : ",\n") + one_line(point_json(point)));
  });
  json.write("\n]}\n");
  csv.publish();
  json.publish();
  remove_leftovers(folder, designs);
}

}  // namespace hydrate
