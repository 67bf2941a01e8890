#include "synthesis/liberty.hpp"

#include <algorithm>
#include <cctype>

#include "model/base/error.hpp"
#include "model/base/unzipped.hpp"

namespace hydrate {
namespace {

constexpr int kMostGib = 4;

class LibertyParser {
 public:
  explicit LibertyParser(const std::filesystem::path& path)
      : path_(path), text_(read_unzipped(path, kMostGib)) {
    if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  }

  LibertyNode library() {
    skip_space();
    if (!looks_at("library"))
      fail("this is no Liberty file, since it does not begin with 'library (NAME) {'");
    LibertyNode node = statement(0);
    if (node.form != LibertyNode::Form::kGroup) fail("'{' must follow 'library (NAME)'");
    if (skip_space(); at_ < text_.size()) fail("there is text after the library's closing '}'");
    return node;
  }

 private:
  static constexpr int kDeepest = 32;

  [[noreturn]] void fail(const std::string& cause) const {
    refuse("{}:{}: {}", path_.string(), line_, cause);
  }

  bool looks_at(std::string_view word) const { return std::string_view(text_).substr(at_).starts_with(word); }

  char take() {
    if (at_ == text_.size()) fail("the file ends before the library does; is it cut short?");
    line_ += text_[at_] == '\n' ? 1 : 0;
    return text_[at_++];
  }

  // A backslash continues a line.
  void skip_space() {
    while (at_ < text_.size()) {
      if (looks_at("/*")) {
        while (!looks_at("*/")) take();
        at_ += 2;
      } else if (looks_at("//")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '\\') {
        take();
      } else {
        return;
      }
    }
  }

  bool accept(char symbol) {
    skip_space();
    if (at_ == text_.size() || text_[at_] != symbol) return false;
    ++at_;
    return true;
  }

  std::string word(std::string_view ends) {
    std::string letters;
    while (ends.find(text_[at_]) == ends.npos && !looks_at("/*")) letters += take();
    return letters.erase(letters.find_last_not_of(" \t\r") + 1);
  }

  void add_value(LibertyNode& node, std::string_view ends) {
    const bool quoted = accept('"');
    std::string value = quoted ? "" : word(ends);
    for (char letter = 0; quoted && (letter = take()) != '"';) {
      if (letter != '\\' && letter != '\r' && letter != '\n') value += letter;
    }
    if (!quoted && value.empty()) fail(fmt::format("a value of '{}' is missing", node.kind));
    node.values.push_back(std::move(value));
    node.quoted.push_back(quoted);
  }

  // Libraries in use leave out semicolons.
  LibertyNode statement(int depth) {
    LibertyNode node{.line = line_};
    node.kind = word(" \t\r\n:(){};\"");
    if (node.kind.empty()) fail(fmt::format("a name is missing before '{}'", text_[at_]));
    if (accept(':')) {
      add_value(node, ";}\n");
    } else if (accept('(')) {
      node.form = LibertyNode::Form::kComplex;
      for (; !accept(')'); accept(',')) add_value(node, ",)\n\\{};");
      if (accept('{')) {
        if (depth == kDeepest) fail("groups are nested too deeply");
        node.form = LibertyNode::Form::kGroup;
        while (!accept('}')) node.children.push_back(statement(depth + 1));
      }
    } else {
      take();
      fail(fmt::format("':' or '(' must follow '{}'", node.kind.substr(0, 40)));
    }
    if (node.kind == "include_file") fail("include_file is not followed; put that file's text in its place");
    accept(';');
    return node;
  }

  std::filesystem::path path_;
  std::string text_;
  std::size_t at_ = 0;
  int line_ = 1;
};

void append(std::string& text, const LibertyNode& node) {
  text += node.kind + (node.form == LibertyNode::Form::kSimple ? " : " : " (");
  for (std::size_t index = 0; index < node.values.size(); ++index) {
    const char* quote = index < node.quoted.size() && node.quoted[index] ? "\"" : "";
    text += fmt::format("{}{}{}{}", index > 0 ? ", " : "", quote, node.values[index], quote);
  }
  if (node.form != LibertyNode::Form::kGroup) {
    text += node.form == LibertyNode::Form::kSimple ? ";\n" : ");\n";
    return;
  }
  text += ") {\n";
  for (const LibertyNode& child : node.children) append(text, child);
  text += "}\n";
}

}  // namespace

const LibertyNode* LibertyNode::find(const std::string& child_kind) const {
  const auto found = std::ranges::find(children, child_kind, &LibertyNode::kind);
  return found == children.end() ? nullptr : &*found;
}

std::vector<const LibertyNode*> LibertyNode::all(const std::string& child_kind) const {
  std::vector<const LibertyNode*> found;
  for (const LibertyNode& child : children) {
    if (child.kind == child_kind) found.push_back(&child);
  }
  return found;
}

std::string LibertyNode::text(const std::string& child_kind) const {
  const LibertyNode* child = find(child_kind);
  return child ? child->value() : "";
}

LibertyNode read_liberty(const std::filesystem::path& file) { return LibertyParser(file).library(); }

std::string liberty_text(const LibertyNode& node) {
  std::string text;
  append(text, node);
  return text;
}

}  // namespace hydrate
