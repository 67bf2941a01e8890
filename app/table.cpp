#include "app/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace hydrate {
namespace {

constexpr std::size_t kParagraphColumns = 100;

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != letters.npos; }

std::size_t characters(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string csv_cell(std::string_view cell) {
  std::string text = printable(cell);
  const auto first = text.find_first_not_of(' ');
  // A spreadsheet would take these for the start of a formula, even in quotes.
  if (first != text.npos && is_one_of(text[first], "=+-@")) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"") == text.npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

Table::Row escaped(const Table::Row& row, std::string (*escape)(std::string_view)) {
  Table::Row cells;
  for (const std::string& cell : row) cells.push_back(escape(cell));
  return cells;
}

}  // namespace

std::string Table::text() const {
  std::vector<Row> lines{escaped(header, printable)};
  for (const Row& row : rows) lines.push_back(escaped(row, printable));
  std::vector<std::size_t> widths(header.size());
  for (const Row& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths.at(i) = std::max(widths.at(i), characters(line[i]));
  }

  std::string out;
  for (const Row& line : lines) {
    std::string text;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - characters(line[i]), ' ');
      text += i < text_columns ? line[i] + padding : padding + line[i];
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    if (!text.empty()) out += text + '\n';  // a table may have a blank header
  }
  return out;
}

std::string Table::markdown() const {
  const auto line = [](const Row& row) {
    return fmt::format("| {} |\n", fmt::join(escaped(row, markdown_text), " | "));
  };
  std::string out = line(header) + '|';
  for (std::size_t i = 0; i < header.size(); ++i) out += i < text_columns ? "---|" : "--:|";
  out += '\n';
  for (const Row& row : rows) out += line(row);
  return out;
}

std::string Table::csv() const {
  const auto line = [](const Row& row) {
    return fmt::format("{}\n", fmt::join(escaped(row, csv_cell), ","));
  };
  std::string out = line(header);
  for (const Row& row : rows) out += line(row);
  return out;
}

std::string printable_lines(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool control = (code < ' ' && letter != '\n') || code == 0x7F;
    out += control ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  for (const char letter : printable_lines(text)) out += letter == '\n' ? "\\x0a" : std::string(1, letter);
  return out;
}

std::string markdown_text(std::string_view text) {
  std::string out;
  for (const char letter : printable(text)) {
    if (is_one_of(letter, "\\`*_[]|&#~$")) out += '\\';
    out += letter == '<' ? "&lt;" : std::string(1, letter);
  }
  return out;
}

std::string figure(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{:g}", value);
  constexpr double kRoundsUp = 1.0005;  // 99.96 is 100, not 100.0
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(std::abs(value) * kRoundsUp)));
  return decimals > 0 ? fmt::format("{:.{}f}", value, decimals) : grouped(value);
}

std::string grouped(double value) {
  std::string digits = fmt::format("{:.0f}", std::abs(value));
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(digits.begin() + place, ',');
  return value <= -0.5 ? '-' + digits : digits;
}

std::string paragraph(std::string_view text) {
  std::istringstream words(printable(text));
  std::string out;
  std::string line;
  for (std::string word; words >> word;) {
    if (!line.empty() && characters(line) + 1 + characters(word) > kParagraphColumns) {
      out += line + '\n';
      line = ' ';
    }
    line += line.empty() ? word : ' ' + word;
  }
  return out + line + '\n';
}

}  // namespace hydrate
