#include "app/report/report_command.hpp"

#include <fmt/core.h>

#include <map>

#include "app/drawing/text.hpp"
#include "app/report/document.hpp"
#include "app/report/report.hpp"
#include "app/write_together.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;

Files report_files(const Report& report, const ReportDocument& document) {
  // A name may come from a file's, which need not be UTF-8.
  const auto utf8 = [](const std::string& text) { return drawing::by_lines(text, drawing::legible); };
  Files files{{"report.html", document_html(document)},
              {"report.md", utf8(document_markdown(document))},
              {"report.csv", utf8(designs_csv(report))},
              {"layers.csv", utf8(layers_csv(report))}};
  for (const ReportSection& section : document.sections) {
    for (const ReportFigure& figure : section.figures) {
      const drawing::Drawing picture = figure.draw(kFigureWidth);
      files["figures/" + figure.name + ".svg"] = drawing::svg(picture, figure.title);
      files["figures/" + figure.name + ".pdf"] = drawing::pdf(picture, figure.title);
    }
    for (const ReportTable& table : section.tables)
      files["tables/" + table.name + ".tex"] = latex_table(table);
  }
  std::vector<std::string> names;
  for (const auto& [name, contents] : files) names.push_back(name);
  files["report.json"] = report_json(report, names);
  return files;
}

// An earlier report's figures and tables would pass for this one's.
void replace_report(const fs::path& folder, const Files& files) {
  const std::vector<std::string> earlier = files_of_report(folder / "report.json");
  write_together(folder, files);
  for (const std::string& name : earlier) {
    const fs::path parent = fs::path(name).parent_path();
    std::error_code absent;
    if (!files.contains(name) && (parent == "figures" || parent == "tables"))
      fs::remove(folder / name, absent);
  }
}

}  // namespace

Outcome report_command(const SharedOptions& shared, const ReportOptions& options, const Progress& progress) {
  const Report report = make_report(shared, options, progress);
  const ReportDocument document = compose_document(report);
  if (!options.folder) return {shared.json ? report_json(report, {}) : document_text(document)};
  const Files files = report_files(report, document);
  replace_report(*options.folder, files);
  if (shared.json) return {files.at("report.json")};
  return {fmt::format("{}\nWrote {}, and {} files beside it\n", document_text(document),
                      printable((*options.folder / "report.html").string()), files.size() - 1)};
}

}  // namespace hydrate
