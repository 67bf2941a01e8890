// The document for a terminal, as Markdown, and its tables for LaTeX.
#include <fmt/format.h>

#include <map>

#include "app/drawing/text.hpp"
#include "app/report/document.hpp"

namespace hydrate {
namespace {

Table card_table(const std::vector<HeadlineCard>& cards) {
  Table table{4, {"Figure", "Value", "Range", "Change"}};
  for (const auto& [label, value, unit, range, change] : cards)
    table.rows.push_back({label, fmt::format("{} {}", value, unit), range, change});
  return table;
}

std::string terminal_remarks(const std::vector<Remark>& remarks) {
  std::string text;
  for (const auto& [subject, words] : remarks)
    text += paragraph(fmt::format("- {}{}{}", subject, subject.empty() ? "" : ": ", words));
  return text;
}

std::string markdown_remarks(const std::vector<Remark>& remarks) {
  std::string text;
  for (const auto& [subject, words] : remarks)
    text +=
        "- " + (subject.empty() ? "" : "**" + markdown_text(subject) + ":** ") + markdown_text(words) + '\n';
  return text;
}

std::vector<Remark> caution_remarks(const ReportSection& section) {
  std::vector<Remark> remarks;
  for (const std::string& caution : section.cautions) remarks.push_back({"Note", caution});
  return remarks;
}

std::string code_line(std::string_view code) { return "    " + printable(code); }

// With a blank line between them.
std::string joined(std::vector<std::string> blocks) {
  std::erase(blocks, "");
  return fmt::to_string(fmt::join(blocks, "\n"));
}

std::string latex_text(std::string_view text) {
  static const std::map<char, const char*> kCommands{
      {'\\', "\\textbackslash{}"}, {'~', "\\textasciitilde{}"}, {'^', "\\textasciicircum{}"},
      {'<', "\\textless{}"},       {'>', "\\textgreater{}"},    {'|', "\\textbar{}"},
      {'"', "\\texttt{\\char34}"}, {'`', "\\textasciigrave{}"}, {'\'', "\\textquotesingle{}"}};
  std::string out;
  for (const char letter : drawing::legible(text)) {
    if (kCommands.contains(letter)) {
      out += kCommands.at(letter);
    } else if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) {
      out += {'\\', letter};
    } else if (letter == '[' || letter == '*' || (letter == '-' && out.ends_with('-'))) {
      out += {'{', '}', letter};  // or the line break before it would take it, or a ligature
    } else {
      out += letter;
    }
  }
  return out;
}

}  // namespace

std::string document_text(const ReportDocument& document) {
  std::vector<std::string> blocks{paragraph(document.title) + paragraph(document.subtitle)};
  for (const ReportSection& section : document.sections) {
    if (!section.on_terminal) continue;
    blocks.push_back("== " + printable(section.title) + '\n');
    if (!section.lead.empty()) blocks.push_back(paragraph(section.lead));
    if (!section.cards.empty()) blocks.push_back(card_table(section.cards).text());
    blocks.push_back(terminal_remarks(section.findings) + terminal_remarks(caution_remarks(section)));
    for (const ReportTable& table : section.tables) blocks.push_back(table.table.text());
    blocks.push_back(terminal_remarks(section.remarks));
  }
  return joined(blocks);
}

std::string document_markdown(const ReportDocument& document) {
  std::vector<std::string> blocks{"# " + markdown_text(document.title) + '\n',
                                  markdown_text(document.subtitle) + '\n'};
  const auto add_title = [&](const Exhibit& exhibit) {
    blocks.push_back("### " + markdown_text(exhibit.title) + '\n');
  };
  for (const ReportSection& section : document.sections) {
    blocks.push_back("## " + markdown_text(section.title) + '\n');
    if (!section.lead.empty()) blocks.push_back(markdown_text(section.lead) + '\n');
    if (!section.cards.empty()) blocks.push_back(card_table(section.cards).markdown());
    blocks.push_back(markdown_remarks(section.findings) + markdown_remarks(caution_remarks(section)));
    if (!section.command.empty()) blocks.push_back(drawing::by_lines(section.command, code_line) + '\n');
    for (const ReportFigure& figure : section.figures) {
      add_title(figure);
      blocks.push_back(fmt::format("![{}](figures/{}.svg)\n", markdown_text(figure.title), figure.name));
    }
    for (const ReportTable& table : section.tables) {
      add_title(table);
      blocks.push_back(table.table.markdown());
    }
    blocks.push_back(markdown_remarks(section.remarks));
  }
  return joined(blocks);
}

std::string latex_table(const ReportTable& table) {
  const auto line = [](const Table::Row& row) {
    Table::Row cells;
    for (const std::string& cell : row) cells.push_back(latex_text(cell));
    return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  };
  const auto& [text_columns, header, rows] = table.table;
  std::string out = fmt::format("% {}\n\\begin{{tabular}}{{{}{}}}\n\\hline\n{}\\hline\n",
                                latex_text(table.title), std::string(text_columns, 'l'),
                                std::string(header.size() - text_columns, 'r'), line(header));
  for (const Table::Row& row : rows) out += line(row);
  return out + "\\hline\n\\end{tabular}\n";
}

}  // namespace hydrate
