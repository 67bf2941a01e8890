#include "model/network/network_file.hpp"

#include <xxhash.h>

#include <catch2/catch.hpp>
#include <cstring>

#include "model/base/files.hpp"
#include "model/network/resnet.hpp"
#include "model/network/seeded.hpp"
#include "testbench/tests/network/small_network.hpp"

namespace hydrate::test {
namespace {

using Catch::Contains;

constexpr std::size_t kHeaderBytes = 32;

struct SavedNetwork {
  SavedNetwork() {
    save_network(small_network(), path);
    file = read_file(path);
  }

  std::string refusal_of(const std::string& contents) const {
    write_file(path, contents);
    return refusal([&] { load_network(path); });
  }

  // The file with other metadata, under a header that is right for it, as docs/networks.md lays it out.
  std::string edited(const std::string& before, const std::string& after) const {
    std::string changed = replaced(file, before, after);
    std::uint32_t metadata_bytes = 0;
    std::memcpy(&metadata_bytes, &changed[12], 4);
    metadata_bytes += after.size() - before.size();
    const std::uint64_t file_bytes = changed.size();
    const std::uint64_t checksum = XXH3_64bits(&changed[kHeaderBytes], file_bytes - kHeaderBytes);
    std::memcpy(&changed[12], &metadata_bytes, 4);
    std::memcpy(&changed[16], &file_bytes, 8);
    std::memcpy(&changed[24], &checksum, 8);
    return changed;
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "net.hyd";
  std::string file;
};

TEST_CASE("a saved network loads back equal") {
  // Five stem channels make an odd number of weights.
  Network network = resnet_outline({17, 23, 5, {1, 1}, {5, 7}, false});
  add_head_outline(network, {9}, 3, 72, GENERATE(0, 2));
  seed_network(network);
  network.name = "odd";
  network.origin.cnn = "a checkpoint";
  for (std::string& name : network.classifier.class_names) name = "Tai \"Chi\" 太極";
  const ScratchFolder folder;
  save_network(network, folder / "odd.hyd");
  CHECK((load_network(folder / "odd.hyd") == network));
  CHECK((open_network({folder / "odd.hyd"}) == network));
}

TEST_CASE_METHOD(SavedNetwork, "a truncated network file is refused") {
  for (const std::size_t size :
       {std::size_t{3}, kHeaderBytes - 1, kHeaderBytes, file.size() / 2, file.size() - 1}) {
    CHECK_THAT(refusal_of(file.substr(0, size)), Contains("net.hyd: it is truncated"));
  }
  CHECK_THAT(refusal_of(""), Contains("net.hyd: it is empty"));
}

TEST_CASE_METHOD(SavedNetwork, "a change to any byte of a network file is refused") {
  for (std::size_t at = 0; at < file.size(); at += at < kHeaderBytes ? 1 : 997) {
    std::string damaged = file;
    damaged[at] ^= 4;
    CAPTURE(at);
    CHECK_THAT(refusal_of(damaged), Contains(at < kHeaderBytes ? "net.hyd: " : "checksum does not match"));
  }
  CHECK_THAT(refusal_of(file + "x"), Contains("damaged"));
}

TEST_CASE_METHOD(SavedNetwork, "a foreign, later or absent network file is refused") {
  CHECK_THAT(refusal_of("RIFF"), Contains("not a hydrate network file"));
  file[8] = 2;
  CHECK_THAT(refusal_of(file), Contains("version 2"));
  CHECK_THAT(refusal([&] { load_network(folder / "absent.hyd"); }), Contains("absent.hyd: cannot be read"));
  CHECK_THAT(refusal([&] { load_network(folder.path()); }), Contains("cannot be read"));
}

TEST_CASE_METHOD(SavedNetwork, "an inconsistent network file is refused despite its checksum") {
  const auto check = [&](const std::string& before, const std::string& after, const std::string& cause) {
    CHECK_THAT(refusal_of(edited(before, after)), Contains(cause));
  };
  check(R"("name":"small")", R"("name":"other")", "nothing was refused");
  check(R"("input":0)", R"("input":9)", "conv1: the input tensor is 9");
  check(R"("hidden":16)", R"("hidden":16000)", "fewer values than its layers call for");
  check(R"("hidden":16)", R"("hidden":15)", "more bytes of values");
  check(R"("zero_point":122)", R"("zero_point":300)", "/frame/zero_point");
  check(R"("input":0)", R"("input":3e51)", "in place of a whole number");
  check(R"("max_pool")", R"("min_pool")", "/layers/1/kind");
  check(R"("name":"small")", R"("name":"small","colour":1)", "/colour");
  check(R"("name":"small")", R"("name":5)", "malformed");
  check(R"("name":"small")", R"("name":)", "malformed");
  check(R"("small")", std::string(100000, '['), "nested too deeply");
}

TEST_CASE("an outline is not saved") {
  const ScratchFolder folder;
  CHECK_THAT(refusal([&] { save_network(open_network({.with_values = false}), folder / "a.hyd"); }),
             Contains("no values"));
  CHECK_FALSE(std::filesystem::exists(folder / "a.hyd"));
}

}  // namespace
}  // namespace hydrate::test
