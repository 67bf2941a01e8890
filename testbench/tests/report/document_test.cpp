#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <pugixml.hpp>
#include <regex>

#include "app/drawing/scale.hpp"
#include "app/drawing/text.hpp"
#include "app/report/document.hpp"
#include "app/report/report.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/files.hpp"
#include "model/design/settings.hpp"
#include "model/network/network_file.hpp"
#include "testbench/tests/app/program.hpp"

using namespace hydrate;
using namespace hydrate::test;
using Catch::Contains;

namespace {

// The design, the network and its first layer all have this name.
Arguments named_inputs(const ScratchFolder& folder, const std::string& name) {
  write_file(folder / "design.toml", "version = 1\nextends = 'small'\nname = " + toml_string(name) + '\n');
  Network network = open_network({"small", open_design("small").hd.dimensions});
  network.name = network.layers.front().name = name;
  save_network(network, folder / "network.hyd");
  return {folder / "design.toml", folder / "network.hyd"};
}

void check_lettering(const drawing::Drawing& picture) {
  std::vector<std::pair<drawing::Box, std::string>> earlier;
  for (const auto& mark : picture.marks) {
    const auto* text = std::get_if<drawing::Text>(&mark);
    if (!text) continue;
    const double width = drawing::text_width(text->text, text->lettering), size = text->lettering.size;
    const double left = text->baseline.x - width * static_cast<int>(text->lettering.anchor) / 2;
    const drawing::Box box{left, text->baseline.y - 0.75 * size, left + width, text->baseline.y + 0.2 * size};
    if (!drawing::Box{0, 0, picture.width, picture.height}.contains(box))
      FAIL_CHECK(text->text << " is cut off");
    for (const auto& [other, words] : earlier) {
      if (box.overlaps(other)) FAIL_CHECK(text->text << " overlaps " << words);
    }
    earlier.emplace_back(box, text->text);
  }
  CHECK(earlier.size() > 3);
}

void check_figures(const SharedOptions& shared, const ReportOptions& options) {
  const Report report = make_report(shared, options, no_progress);
  for (const ReportSection& section : compose_document(report).sections) {
    for (const ReportFigure& figure : section.figures) {
      for (const double width : {kFigureWidth, kPhoneFigureWidth}) {
        INFO(figure.name << " at " << width);
        check_lettering(figure.draw(width));
      }
    }
  }
}

}  // namespace

TEST_CASE("no label of the default report overlaps another or is cut off") {
  check_figures({.frames = 2}, {});
}

TEST_CASE("nor does one with long names, or with extreme figures") {
  const ScratchFolder folder;
  const Arguments files = named_inputs(folder, std::string(300, 'W') + " and some words");
  const std::string setting =
      GENERATE("clock_mhz=1", "camera.fps=0.1", "camera.width=2000", "lane.type=int8");
  INFO(setting);
  check_figures({.settings = {setting}}, {.designs = {files[0], "small", "asic"}, .networks = {files[1]}});
}

TEST_CASE("a name stays text in every file") {
  struct Spellings {
    std::string name, markup, markdown, latex, csv;
  };
  const Spellings odd =
      GENERATE(Spellings{"<script>", "&lt;script&gt;", "&lt;script>", R"(\textless{}script\textgreater{})",
                         "<script>"},
               Spellings{"=1+1", "=1+1", "=1+1", "=1+1", "'=1+1"},
               Spellings{"a|b&../c", "a|b&amp;../c", R"(a\|b\&../c)", R"(a\textbar{}b\&../c)", "a|b&../c"},
               Spellings{R"(50%_\x{})", R"(50%_\x{})", R"(50%\_\\x{})", R"(50\%\_\textbackslash{}x\{\})",
                         R"(50%_\x{})"},
               Spellings{"[\"a,\nb'", R"([&quot;a,\x0ab')", R"(\["a,\\x0ab')",
                         R"({}[\texttt{\char34}a,\textbackslash{}x0ab\textquotesingle{})", R"(["a,\x0ab')"});
  INFO(odd.name);
  const ScratchFolder folder;
  const Arguments inputs = named_inputs(folder, odd.name);
  const auto json =
      run_program({"report", "--json", "--design", inputs[0], "--network", inputs[1], "--out", folder.path()})
          .json();
  CHECK(json.at("designs").at(0).at("design") == odd.name);

  const std::string page = read_file(folder / "report.html");
  CHECK_THAT(page, Contains("<h1>" + odd.markup + " and") && Contains(">" + odd.markup + "</text>"));
  CHECK(page.find("<script>") == page.rfind("<script>"));
  CHECK_THAT(read_file(folder / "report.md"),
             Contains("\n| " + odd.markdown + " | zu19eg |") && !Contains("<script"));
  CHECK_THAT(read_file(folder / "tables/designs.tex"), Contains("\n" + odd.latex + " & zu19eg &"));
  CHECK(read_csv(folder / "report.csv", {{"design"}, {"max_fps"}}).at(0).text("design") == odd.csv);
  const CsvRow layer = read_csv(folder / "layers.csv", {{"design"}, {"network"}, {"layer"}}).at(1);
  for (const char* column : {"design", "network", "layer"}) CHECK(layer.text(column) == odd.csv);

  int naming_figures = 0;
  const std::regex plain(R"(((figures|tables)/)?[a-z][a-z0-9-]*\.[a-z]+)");
  for (const std::string file : json.at("files")) {
    CHECK(std::regex_match(file, plain));
    if (file.ends_with(".pdf")) CHECK(read_file(folder / file).ends_with("%%EOF\n"));
    if (!file.ends_with(".svg")) continue;
    pugi::xml_document svg;
    REQUIRE(svg.load_file((folder / file).c_str()));
    CHECK(svg.select_nodes("/svg//*[not(self::path or self::text)]").empty());
    naming_figures +=
        svg.find_node([&](pugi::xml_node node) { return node.value() == printable(odd.name); }) ? 1 : 0;
  }
  CHECK(naming_figures >= 4);
}

TEST_CASE("bytes that are no character can still be drawn") {
  CHECK(drawing::legible("é\xff\xc3(\xed\xa0\x80\xef\xbf\xbf\xc0\x80\x80😀") ==
        "é\uFFFD\uFFFD(\uFFFD\uFFFD\uFFFD😀");
  CHECK(drawing::by_lines("a\xff\n\n\t\n", drawing::legible) == "a\uFFFD\n\n\\x09\n");
  drawing::Drawing picture{100, 20};
  picture.write({0, 10}, "a\xff\xef\xb7\x90");
  CHECK(drawing::pdf(picture, "\xfe").starts_with("%PDF"));
}

TEST_CASE("an axis has round ticks, and a length whatever its values") {
  using drawing::scale_for;
  CHECK(scale_for({0, 47}, false, 0, 300).ticks(50) == std::vector<double>{0, 10, 20, 30, 40});
  CHECK(scale_for({3, 40}, true, 0, 400).ticks(50) == std::vector<double>{2, 5, 10, 20, 50});
  CHECK(scale_for({0.3, 4000}, true, 0, 200).ticks(50) == std::vector<double>{1, 100});
  for (const bool logarithmic : {false, true}) {
    for (const double only : {0.0, 1e-9, 7.0, 1e12}) {
      const double place = scale_for({only, only}, logarithmic, 10, 110)(only);
      CHECK((place >= 10 && place <= 110));
    }
  }
}
