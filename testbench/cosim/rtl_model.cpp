#include "testbench/cosim/rtl_model.hpp"

#include <dlfcn.h>

#include "model/base/error.hpp"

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
      eval_(entry<void(void*)>(library_, "hydrate_eval")),
      clock_(pin("clk_i")) {}

// The library stays loaded, because Verilator's thread-local state outlives the instance.
RtlModel::~RtlModel() { entry<void(void*)>(library_, "hydrate_close")(instance_); }

Pin RtlModel::pin(const std::string& name) const {
  int bits = 0;
  void* storage =
      entry<void*(void*, const char*, int*)>(library_, "hydrate_pin")(instance_, name.c_str(), &bits);
  if (!storage) refuse("the RTL has no port '{}'", name);
  return {static_cast<std::uint8_t*>(storage), 0, bits};
}

void RtlModel::reset() {
  constexpr int kResetCycles = 2;
  const Pin reset = pin("rst_ni");
  reset.set(0);
  for (int cycle = 0; cycle < kResetCycles; ++cycle) {
    settle();
    clock_edge();
  }
  reset.set(1);
}

void RtlModel::settle() {
  clock_.set(0);
  eval_(instance_);
}

void RtlModel::clock_edge() {
  clock_.set(1);
  eval_(instance_);
}

}  // namespace hydrate
