// The document as one page, which asks for no other file.
#include <fmt/format.h>

#include "app/drawing/text.hpp"
#include "app/report/document.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

using drawing::markup_text;

// `inner` is markup. Without any there is no element.
std::string element(std::string_view tag, std::string_view style, const std::string& inner) {
  if (inner.empty()) return "";
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     inner);
}

std::string text_element(std::string_view tag, std::string_view style, std::string_view text) {
  return element(tag, style, markup_text(text));
}

std::string cards_html(const std::vector<HeadlineCard>& cards) {
  std::string html;
  for (const auto& [label, value, unit, range, change] : cards) {
    html += element("div", "",
                    text_element("div", "label", label) +
                        element("div", "value", markup_text(value) + ' ' + text_element("small", "", unit)) +
                        text_element("div", "range", range) + text_element("div", "change", change));
  }
  return element("div", "cards", html);
}

std::string findings_html(const std::vector<Remark>& findings) {
  std::string html;
  for (const auto& [subject, text] : findings)
    html += text_element("dt", "", subject) + text_element("dd", "", text);
  return element("dl", "findings", html);
}

std::string cautions_html(const std::vector<std::string>& cautions) {
  std::string items;
  for (const std::string& caution : cautions) items += text_element("li", "", caution);
  return items.empty() ? ""
                       : element("aside", "", element("h3", "", "Read with care") + element("ul", "", items));
}

std::string remarks_html(const std::vector<Remark>& remarks) {
  std::string items;
  for (const auto& [subject, text] : remarks)
    items +=
        element("li", "", text_element("b", "", subject.empty() ? "" : subject + ':') + markup_text(text));
  return element("ul", "remarks", items);
}

std::string exhibit_html(const Exhibit& exhibit, const std::string& inner) {
  return fmt::format("<details{}>{}{}</details>\n", exhibit.folded ? "" : " open",
                     text_element("summary", "", exhibit.title), inner);
}

// A phone gets a layout of its own, since a shrunken one could not be read.
std::string figure_html(const ReportFigure& figure) {
  const auto at = [&](const char* style, double width) {
    return element("div", style, drawing::svg(figure.draw(width), figure.title));
  };
  return exhibit_html(figure,
                      element("figure", "", at("wide", kFigureWidth) + at("narrow", kPhoneFigureWidth)));
}

std::string table_html(const ReportTable& table) {
  const auto line = [&](const Table::Row& row, const char* tag) {
    std::string html = "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i)
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, i < table.table.text_columns ? R"( class="text")" : "",
                          markup_text(row[i]));
    return html + "</tr>\n";
  };
  std::string body;
  for (const Table::Row& row : table.table.rows) body += line(row, "td");
  const std::string html = element("thead", "", line(table.table.header, "th")) + element("tbody", "", body);
  return exhibit_html(table, element("div", "scroller", element("table", "", html)));
}

// Within a script only '<' could end it early, and JSON has that in strings alone.
std::string points_html(const std::string& json) {
  std::string html = R"(<script type="application/json">)";
  for (const char letter : json)
    html += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  return html + "</script>\n";
}

// The folded ones come last, and many of them are folded once more.
std::string exhibits_html(const ReportSection& section) {
  constexpr int kMostListed = 3;
  std::string shown, folded;
  int count = 0;
  const auto add = [&](const Exhibit& exhibit, const std::string& html) {
    (exhibit.folded ? folded : shown) += html;
    count += exhibit.folded ? 1 : 0;
  };
  for (const ReportFigure& figure : section.figures) add(figure, figure_html(figure));
  for (const ReportTable& table : section.tables) add(table, table_html(table));
  if (count <= kMostListed) return shown + folded;
  const char* what = section.tables.empty() ? "figures" : "figures and tables";
  return shown +
         element("details", "more", element("summary", "", fmt::format("{} more {}", count, what)) + folded);
}

std::string section_html(const ReportSection& section, std::size_t number) {
  std::string html = text_element("h2", "", section.title) +
                     text_element("p", section.cards.empty() ? "lead" : "verdict", section.lead) +
                     cards_html(section.cards) + findings_html(section.findings) +
                     cautions_html(section.cautions) +
                     element("pre", "", drawing::by_lines(section.command, markup_text));
  html += exhibits_html(section) + remarks_html(section.remarks);
  if (section.points) html += points_html(section.points());
  return fmt::format("<section id=\"s{}\">\n{}</section>\n", number, html);
}

}  // namespace

std::string document_html(const ReportDocument& document) {
  std::string links, sections;
  std::size_t number = 0;
  for (const ReportSection& section : document.sections) {
    links += fmt::format("<a href=\"#s{}\">{}</a>\n", ++number, markup_text(section.title));
    sections += section_html(section, number);
  }
  const auto asset = [](const char* name) { return read_file(data_folder() / "app" / "report" / name); };
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<header>
<h1>{0}</h1>
<p>{2}</p>
</header>
<nav aria-label="Sections">
{3}</nav>
<main>
{4}</main>
<script>
{5}</script>
</body>
</html>
)",
                     markup_text(document.title), asset("page.css"), markup_text(document.subtitle), links,
                     sections, asset("page.js"));
}

}  // namespace hydrate
