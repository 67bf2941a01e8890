// Tables for a terminal, Markdown and CSV. A cell's text stays text in each.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hydrate {

struct Table {
  using Row = std::vector<std::string>;

  std::size_t text_columns = 1;  // the first ones; the rest hold figures, and are aligned right
  Row header;
  std::vector<Row> rows;

  std::string text() const;
  std::string markdown() const;
  std::string csv() const;
};

// With control characters spelt out, so that they cannot steer a terminal.
std::string printable(std::string_view text);

// The same, keeping line breaks.
std::string printable_lines(std::string_view text);

std::string markdown_text(std::string_view text);

// At least three significant digits, and no exponent.
std::string figure(double value);

// Rounded to a whole number, with commas between thousands.
std::string grouped(double value);

// Broken between words to suit a terminal, with a hanging indent and a final line break.
std::string paragraph(std::string_view text);

}  // namespace hydrate
