// The rules of rtl/checks/ fail when they are broken. Every other test shows that none fails otherwise.
#include <catch2/catch.hpp>

#include "testbench/tests/rtl/bench.hpp"

namespace hydrate::test {
namespace {

// The inputs that are not zero in one cycle.
using Inputs = std::map<std::string, int>;

struct Misuse {
  std::string message;
  std::vector<Inputs> cycles;  // only the last breaks a rule
};

void expect_failures(const std::string& checker, const std::vector<Misuse>& misuses,
                     const std::string& prefix = "") {
  const auto library = build_module(checker, {});
  for (const auto& [message, cycles] : misuses) {
    CAPTURE(message);
    RtlModel model(library);
    model.reset();
    for (const Inputs& inputs : cycles) {
      for (const auto& [name, value] : inputs) model.pin(prefix + name).set(value);
      model.settle();
      if (&inputs == &cycles.back()) {
        CHECK_THROWS_WITH(model.clock_edge(), Catch::Contains(message));
      } else {
        model.clock_edge();
        for (const auto& input : inputs) model.pin(prefix + input.first).set(0);
      }
    }
  }
}

TEST_CASE("the AXI checkers name each broken rule") {
  const Inputs address{{"awvalid", 1}, {"awready", 1}};
  const Inputs beat{{"wvalid", 1}, {"wready", 1}, {"wlast", 1}};
  const Inputs stalled{{"wvalid", 1}, {"wlast", 1}};
  expect_failures("axi_write_check",
                  {{"VALID fell", {{{"awvalid", 1}}, {}}},
                   {"VALID fell", {address, stalled, {}}},
                   {"payload changed", {{{"awvalid", 1}}, {{"awvalid", 1}, {"awlen", 1}}}},
                   {"inside a beat", {{{"awvalid", 1}, {"awaddr", 4}}}},
                   {"4 KiB", {{{"awvalid", 1}, {"awaddr", 4096 - 64}, {"awlen", 1}}}},
                   {"before the last one's response", {address, address}},
                   {"belongs to no burst", {beat}},
                   {"WLAST", {address, {{"wvalid", 1}}}},
                   {"before its address and data", {address, {{"bvalid", 1}}}},
                   {"another ID", {address, beat, {{"bvalid", 1}, {"bid", 1}}}}},
                  "m_axi_");
  expect_failures(
      "axi_read_check",
      {{"no burst had asked", {{{"arvalid", 1}, {"arready", 1}}, {{"rvalid", 1}}, {{"rvalid", 1}}}}},
      "m_axi_");
}

TEST_CASE("the APB checker names each broken rule") {
  const Inputs setup{{"psel", 1}, {"pwrite", 1}};
  expect_failures("apb_check",
                  {{"no setup phase", {{{"psel", 1}, {"penable", 1}}}},
                   {"no access phase", {setup, {}}},
                   {"PADDR or PWRITE", {setup, {{"psel", 1}, {"penable", 1}}}},
                   {"PADDR or PWRITE", {setup, {{"psel", 1}, {"penable", 1}, {"pwrite", 1}, {"paddr", 4}}}},
                   {"PWDATA", {setup, {{"psel", 1}, {"penable", 1}, {"pwrite", 1}, {"pwdata", 1}}}}},
                  "s_apb_");
}

TEST_CASE("the checkers of the FIFO, the slots and the buffers name each broken rule") {
  expect_failures("fifo",
                  {{"full FIFO", std::vector<Inputs>(9, {{"push_i", 1}})}, {"empty FIFO", {{{"pop_i", 1}}}}});

  const Inputs start{{"start_i", 1}, {"streams_i", 1}};
  const Inputs request{{"requested", 1}};
  expect_failures("slot_check", {{"no slot free", {start, request, request, request}},
                                 {"no slot reserved", {start, {{"tile_beat_i", 1}}}},
                                 {"before its tile had arrived", {start, request, {{"step_i", 1}}}},
                                 {"was released", {start, request, {{"received", 1}}, {{"release_i", 1}}}},
                                 {"on its way", {start, request, start}}});

  expect_failures("buffer_check", {{"one buffer", {{{"read_vector", 1}, {"fetch", 1}}}},
                                   {"word port", {{{"fetch", 1}, {"read_residual", 1}}}},
                                   {"write port", {{{"loading", 1}, {"produced", 1}}}}});
}

}  // namespace
}  // namespace hydrate::test
