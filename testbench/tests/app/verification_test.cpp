// What a verification engineer does with the program: edit the RTL, inject faults, follow a divergence.
#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {
namespace {

namespace fs = std::filesystem;

// A copy of rtl/ with one change.
class EditedRtl {
 public:
  EditedRtl(const std::string& file, const std::string& before, const std::string& after) {
    fs::copy(data_folder() / "rtl", folder(), fs::copy_options::recursive);
    std::string text = read_file(fs::path(folder()) / file);
    const auto place = text.find(before);
    REQUIRE(place != std::string::npos);
    write_file(fs::path(folder()) / file, text.replace(place, before.size(), after));
  }

  std::string folder() const { return scratch_ / "my rtl's copy"; }
  std::string out() const { return scratch_ / "out"; }

  Finished cosim(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--frames", "2", "--rtl-dir", folder(), "--out", out()});
    return on_small("cosim", arguments);
  }

 private:
  ScratchFolder scratch_;
};

TEST_CASE("a wrong value is named and leaves a waveform and a command that replays its layer") {
  const EditedRtl rtl("nnpe/nnpe_pool.sv", "] > maxima_o", "] < maxima_o");
  const auto failed = rtl.cosim({"--json", "--rtl", "nnpe"}).json(1);
  CHECK_THAT(
      failed.at("first_mismatches").at(0).get<std::string>(),
      Catch::Matches(
          R"(frame 0, nnpe, maxpool, pixel \(0,0\), channel \d+: model \d+, RTL \d+ \(cycle [\d,]+\))"));
  const auto& divergence = failed.at("divergence");
  CHECK(fs::file_size(divergence.at("waveform").get<std::string>()) > 10'000);

  const std::string command = divergence.at("replay_command").get<std::string>() + " --no-waves";
  const ProcessResult replay = run_process({"sh", "-c", command}, ".");
  CHECK(replay.status == 1);
  CHECK_THAT(replay.output, Catch::Contains("First divergence: frame 0, nnpe, maxpool, pixel (0,0)"));
  rtl.cosim({"--json", "--rtl", "nnpe", "--only", "layer1.0.conv3"}).json(0);
}

TEST_CASE("every kind of layer replays alone") {
  const std::string layer = GENERATE("capture", "conv1", "layer1.1.conv3", "layer2.0.conv3", "global_pool",
                                     "lstm0", "lstm1", "classify", "rank", "hd tables");
  const auto replayed = on_small("cosim", {"--json", "--only", layer, "--at-frame", "5"}).json();
  CHECK(replayed.at("rtl_cycles") == replayed.at("cycles"));
  CHECK((layer == "hd tables" || replayed.at("compared_by_kind").at("values") > 0));
}

TEST_CASE("retimed RTL passes on values and transactions and shows each layer's difference") {
  const EditedRtl rtl(
      "post/post.sv",
      ".CYCLES(2)) to_compare (\n      .*,\n      .data_i({reading_q, reading_q && last_class, class_q}),\n"
      "      .data_o({compare, compare_last, compared_class})\n  );",
      ".CYCLES(2)) to_compare (.*, .data_i({reading_q, 1'b0, class_q}), .data_o({compare, unused, "
      "compared_class}));\n"
      "delay_line #(.CYCLES(5)) late (.*, .data_i(reading_q && last_class), .data_o(compare_last));");
  const auto strict = rtl.cosim({"--json", "--rtl", "post", "--no-waves"}).json(1);
  CHECK(strict.at("divergence").at("layer") == "rank");
  const auto relaxed =
      rtl.cosim({"--json", "--rtl", "post", "--check", GENERATE("values", "transactions")}).json();
  const auto& layers = relaxed.at("layer_cycles");
  CHECK(layers.front().at("rtl") == layers.front().at("model"));
  CHECK(layers.back().at("name") == "rank");
  CHECK(layers.back().at("rtl") > layers.back().at("model"));
}

TEST_CASE("another burst policy passes on values alone") {
  const EditedRtl rtl("common/burst_splitter.sv", "(~address_o & (BURST_BYTES - 1))", "32'd0");
  rtl.cosim({"--json", "--rtl", "post", "--check", "values"}).json(0);
  const auto failed = rtl.cosim({"--json", "--rtl", "post", "--check", "transactions", "--no-waves"}).json(1);
  CHECK_THAT(failed.at("first_mismatches").at(0).get<std::string>(),
             Catch::Contains("frame 0, post, rank, burst"));
}

TEST_CASE("a deadlock says who waits for whom") {
  const EditedRtl rtl("hd/hd.sv", "(sum_last || quad_last)", "(quad_last)");
  const Finished cosim = rtl.cosim({"--rtl", "hd", "--check", "values", "--no-waves"});
  const Finished run = on_small("run", {"--rtl", "hd", "--rtl-dir", rtl.folder()});
  CHECK(cosim.status == 1);
  CHECK(run.status == 3);
  for (const std::string& text : {cosim.out, run.err}) {
    CHECK_THAT(text, Catch::Contains("hd was started on frame 0 and has not interrupted; post waits for hd"));
  }
}

TEST_CASE("RTL that does not compile is a tool's failure and a folder without RTL is bad input") {
  const EditedRtl rtl("post/post.sv", "endmodule", "");
  const Finished broken = rtl.cosim({});
  CHECK(broken.status == 3);
  CHECK_THAT(broken.err, Catch::Contains("verilator failed"));
  check_refused(on_small("cosim", {"--rtl-dir", rtl.out()}), {"no hydrate.f"});
  check_refused(on_small("cosim", {"--only", "conv"}), {"nearest is 'conv1'"});
  check_refused(on_small("run", {"--waves", rtl.out()}), {"add --rtl"});
  check_refused(on_small("cosim", {}, {"HYDRATE_CACHE=" + rtl.folder() + "/hydrate.f/cache"}),
                {"HYDRATE_CACHE"});
}

TEST_CASE("a waveform replaces no other kind of file and no older one unless its run ends") {
  const ScratchFolder scratch;
  const std::string waves = scratch / "old.fst";
  write_file(waves, "old");
  const Arguments post{"--rtl", "post", "--frames", "1", "--waves", waves};
  const auto with = [&](const Arguments& more) {
    Arguments all = post;
    all.insert(all.end(), more.begin(), more.end());
    return on_small("cosim", all);
  };
  check_refused(on_small("cosim", {"--waves", scratch / "clip.avi"}), {"must end in .fst"});
  check_refused(with({"--waves-from", "5", "--waves-to", "4"}), {"end before it begins"});
  check_refused(with({"--reset-at", "20000"}), {"none to classify"});
  CHECK(read_file(waves) == "old");
  CHECK(with({}).status == 0);
  CHECK(fs::file_size(waves) > 1000);
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

// The reference, too, goes on from the last result, so no mismatch means that the later frames are right.
TEST_CASE("each fault ends in a status bit on both sides and the next frame is right") {
  const auto [option, value, kind, status] = GENERATE(table<std::string, std::string, std::string, int>({
      {"--bus-error", "777", "bus error", 1},
      {"--bus-error", "0", "bus error", 3},  // of a descriptor, which then reads as zeros
      {"--damage-descriptor", "70", "bad descriptor", 2},
      {"--illegal-descriptor", "70", "bad descriptor", 2},
      {"--reset-at", "50001", "reset", 4},
  }));
  const auto run = on_small("cosim", {"--json", "--frames", "7", option, value}).json();
  REQUIRE(run.at("faults").size() == 1);
  CHECK(run.at("faults")[0].at("kind") == kind);
  CHECK(run.at("faults")[0].at("status") == status);
  CHECK(run.at("frames").get<int>() + run.at("dropped_frames").get<int>() == 7);
  CHECK((value == "0" || run.at("dropped_frames") > 0));
  CHECK(run.at("results").back().at("frame") == 6);
}

TEST_CASE("each block's RTL alone equals its model") {
  const std::string block = GENERATE("pre", "nnpe", "lstm", "hd", "post", "bus", "bus,hd");
  INFO(block);
  const auto run = on_small("cosim", {"--json", "--frames", "6", "--train-frames", "1", "--reset-at", "70001",
                                      "--rtl", block})
                       .json();
  CHECK(run.at("rtl_cycles") == run.at("cycles"));
}

}  // namespace
}  // namespace hydrate::test
