#include "app/random_junit.hpp"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "app/json.hpp"
#include "app/table.hpp"
#include "testbench/random/random_design.hpp"

namespace hydrate {
namespace {

// No escape lets XML hold a control character, or bytes that are not UTF-8.
std::string xml_text(const std::string& text) { return Json::parse(dumped(printable_lines(text))); }

}  // namespace

std::string junit_xml(const RegressionResult& result) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = "hydrate cosim --random";
  suite.append_attribute("tests") = result.cases.size();
  suite.append_attribute("failures") = result.failures().size();
  double total_seconds = 0;
  for (const auto& [seed, seconds, failure, folder] : result.cases) {
    total_seconds += seconds;
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = fmt::format("design {}", seed / kSeedsPerHardware).c_str();
    test.append_attribute("name") = fmt::format("seed {}", seed).c_str();
    test.append_attribute("time") = fmt::format("{:.3f}", seconds).c_str();
    if (failure.empty()) continue;
    pugi::xml_node node = test.append_child("failure");
    node.append_attribute("message") = xml_text(failure).c_str();
    node.text() = xml_text("Its files are in " + folder.string()).c_str();
  }
  suite.append_attribute("time") = fmt::format("{:.3f}", total_seconds).c_str();
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace hydrate
