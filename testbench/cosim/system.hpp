#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "model/base/progress.hpp"
#include "testbench/cosim/rtl_clock.hpp"
#include "tlm/platform.hpp"
#include "tlm/storage.hpp"

namespace hydrate {

// The compiled RTL that stands in for parts of the model.
struct RtlParts {
  std::optional<std::filesystem::path> whole;
  std::optional<std::filesystem::path> bus;
  std::map<int, std::filesystem::path> engines;
};

// `blocks` holds block names and "bus", or "all". Any other name is refused.
RtlParts build_parts(const Design& design, const std::set<std::string>& blocks, const Progress& progress);

// One whole system: a platform, its storage, and an accelerator of models, of RTL, or of both.
class System : public sc_core::sc_module, Observer {
 public:
  // RTL is stopped once no descriptor has retired for `patience` cycles.
  System(const sc_core::sc_module_name& name, const Workload& workload, Camera camera, const RtlParts& rtl,
         bool plain_memory, Cycle patience);

  Observers& observers() { return observers_; }
  Platform& platform() { return platform_; }

 private:
  std::unique_ptr<Accelerator> make_accelerator(const RtlParts& rtl);
  void on_retirement(const Retirement& retirement) override { last_progress_ = retirement.cycle; }

  Observers observers_;
  Context context_;
  Camera camera_;
  Cycle patience_;
  Cycle last_progress_ = 0;
  std::unique_ptr<Accelerator> accelerator_;
  Platform platform_;
  Storage storage_;
};

}  // namespace hydrate
