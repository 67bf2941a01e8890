#include "testbench/cosim/rtl_build.hpp"

#include <fmt/format.h>

#include <iterator>
#include <regex>
#include <sstream>
#include <thread>
#include <vector>

#include "model/base/digest.hpp"
#include "model/base/files.hpp"
#include "model/base/process.hpp"
#include "testbench/cosim/rtl_sources.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

const std::string kCompilerFlags =
    "-fPIC -fvisibility=hidden -DVL_PRINTF=hydrate_printf -include ../printf.h";

bool is_in_stream_folder(const RtlModule& module) {
  return fs::exists(data_folder() / "rtl/stream" / (module.top + ".sv"));
}

std::vector<std::string> verilator_command(const RtlModule& module, const RtlOptions& options) {
  std::vector<std::string> command{"verilator", "--top-module", module.top, "-CFLAGS", kCompilerFlags};
  const auto add = [&](const char* words) {
    std::istringstream stream(words);
    command.insert(command.end(), std::istream_iterator<std::string>(stream), {});
  };
  add("--cc --exe adapter.cpp -F rtl/hydrate.f --prefix Vtop --Mdir obj -o model.so -LDFLAGS -shared");
  add("-O3 --assert -Wno-fatal -Wno-lint -Wno-style --x-assign fast --x-initial unique --unroll-count 4096");
  add("--output-split 0 --timescale 1ns/1ns");
  if (is_in_stream_folder(module)) add("-F rtl/stream.f");
  if (options.waves) add("--trace-fst --trace-structs --no-trace-params --trace-max-width 8192");
  if (options.coverage) add("--coverage-line");
  for (const auto& [name, value] : module.parameters) command.push_back(fmt::format("-G{}={}", name, value));
  return command;
}

std::string list_pins(const std::string& header) {
  const std::regex port(R"(VL_(IN|OUT)\w*\(&(\w+),(\d+),(\d+))");
  std::string pins;
  for (std::sregex_iterator match(header.begin(), header.end(), port), end; match != end; ++match) {
    pins += fmt::format("PIN({}, {} - {} + 1, {})\n", match->str(2), match->str(3), match->str(4),
                        match->str(1) == "IN");
  }
  return pins;
}

// Verilator's own run-time library takes longer to compile than a small design, so its objects are kept.
void make_library(const fs::path& objects, const RtlOptions& options) {
  const fs::path kept =
      cache_folder() / "verilator" /
      hash_of(fmt::format("{} {} {} {}", run_tool({"verilator", "--version"}, objects), kCompilerFlags,
                          options.waves.has_value(), options.coverage.has_value()));
  make_cache_folder(kept);
  for (const auto& entry : fs::directory_iterator(kept)) {
    if (entry.path().extension() == ".o") fs::copy(entry.path(), objects);
  }
  run_tool({"make", "-s", fmt::format("-j{}", std::max(1U, std::thread::hardware_concurrency())), "-f",
            "Vtop.mk", "CXX=clang++", "LINK=clang++", "OPT_FAST=-O2", "OPT_SLOW=-O0", "OPT_GLOBAL=-O1",
            "VM_PARALLEL_BUILDS=0"},
           objects);
  for (const auto& entry : fs::directory_iterator(objects)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with("verilated") && name.extension() == ".o" && !fs::exists(kept / name)) {
      write_file(kept / name, read_file(entry.path()));
    }
  }
}

}  // namespace

fs::path build_rtl(const RtlModule& module, const RtlOptions& options, const Progress& progress) {
  SourceFiles sources = read_sources(options.folder);
  sources["adapter.cpp"] = read_file(data_folder() / "testbench/cosim/adapter/adapter.cpp.in");
  sources["printf.h"] = "int hydrate_printf(const char* format, ...);\n";
  const std::vector<std::string> command = verilator_command(module, options);
  const std::string identity = fmt::format("{}{}", fmt::join(command, " "), identity_of(sources));
  fs::path library = cache_folder() / "rtl" / fmt::format("{}-{}.so", module.top, hash_of(identity));
  make_cache_folder(library.parent_path());
  if (fs::exists(library)) return library;

  // The sources are copied, so that what is compiled is what was hashed, and make sees no user's path.
  const std::string task = fmt::format("compiling the RTL of {}", module.top);
  progress(task, 0, 2);
  const ScratchFolder work;
  write_sources(work.path(), sources);
  run_tool(command, work.path());
  write_file(work / "obj/pins.inc", list_pins(read_file(work / "obj/Vtop.h")));
  progress(task, 1, 2);
  make_library(work / "obj", options);
  write_file(library, read_file(work / "obj/model.so"));
  progress(task, 2, 2);
  return library;
}

}  // namespace hydrate
