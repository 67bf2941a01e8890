#include "model/design/design.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "model/base/configs.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/spelling.hpp"
#include "model/design/design_keys.hpp"

using namespace hydrate;
using Catch::Contains;

namespace {

Design open_text(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder / "mine.toml", text);
  return open_design(folder / "mine.toml");
}

}  // namespace

TEST_CASE("the nearest word takes the fewest edits") {
  CHECK(nearest("lnes", {"units", "lanes", "banks"}) == "lanes");
  CHECK(nearest("UNITS", {"lanes", "units"}) == "units");
  CHECK(nearest("x", {}).empty());
}

TEST_CASE("every shipped design opens under its own name") {
  const auto names = shipped_configs("designs");
  REQUIRE(names.size() >= 6);
  for (const auto& name : names) CHECK(open_design(name).name == name);
  CHECK_THROWS_WITH(open_design("zu19"), Contains("'zu19'") && Contains("zu19eg, zu19eg-best"));
}

TEST_CASE("a design inherits through every file that it extends") {
  const Design design = open_design("asic-fp32");
  CHECK(design.lane.type == LaneType::kFp32);
  CHECK(design.clock_mhz == 0);
  CHECK(design.technology == "asap7");
  CHECK(design.nnpe.lanes == 256);
  CHECK(design.lstm.resident_rows == std::vector{98304, 98304});
}

TEST_CASE("a file without extends extends zu19eg") {
  const Design design = open_text("version = 1\nnnpe.units = 3\n");
  CHECK(design.name == "mine");
  CHECK(design.nnpe.units == 3);
  CHECK(design.hd.dimensions == 4096);
}

TEST_CASE("files are named relative to the file that names them") {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "common");
  write_file(folder / "common/process.toml", "");
  write_file(folder / "common/base.toml",
             "version = 1\nname = 'base'\nextends = 'small'\ntechnology = 'process.toml'\n");
  write_file(folder / "top.toml", "version = 1\nextends = 'common/base.toml'\n");
  const Design design = open_design(folder / "top.toml");
  CHECK(design.name == "top");
  CHECK(design.nnpe.lanes == 16);
  CHECK(design.technology == folder / "common/process.toml");
}

TEST_CASE("files that extend each other are refused") {
  const ScratchFolder folder;
  write_file(folder / "a.toml", "version = 1\nextends = 'b.toml'\n");
  write_file(folder / "b.toml", "version = 1\nextends = './a.toml'\n");
  CHECK_THROWS_WITH(open_design(folder / "a.toml"), Contains("b.toml:2") && Contains("circle"));
}

TEST_CASE("settings apply in order and need no quotes or brackets") {
  const Design design =
      open_design("asic", {"nnpe.units=5", " nnpe.units = 7 ", "lstm.lanes=64,32,8",
                           "lstm.resident_rows=", "lane.type=fp32", "camera.fps=29.97", "technology=45nm"});
  CHECK(design.nnpe.units == 7);
  CHECK(design.lstm.lanes == std::vector{64, 32, 8});
  CHECK_FALSE(design.lstm_resident(0));
  CHECK(design.lane.type == LaneType::kFp32);
  CHECK(design.camera.fps == 29.97);
  CHECK(design.technology == "45nm");
  CHECK(open_design("small", {"lstm.lanes=[8, 16]"}).lstm.lanes == std::vector{8, 16});
  CHECK(open_design("small", {"lstm.lanes=8"}).lstm.lanes == std::vector{8});
}

TEST_CASE("engines are named along the pipeline") {
  const Design design = open_design("small", {"lstm.lanes=8,8,8"});
  std::string names;
  for (int i = 0; i < design.engines(); ++i)
    names += design.engine_name(i) + "/" + design.block_name(i) + " ";
  CHECK(names == "pre/pre nnpe/nnpe lstm0/lstm lstm1/lstm lstm2/lstm hd/hd post/post ");
}

TEST_CASE("a bad file gets its place and cause") {
  const auto [text, message] = GENERATE(table<const char*, const char*>({
      {"version = 1\n\n[nnpe]\nlnaes = 8",
       "mine.toml:4: unknown key 'nnpe.lnaes'; the nearest is 'nnpe.lanes'"},
      {"version = 1\n[nnpe]\nclock_mhz = 8", "the nearest is 'clock_mhz'"},
      {"version = 1\nextend = 'small'", "the nearest is 'extends'"},
      {"version = 1\nextends = 'tiny'", "mine.toml:2: extends: 'tiny' is neither"},
      {"version = 1\nextends = 3", "mine.toml:2: extends must be a name"},
      {"version = 1\ntechnology = '3nm'", "mine.toml:2: technology: '3nm' is neither"},
      {"version = 1\nclock_mhz = '200'",
       "mine.toml:2: clock_mhz must be 0, or a number from 1 to 5000, not \"200\""},
      {"version = 1\nclock_mhz = true", "not true"},
      {"version = 1\nclock_mhz = ", "mine.toml:2: not valid TOML"},
      {"version = 2", "mine.toml:1: version is 2"},
      {"", "'version = 1' is missing"},
  }));
  CAPTURE(text);
  CHECK_THROWS_AS(open_text(text), InputError);
  CHECK_THROWS_WITH(open_text(text), Contains(message));
}

TEST_CASE("an impossible value gets its cause") {
  const auto [setting, message] = GENERATE(table<const char*, const char*>({
      {"nnpe.units", "KEY=VALUE"},
      {"nnpe.units=0", "nnpe.units must be a whole number from 1 to 64, not '0'"},
      {"nnpe.units=65", "from 1 to 64"},
      {"nnpe.units=2.5", "a whole number"},
      {"nnpe.units=4294967304", "from 1 to 64"},
      {"nnpe.units=", "a whole number"},
      {"nnpe.lanes=100", "a power of two from 8 to 1024"},
      {"clock_mhz=nan", "clock_mhz must be 0, or a number"},
      {"clock_mhz=inf", "clock_mhz must be 0, or a number"},
      {"clock_mhz=200MHz", "not '200MHz'"},
      {"camera.fps=0.001", "0, or a number from 0.01"},
      {"lane.type=int4", "\"shift\" or \"int8\" or \"fp32\""},
      {"lane.units_per_multiplier=2", "must be 1 for lane.type"},
      {"lane.cycles_per_step=4", "must be 1 for lane.type"},
      {"lstm.lanes=[]", "1 to 4 layers, not 0"},
      {"lstm.lanes=8,8,8,8,8", "1 to 4 layers, not 5"},
      {"lstm.lanes=8,12", "a list, each a power of two"},
      {"lstm.resident_rows=64", "as long as lstm.lanes"},
      {"hd.dimensions=4104", "multiple of hd.encoder_bits"},
      {"hd.dimensions=4112", "multiple of hd.decoder_bits"},
      {"bus.burst_bytes=32", "1 to 256 beats"},
      {"bus.width_bits=64", "1 to 256 beats"},
      {"dram.refresh_ns=3901", "at most half"},
      {"extends=small", "only stand in a file"},
  }));
  CAPTURE(setting);
  CHECK_THROWS_WITH(open_design("zu19eg", {setting}), Contains(message) && Contains("--set"));
}

TEST_CASE("a beat must hold a pixel of floats") {
  CHECK_THROWS_WITH(open_design("small", {"lane.type=fp32", "bus.width_bits=64"}), Contains("at least 128"));
}

TEST_CASE("values at the limits are taken") {
  CHECK_NOTHROW(open_design("zu19eg", {"nnpe.units=64", "nnpe.lanes=8", "bus.width_bits=128",
                                       "dram.refresh_ns=3900", "camera.fps=0.01"}));
  CHECK_NOTHROW(open_design("zu19eg-fp32", {"bus.burst_bytes=64", "lane.cycles_per_step=16"}));
}

TEST_CASE("the docs list every key as the code has it") {
  Design design;
  std::string table = "| Key | Allowed | Meaning |\n|---|---|---|\n";
  for (const Key& key : design_keys(design)) {
    table += fmt::format("| `{}` | {} | {} |\n", key.name, key.allowed(), key.meaning);
  }
  INFO("docs/designs.md should end with:\n" << table);
  CHECK(read_file(data_folder() / "docs/designs.md").ends_with(table));
}
