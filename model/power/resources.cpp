#include "model/power/resources.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/error.hpp"
#include "model/power/sram.hpp"

namespace hydrate {
namespace {

// The limits of the key clock_mhz.
constexpr double kLeastMhz = 1;
constexpr double kMostMhz = 5000;

void check_estimates(const Design& design, const Technology& technology) {
  const bool in_memory = design.estimate.compute_in_memory;
  if (has_estimates(design) && technology.is_fpga()) {
    refuse("estimate.{} needs an ASIC's own memories, and {} is an FPGA",
           in_memory ? "compute_in_memory" : "associative_memory", technology.name);
  }
  if (in_memory && design.lane.type == LaneType::kFp32) {
    refuse("estimate.compute_in_memory rests on integer macros, so it cannot have lane.type = \"fp32\"");
  }
}

// What an estimate makes of a memory, over its plain area.
double area_factor(const Design& design, const Technology& technology, const RamUse& ram) {
  if (design.estimate.compute_in_memory && ram.engine == Design::kNnpeEngine && ram.name == "weights")
    return technology.value("estimate.cim_area");
  if (design.estimate.associative_memory && ram.name == "exemplars")
    return technology.value("estimate.cam_area");
  return 1;
}

class Sizer {
 public:
  Sizer(const Design& design, const Technology& technology) : design_(design), technology_(technology) {
    for (int engine = 0; engine < design.engines(); ++engine) {
      resources_.engines.push_back({design.engine_name(engine)});
    }
    resources_.bus.name = "bus";
    resources_.total.name = "total";
  }

  void add(const PartUse& use) {
    Cost each = technology_.cost.of(use.part);
    each.path_ns *= technology_.value("scale.path");
    if (!technology_.is_fpga()) {
      each.area_um2 *= technology_.value("scale.area");
      each.leakage_nw *= technology_.value("scale.leakage");
    }
    note_path(each.path_ns, use.engine, "logic");
    if (use.in_lanes && use.engine == Design::kNnpeEngine) {
      if (design_.estimate.compute_in_memory) return;
      resources_.vector_units.add(each, use.count);
    }
    for (BlockSize* size : {&block(use.engine), &resources_.total}) size->cost.add(each, use.count);
  }

  void add(const RamUse& ram) {
    const Sram sram = technology_.is_fpga() ? Sram{} : sram_of(technology_, ram);
    note_path(sram.access_ns, ram.engine, ram.name + " SRAM");
    for (BlockSize* size : {&block(ram.engine), &resources_.total}) {
      size->memory_bytes += ram.count * ram.bytes();
      size->sram_um2 += ram.count * sram.area_um2 * area_factor(design_, technology_, ram);
    }
  }

  Resources finish() {
    resources_.highest_clock_mhz =
        std::min(kMostMhz, 1e3 / (slowest_ns_ * (1 + technology_.value("clock.margin"))));
    return std::move(resources_);
  }

 private:
  BlockSize& block(int engine) { return engine == kBusBlock ? resources_.bus : resources_.engines[engine]; }

  void note_path(double path_ns, int engine, const std::string& name) {
    if (path_ns <= slowest_ns_) return;
    slowest_ns_ = path_ns;
    resources_.slowest = name + " in " + block(engine).name;
  }

  const Design& design_;
  const Technology& technology_;
  Resources resources_;
  double slowest_ns_ = 1e-3;
};

}  // namespace

void require_stream_fit(const Technology& technology) {
  if (technology.stream_fit.command.empty())
    refuse("the technology {} has no coefficients for streams: 'hydrate synth --fit --streams' makes them",
           technology.name);
}

Resources estimate_resources(const Design& design, const Technology& technology) {
  check_estimates(design, technology);
  if (design.stream.enabled) require_stream_fit(technology);
  Sizer sizer(design, technology);
  for (const PartUse& use : parts_of(design)) sizer.add(use);
  for (const RamUse& ram : rams_of(design)) sizer.add(ram);
  return sizer.finish();
}

Design with_clock(Design design, const Technology& technology) {
  if (design.clock_mhz != 0) return design;
  const double highest = std::max(kLeastMhz, estimate_resources(design, technology).highest_clock_mhz);
  const double step = std::max(1.0, std::pow(10, std::floor(std::log10(highest)) - 1));
  design.clock_mhz = std::floor(highest / step) * step;
  return design;
}

Design with_clock(const Design& design) {
  return design.clock_mhz != 0 ? design : with_clock(design, open_technology(design.technology));
}

}  // namespace hydrate
