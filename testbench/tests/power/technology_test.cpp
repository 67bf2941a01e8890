#include "model/power/technology.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "model/base/configs.hpp"
#include "model/base/files.hpp"
#include "model/power/rtl_digest.hpp"
#include "model/power/technology_file.hpp"

using namespace hydrate;
using Catch::Contains;

namespace {

// The first of the lines is the file's third.
Technology extended(const std::string& base, const std::string& lines) {
  const ScratchFolder folder;
  write_file(folder / "mine.toml", fmt::format("version = 1\nextends = '{}'\n{}", base, lines));
  return open_technology(folder / "mine.toml");
}

}  // namespace

TEST_CASE("every shipped coefficient has a mark") {
  const auto names = shipped_configs("technologies");
  CHECK(names == std::vector<std::string>{"45nm", "asap7", "k26", "sky130", "xc7k410t", "zu15eg", "zu19eg",
                                          "zu3eg", "zu7ev"});
  for (const auto& name : names) {
    const Technology technology = open_technology(name);
    CHECK(technology.is_fpga() == (name.starts_with("zu") || name == "k26" || name == "xc7k410t"));
    CHECK(technology.is_fpga() == technology.device.has_value());
    for (const auto& [key, coefficient] : technology.coefficients) {
      CAPTURE(name, key);
      CHECK_THAT(coefficient.source, Catch::Matches("(P|S|D|fitted): .+|assumed.*"));
    }
  }
}

TEST_CASE("a bare number keeps the spread, and is its own source") {
  const Technology technology = extended("zu15eg", "transfer.dram_byte_pj = 64\nclock.block_pj.spread = 5");
  CHECK(technology.value("transfer.dram_byte_pj") == 64);
  CHECK(technology.at("transfer.dram_byte_pj").spread == 2);
  CHECK_THAT(technology.at("transfer.dram_byte_pj").source, Catch::EndsWith("mine.toml:3"));
  CHECK(technology.at("clock.block_pj").spread == 5);
  CHECK(technology.value("idle.device_w") == 0.76);
}

TEST_CASE("a coefficient that is negative or off by a unit's factor is refused") {
  const std::string name = GENERATE("zu19eg", "asap7", "sky130", "45nm");
  for (const auto& [key, coefficient] : open_technology(name).coefficients) {
    CAPTURE(name, key);
    const auto refused = [&, &changed = key](double value) {
      CHECK_THROWS_WITH(
          extended(name, fmt::format("{} = {:e}", changed, value)),
          Contains("mine.toml:3: " + changed) && (Contains("plausible") || Contains("must be")));
    };
    refused(-1);
    const bool has_unit = key.ends_with("_pj") || key.ends_with("w") || key.ends_with("_ns");
    if (!has_unit || coefficient.value == 0) continue;
    refused(coefficient.value * 1000);
    refused(coefficient.value / 1000);
  }
}

TEST_CASE("a coefficient that replaces a zero is held against its neighbours") {
  CHECK_NOTHROW(extended("45nm", "logic.shift.sum_flip_pj = 0.01\nlogic.bit_op_pj = 0"));
  CHECK_THROWS_WITH(
      extended("45nm", "logic.shift.sum_flip_pj = 10"),
      Contains("mine.toml:3") && Contains("beside the other energies of logic.shift: is it in pJ?"));
  CHECK_THROWS_WITH(extended("45nm", "logic.shift.sum_flip_pj = 0.00001"), Contains("would be plausible"));
}

TEST_CASE("a part's list that is negative or in another unit is refused") {
  const auto [key, list] = *open_technology("asap7").cost.coefficients.begin();
  const auto scaled = [&, &name = key, values = list](double factor) {
    std::vector<double> changed = values;
    for (double& value : changed) value *= factor;
    return extended("asap7", fmt::format("parts.{} = [{:e}]", name, fmt::join(changed, ", ")));
  };
  CHECK_NOTHROW(scaled(2));
  for (const double factor : {-1.0, 1e3, 1e-3})
    CHECK_THROWS_WITH(scaled(factor), Contains("mine.toml:3: parts." + key));
}

TEST_CASE("a bad technology file gets its place and cause") {
  const auto [lines, message] = GENERATE(table<const char*, const char*>({
      {"transfer.bus_byte_fj = 2", "the nearest is 'transfer.bus_byte_pj'"},
      {"transfer.bus_byte_fj = { value = 2, spread = 2 }", "the nearest is 'transfer.bus_byte_pj'"},
      {"transfer.bus_byte_pj = { value = 2, spread = 0.5 }",
       "mine.toml:3: transfer.bus_byte_pj.spread must be"},
      {"transfer.bus_byte_pj = { value = 2, source = 1 }", "must be text"},
      {"transfer.bus_byte_pj = '2 pJ'", "mine.toml:3: transfer.bus_byte_pj must be"},
      {"transfer.bus_byte_pj = nan", "mine.toml:3: transfer.bus_byte_pj must be"},
      {"device.luts = 5000", "mine.toml:3: unknown key 'device.luts'"},
      {"parts.ram.luts = 5", "must be a list"},
      {"kind = 'gpu'", "mine.toml:3: kind must be"},
  }));
  CHECK_THROWS_WITH(extended("asap7", lines), Contains(message));
}

TEST_CASE("only a fitter may open an incomplete file") {
  const auto file = data_folder() / "configs/technologies/sources/ultrascale-plus.toml";
  CHECK(open_partial_technology(file).value("fabric.lut_pj") > 0);
  CHECK_THROWS_WITH(open_technology(file), Contains("is missing"));
}

TEST_CASE("a written technology reads back") {
  const ScratchFolder folder;
  const std::string awkward = "D: \"a\\b\"\nversion = 2";
  write_technology(folder / "base.toml", {.heading = "one\r\ntwo",
                                          .extends = extends_from(folder / "base.toml", "zu3eg"),
                                          .texts = {{"energy_fit.command", awkward}},
                                          .coefficients = {{"transfer.bus_byte_pj", {1.25, 1.5, awkward}}}});
  std::filesystem::create_directory(folder / "below");
  const auto top = folder / "below/top.toml";
  write_technology(top, {.extends = extends_from(top, folder / "base.toml")});
  const Technology technology = open_technology(top);
  CHECK(technology.energy_fit.command == awkward);
  const auto& [value, spread, source] = technology.at("transfer.bus_byte_pj");
  CHECK(value == 1.25);
  CHECK(spread == 1.5);
  CHECK(source == awkward);
}

TEST_CASE("the RTL's digest follows its code alone") {
  const ScratchFolder folder;
  const auto digest_of = [&](const char* text) {
    write_file(folder / "top.sv", text);
    return rtl_digest(folder.path());
  };
  const std::string digest = digest_of("assign a = b + c;\n");
  CHECK(digest_of("// sums\r\nassign a = /* both */ b+c;  // here") == digest);
  CHECK(digest_of("assign a = b - c;\n") != digest);

  const Technology technology{.parts_fit = {"", digest}, .energy_fit = {"", "0"}};
  CHECK(stale_fits(technology, digest) == std::vector<std::string>{"energy"});
  CHECK(stale_fits({}, digest).empty());
}
