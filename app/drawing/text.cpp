#include "app/drawing/text.hpp"

#include <algorithm>
#include <bit>

#include "app/table.hpp"

namespace hydrate::drawing {
namespace {

bool continues(char byte) { return (byte & 0xC0) == 0x80; }

// A string for each character.
std::vector<std::string> letters_of(std::string_view text) {
  std::vector<std::string> letters;
  for (const char byte : text) {
    if (letters.empty() || !continues(byte) || std::countl_one<unsigned char>(letters.back()[0]) == 0)
      letters.emplace_back();
    letters.back() += byte;
  }
  return letters;
}

// Cairo and XML refuse surrogates and Unicode's noncharacters, as they do malformed bytes.
bool is_character(const std::string& bytes) {
  const int length = std::countl_one<unsigned char>(bytes[0]);
  if (length == 0) return true;
  if (length < 2 || length > 4 || length != std::ssize(bytes)) return false;
  std::uint32_t code = bytes[0] & (0x7F >> length);
  for (const char byte : bytes.substr(1)) code = code << 6 | (byte & 0x3F);
  const std::uint32_t least = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;
  return code >= least && code <= 0x10FFFF && (code & ~0x7FFU) != 0xD800 && (code & 0xFFFE) != 0xFFFE &&
         (code < 0xFDD0 || code > 0xFDEF);
}

std::vector<std::string> broken(const std::vector<std::string>& letters, double width,
                                const Lettering& lettering) {
  std::vector<std::string> lines(1);
  for (const std::string& letter : letters) {
    if (!lines.back().empty() && letter != " " && text_width(lines.back() + letter, lettering) > width) {
      std::size_t gap = lines.back().rfind(' ');
      if (gap == std::string::npos) gap = lines.back().find_last_of("-._");
      const std::string rest = gap == std::string::npos ? "" : lines.back().substr(gap + 1);
      lines.back().resize(lines.back().size() - rest.size());
      lines.back().erase(lines.back().find_last_not_of(' ') + 1);
      lines.push_back(rest);
    }
    lines.back() += letter;
  }
  return lines;
}

}  // namespace

std::string legible(std::string_view text) {
  std::string out;
  for (const std::string& letter : letters_of(printable(text)))
    out += is_character(letter) ? letter : "\uFFFD";
  return out;
}

std::string by_lines(std::string_view text, std::string (*convert)(std::string_view)) {
  std::string out;
  for (std::size_t from = 0, end = 0; end != text.npos; from = end + 1) {
    end = text.find('\n', from);
    out += (from > 0 ? "\n" : "") + convert(text.substr(from, end - from));
  }
  return out;
}

std::string markup_text(std::string_view text) {
  std::string out;
  for (const char letter : legible(text)) {
    out += letter == '&'   ? "&amp;"
           : letter == '<' ? "&lt;"
           : letter == '>' ? "&gt;"
           : letter == '"' ? "&quot;"
                           : std::string(1, letter);
  }
  return out;
}

std::vector<std::string> wrapped(std::string_view text, double width, int most_lines,
                                 const Lettering& lettering) {
  const std::string whole = legible(text);
  if (text_width(whole, lettering) <= width) return {whole};
  const std::vector<std::string> letters = letters_of(whole);
  constexpr double kNarrowestLetter = 3;
  const auto most_letters = static_cast<std::ptrdiff_t>(most_lines * width / kNarrowestLetter);
  for (std::ptrdiff_t kept = std::min(std::ssize(letters), most_letters);; kept -= 1 + kept / 32) {
    std::vector<std::string> shortened(letters.begin(), letters.begin() + (kept + 1) / 2);
    if (kept < std::ssize(letters)) shortened.emplace_back("…");
    shortened.insert(shortened.end(), letters.end() - kept / 2, letters.end());
    auto lines = broken(shortened, width, lettering);
    if (std::ssize(lines) <= most_lines || kept == 0) return lines;
  }
}

}  // namespace hydrate::drawing
