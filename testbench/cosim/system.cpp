#include "testbench/cosim/system.hpp"

#include <algorithm>

#include "model/base/error.hpp"
#include "model/base/spelling.hpp"
#include "testbench/cosim/rtl_build.hpp"
#include "testbench/cosim/rtl_modules.hpp"

namespace hydrate {

RtlParts build_parts(const Design& design, const std::set<std::string>& blocks, const Progress& progress) {
  const std::vector<std::string> names{"pre", "nnpe", "lstm", "hd", "post", "bus", "all"};
  for (const std::string& block : blocks) {
    if (std::ranges::find(names, block) != names.end()) continue;
    refuse("'{}' is no block; the nearest is '{}' (there are pre, nnpe, lstm, hd, post, bus and all)", block,
           nearest(block, names));
  }
  if (!blocks.empty() && !design.computes_values()) {
    refuse("design '{}' has fp32 lanes, which have no RTL: it gives timing and power only", design.name);
  }
  RtlParts parts;
  if (blocks.contains("all")) {
    parts.whole = build_rtl(whole_accelerator(design), progress);
    return parts;
  }
  if (blocks.contains("bus")) parts.bus = build_rtl(interconnect(design), progress);
  for (int engine = 0; engine < design.engines(); ++engine) {
    if (!blocks.contains(design.block_name(engine))) continue;
    parts.engines[engine] = build_rtl(one_engine(design, engine), progress);
  }
  return parts;
}

System::System(const sc_core::sc_module_name& name, const Workload& workload, Camera camera,
               const RtlParts& rtl, bool plain_memory, Cycle patience)
    : sc_module(name),
      context_{workload.design, workload.with_values, observers_},
      camera_(std::move(camera)),
      patience_(patience),
      accelerator_(make_accelerator(rtl)),
      platform_("platform", context_, workload, camera_, *accelerator_),
      storage_("storage", workload.program.memory_bytes, plain_memory) {
  platform_.dram.storage.bind(storage_.socket);
  observers_.add(*this);
}

std::unique_ptr<Accelerator> System::make_accelerator(const RtlParts& rtl) {
  const KeepClocking keep = [this](Cycle now) {
    return !platform_.finished() && now < last_progress_ + patience_;
  };
  if (rtl.whole) return make_rtl_accelerator(context_, *rtl.whole, keep);
  return std::make_unique<BlockAccelerator>(
      "accelerator", context_,
      [&](const Context& context, int engine) {
        const auto library = rtl.engines.find(engine);
        return library == rtl.engines.end() ? make_model_block(context, engine)
                                            : make_rtl_block(context, engine, library->second, keep);
      },
      [&](const Context& context) {
        return rtl.bus ? make_rtl_bus(context, *rtl.bus, keep) : make_model_bus(context);
      });
}

}  // namespace hydrate
