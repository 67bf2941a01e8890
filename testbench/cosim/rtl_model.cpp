#include "testbench/cosim/rtl_model.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <random>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

void* open_library(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw ToolError(fmt::format("compiled RTL cannot be loaded; delete it to rebuild it: {}", dlerror()));
  return library;
}

template <typename Function>
Function* entry(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

}  // namespace

RtlModel::RtlModel(const std::filesystem::path& library)
    : library_(open_library(library)),
      instance_(entry<void*()>(library_, "hydrate_open")()),
      eval_(entry<const char*(void*)>(library_, "hydrate_eval")),
      clock_(pin("clk_i")) {}

// The library stays loaded, because Verilator's thread-local state outlives the instance.
RtlModel::~RtlModel() {
  if (watched_.coverage) {
    entry<void(void*, const char*)>(library_, "hydrate_write_coverage")(instance_,
                                                                        watched_.coverage->c_str());
  }
  entry<void(void*)>(library_, "hydrate_close")(instance_);
  // A run that was refused leaves an older waveform as it was.
  if (!waves_draft_ || std::uncaught_exceptions() > 0) return;
  std::error_code error;
  std::filesystem::rename(*waves_draft_ / "waves", waves_file_, error);
  if (error) std::fprintf(stderr, "hydrate: %s: %s\n", waves_file_.c_str(), error.message().c_str());
}

void RtlModel::watch(const RtlOptions& options, const std::string& name) {
  watched_ = options;
  if (options.coverage) {
    std::error_code ignored;  // write_file names the cause
    std::filesystem::create_directories(*options.coverage, ignored);
    const auto file = *options.coverage / fmt::format("{:x}{}.dat", std::random_device()(), name);
    write_file(file, "");
    watched_.coverage = file;
  }
  if (options.waves) {
    waves_file_ = std::filesystem::absolute(*options.waves);
    if (!name.empty()) waves_file_.replace_extension(name + ".fst");
    if (std::filesystem::exists(waves_file_) && !std::filesystem::is_regular_file(waves_file_)) {
      refuse("{}: cannot be written: it is not a plain file", waves_file_.string());
    }
    const auto draft = waves_draft_.emplace(waves_file_.parent_path()) / "waves";
    entry<void(void*, const char*)>(library_, "hydrate_open_waves")(instance_, draft.c_str());
    dump_ = entry<void(void*, std::uint64_t)>(library_, "hydrate_dump");
  }
}

Pin RtlModel::pin(const std::string& name) const {
  int bits = 0;
  void* storage =
      entry<void*(void*, const char*, int*)>(library_, "hydrate_pin")(instance_, name.c_str(), &bits);
  if (!storage) refuse("the RTL has no port '{}'", name);
  return {static_cast<std::uint8_t*>(storage), 0, bits};
}

void RtlModel::reset() {
  const Pin reset = pin("rst_ni");
  reset.set(0);
  settle();
  clock_edge();
  reset.set(1);
}

void RtlModel::settle() {
  clock_.set(0);
  evaluate();
}

void RtlModel::clock_edge() {
  clock_.set(1);
  ++cycle_;
  evaluate();
}

// In a waveform, cycle n begins with the rising edge at 10 n ns, whatever the design's clock.
void RtlModel::evaluate() {
  const char* printed = eval_(instance_);
  if (dump_ && cycle_ >= watched_.waves_from && cycle_ <= watched_.waves_to) {
    dump_(instance_, 10 * cycle_ + (clock_ ? 0 : 5));
  }
  if (!printed) return;
  std::string_view text = printed;
  if (const auto error = text.find("%Error: "); error != text.npos) text.remove_prefix(error + 8);
  throw RtlFailure(std::string(text.substr(0, text.find('\n'))));
}

}  // namespace hydrate
