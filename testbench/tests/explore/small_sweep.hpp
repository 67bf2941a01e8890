// Sweeps of the small design and network, each in a folder of its own.
#pragma once

#include <catch2/catch.hpp>

#include "model/base/csv_table.hpp"
#include "model/base/files.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {

// 24 points, of which some are refused, some do not fit and the rest are simulated.
constexpr const char* kMixedSpace = R"(
technology = "zu3eg"
[axes]
nnpe.units = { from = 1, to = 4, times = 2 }
nnpe.lanes = [16, 32]
nnpe.ultra_buffers = [0, 1]
hd.max_classes = [4, 8]
)";

// 1,536 points, which a budget makes a search.
constexpr const char* kWideSpace = R"(
[axes]
nnpe.units = { from = 1, to = 8 }
nnpe.lanes = { from = 8, to = 64, times = 2 }
hd.encoder_bits = [8, 16, 32, 64]
hd.max_classes = [4, 8]
lstm.lanes = [[8, 8], [16, 8], [32, 16]]
bus.width_bits = [64, 128]
)";

// A copy of rtl/ whose post-processor has a wrong counter.
inline std::filesystem::path miscounting_rtl(const ScratchFolder& folder) {
  std::filesystem::copy(data_folder() / "rtl", folder / "rtl", std::filesystem::copy_options::recursive);
  std::string post = read_file(folder / "rtl/post/post.sv");
  write_file(folder / "rtl/post/post.sv", post.replace(post.find("compare ? 32'd2"), 15, "compare ? 32'd3"));
  return folder / "rtl";
}

struct SmallSweep {
  explicit SmallSweep(const std::string& text) { rewrite(text); }

  // The text begins on line 4.
  void rewrite(const std::string& text) const {
    write_file(file, "version = 1\ndesign = \"small\"\nnetwork = \"small\"\n" + text);
  }

  Arguments command(const Arguments& more = {}, const std::string& out = "out") const {
    Arguments all{"explore", file, "--out", folder / out};
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
  Finished run(const Arguments& more = {}, const std::string& out = "out") const {
    return run_program(command(more, out));
  }
  nlohmann::json json(const std::string& out = "out") const { return run({"--json"}, out).json(); }
  nlohmann::json points(const std::string& out = "out") const {
    return nlohmann::json::parse(read_file(folder / out / "results.json"))["points"];
  }

  void check_same(const std::string& one, const std::string& other) const {
    for (const char* name : {"results.csv", "results.json"})
      CHECK(read_file(folder / one / name) == read_file(folder / other / name));
  }

  ScratchFolder folder;
  std::filesystem::path file = folder / "sweep.toml";
};

}  // namespace hydrate::test
