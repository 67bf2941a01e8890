#include "testbench/traces/bench.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <sstream>

#include "model/base/draft_file.hpp"
#include "model/base/files.hpp"
#include "model/interface/activity.hpp"
#include "model/interface/registers.hpp"
#include "testbench/cosim/rtl_build.hpp"
#include "testbench/traces/reader.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBenchFile = "hydrate_bench.sv";

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse("{}: cannot be written: {}", folder.string(), error.message());
}

std::map<fs::path, std::string> read_rtl(const fs::path& rtl) {
  if (std::error_code ignored; !fs::is_regular_file(rtl / "hydrate.f", ignored)) {
    refuse("{}: this is no copy of rtl/, since it has no hydrate.f that lists its files", rtl.string());
  }
  std::map<fs::path, std::string> sources;
  for (const auto& entry : fs::recursive_directory_iterator(rtl)) {
    if (!std::set<fs::path>{".sv", ".svh", ".v", ".vh", ".f"}.contains(entry.path().extension())) continue;
    sources[entry.path().lexically_relative(rtl)] = read_file(entry.path());
  }
  return sources;
}

// Simulators disagree on what the paths in a nested list are relative to, so the RTL's is spelt out.
std::string file_list(const std::string& rtl_list) {
  constexpr std::string_view kInclude = "+incdir+";
  std::string text = "+incdir+.\n";
  std::istringstream lines(rtl_list);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with(kInclude)) line.insert(kInclude.size(), "rtl/");
    text += fmt::format("{}{}\n", line.find_first_of("+-/#") == 0 ? "" : "rtl/", line);
  }
  return text + kBenchFile + '\n';
}

std::string parameters(const Trace& trace) {
  const Design& design = trace.header.design;
  std::string text = fmt::format(
      "// Written by hydrate replay --bench.\n"
      "localparam integer ENGINES = {};\nlocalparam integer BUS_BYTES = {};\n"
      "localparam integer COUNTERS = {};\nlocalparam integer FRAME_PIXELS = {};\n"
      "localparam longint MEMORY_BYTES = 64'd{};\n",
      design.engines(), design.bus_bytes(), kCounters.size(), design.camera.width * design.camera.height,
      trace.header.memory_bytes);
  std::vector<std::string> overrides;
  for (const auto& [name, value] : whole_accelerator(design).parameters) {
    overrides.push_back(fmt::format(".{}({})", name, value));
  }
  return text + fmt::format("`define HYDRATE_PARAMETERS \\\n  {}\n", fmt::join(overrides, ", \\\n  "));
}

// A file for each thing that the bench follows. A record is hexadecimal numbers: its cycle, its line in the
// trace, and then its own. A last record in a cycle that never comes closes each file.
class DataFiles {
 public:
  DataFiles(const fs::path& folder, int engines) {
    std::vector<std::string> names{"pokes", "frames", "accesses", "resets", "reads", "writes", "end"};
    for (int engine = 0; engine < engines; ++engine) {
      for (const char* name : {"interrupts", "retirements", "stores"})
        names.push_back(name + std::to_string(engine));
    }
    for (const std::string& name : names) files_.try_emplace(name, folder / (name + ".hex"));
  }

  void add(const TraceEvent& event) {
    const std::string engine = std::to_string(event.engine);
    std::vector<std::uint64_t> values = event.values;
    switch (event.kind) {
      case EventKind::kRetire:
        if (!event.data.empty()) record("stores" + engine, event, {event.data.size()}, event.data);
        values.erase(values.begin() + 2);  // the hash
        return record("retirements" + engine, event, values);
      case EventKind::kInterrupt:
        return record("interrupts" + engine, event);
      case EventKind::kReadBurst:
      case EventKind::kWriteBurst:
        values.insert(values.begin(), event.engine);
        return record(event.kind == EventKind::kReadBurst ? "reads" : "writes", event, values);
      case EventKind::kFrame:
        return record("frames", event, {}, event.data);
      case EventKind::kPoke:
        return record("pokes", event, values, event.data);
      case EventKind::kWrite:
      case EventKind::kRead:
        values[0] += event.engine * kEngineWindowBytes;
        values.push_back(event.kind == EventKind::kWrite);
        return record("accesses", event, values);
      case EventKind::kReset:
        return record("resets", event);
      case EventKind::kEnd:
        record("end", event);
        for (auto& [name, file] : files_) {
          file.write(fmt::format("7fffffffffffffff {:x}\n", event.line));
          file.publish();
        }
    }
  }

 private:
  void record(const std::string& name, const TraceEvent& event, const std::vector<std::uint64_t>& values = {},
              ByteView data = {}) {
    constexpr std::size_t kBytesPerLine = 32;
    DraftFile& file = files_.at(name);
    file.write(fmt::format("{:x} {:x} {:x}\n", event.cycle, event.line, fmt::join(values, " ")));
    while (!data.empty()) {
      const ByteView line = data.first(std::min(data.size(), kBytesPerLine));
      file.write(fmt::format("{:02x}\n", fmt::join(line, " ")));
      data = data.subspan(line.size());
    }
  }

  std::map<std::string, DraftFile> files_;
};

}  // namespace

void write_bench(const Trace& trace, const fs::path& rtl, const fs::path& folder) {
  const auto sources = read_rtl(rtl);
  make_folder(folder);
  if (std::error_code ignored; !fs::is_empty(folder, ignored) && !fs::exists(folder / "bench.f", ignored)) {
    refuse("{}: holds other files; a bench needs a new or empty folder, or an earlier bench's",
           folder.string());
  }
  write_file(folder / "bench.f", file_list(sources.at("hydrate.f")));
  write_file(folder / "parameters.svh", parameters(trace));
  for (const auto& entry : fs::directory_iterator(data_folder() / "testbench/bench")) {
    write_file(folder / entry.path().filename(), read_file(entry.path()));
  }
  for (const auto& [path, text] : sources) {
    make_folder((folder / "rtl" / path).parent_path());
    write_file(folder / "rtl" / path, text);
  }

  make_folder(folder / "data");
  DataFiles data(folder / "data", trace.header.design.engines());
  TraceReader reader(trace.path);
  for (TraceEvent event; event.kind != EventKind::kEnd;) data.add(event = reader.next());
}

}  // namespace hydrate
