// A report as people read it, from which the page, the Markdown and the terminal's text are all written.
// Every string is plain text.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/drawing/drawing.hpp"
#include "app/table.hpp"

namespace hydrate {

constexpr double kFigureWidth = 880;
constexpr double kPhoneFigureWidth = 350;

using DrawAtWidth = std::function<drawing::Drawing(double width)>;

struct Exhibit {
  std::string name;  // of its files
  std::string title;
  bool folded = false;  // the page shows only the title until it is opened
};

struct ReportFigure : Exhibit {
  DrawAtWidth draw;
};

struct ReportTable : Exhibit {
  Table table;
};

struct HeadlineCard {
  std::string label, value, unit;
  std::string range, change;
};

struct Remark {
  std::string subject, text;
};

// The members stand in the order in which they are shown.
struct ReportSection {
  std::string title;
  std::string lead;
  std::vector<HeadlineCard> cards;
  std::vector<Remark> findings;
  std::vector<std::string> cautions;
  std::string command;
  std::vector<ReportFigure> figures;
  std::vector<ReportTable> tables;
  std::vector<Remark> remarks;
  std::function<std::string()> points;  // JSON, with which the page's script inspects the figures
  bool on_terminal = true;
};

struct ReportDocument {
  std::string title, subtitle;
  std::vector<ReportSection> sections;
};

struct Report;

// It refers to the report. Each exhibit's name is unique, and safe as a file's.
ReportDocument compose_document(const Report& report);

std::string document_text(const ReportDocument& document);
std::string document_markdown(const ReportDocument& document);
std::string document_html(const ReportDocument& document);
std::string latex_table(const ReportTable& table);

}  // namespace hydrate
