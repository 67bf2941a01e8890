#include <map>

#include "app/commands.hpp"
#include "app/report_output.hpp"
#include "app/table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// Everything is drafted before anything is replaced, so a full disk cannot leave a mix of two reports.
void write_together(const fs::path& folder, const std::map<std::string, std::string>& files) {
  const ScratchFolder drafts(folder);
  std::error_code error;
  for (const auto& [name, contents] : files) {
    if (fs::exists(folder / name, error) && !fs::is_regular_file(folder / name, error)) {
      refuse("{}: cannot be written: it is not a plain file", (folder / name).string());
    }
    write_file(drafts / name, contents);
  }
  for (const auto& [name, contents] : files) {
    fs::rename(drafts / name, folder / name, error);
    if (error) refuse("{}: cannot be written: {}", (folder / name).string(), error.message());
  }
}

}  // namespace

Outcome report_command(const SharedOptions& shared, const ReportOptions& options, const Progress& progress) {
  const Comparison comparison = compare_designs(shared, options.designs, progress);
  std::string text = report_text(comparison);
  if (options.folder) {
    write_together(*options.folder, {{"report.md", report_markdown(comparison)},
                                     {"report.csv", report_csv(comparison)},
                                     {"report.json", report_json(comparison)}});
    text += fmt::format("\nWrote report.md, report.csv and report.json in {}\n",
                        printable(options.folder->string()));
  }
  return {shared.json ? report_json(comparison) : text};
}

}  // namespace hydrate
