#include "app/report/paper_claims.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/power_output.hpp"
#include "app/table.hpp"

namespace hydrate {
namespace {

std::string times(const Ranged& ratio) { return with_range(ratio, "x"); }

Claim block_claim(const Summary& fpga, const char* block, const char* what, double paper_ms, bool inferred) {
  const Work& work = fpga.block(block);
  const auto ms = [&](double cycles) { return figure(fpga.design.milliseconds(cycles)); };
  const auto worst = std::max_element(work.stalls.begin(), work.stalls.end());
  return {what,
          "ms",
          paper_ms,
          {fpga.design.milliseconds(work.cycles())},
          fmt::format("The datapath takes {} ms, {}; stalls add {} ms, of which {} ms are {} stalls.",
                      ms(work.busy_cycles),
                      inferred ? "at sizes inferred from the paper's figure"
                               : "with pooling and partly filled vectors",
                      ms(work.stall_cycles()), ms(*worst), kStallCauses[worst - work.stalls.begin()]),
          false,
          inferred};
}

Claim latency_claim(const Summary& fpga) {
  const double nnpe_ms = fpga.design.milliseconds(fpga.block("nnpe").cycles());
  return {"Latency",
          "ms",
          16.7,
          {fpga.latency_ms},
          fmt::format(
              "The paper's is its 15 ms and one step each of the LSTM and the classifier, 1.7 ms; here the "
              "NNPE takes {} ms, and the other blocks, software and waiting take {} ms.",
              figure(nnpe_ms), figure(fpga.latency_ms - nnpe_ms))};
}

Claim power_claim(const Summary& fpga) {
  const auto watts = [&](Drains drains) { return figure(fpga.power.watts(drains)); };
  return {
      "Accelerator power", "W", 5, fpga.watts(kAccelerator),
      fmt::format(
          "Both are estimates, and the paper gives neither method nor scope. Ours is {} W dynamic and {} W "
          "idle, and {} W with DRAM and the processor system.",
          watts(kDynamic), watts(kIdle), watts(kSystem))};
}

// "; against X it is Nx", where X is in the comparison.
std::string also_against(const Comparison& comparison, const char* design, const char* baseline,
                         Ranged Gain::*ratio) {
  const Gain* gain = comparison.shipped_gain(design, baseline);
  return gain ? fmt::format("; against {} it is {}", baseline, times(gain->*ratio)) : "";
}

void add_memory_claims(const Entry& shift, const Entry& fp32, std::vector<Claim>& claims) {
  const auto megabytes = [](double bytes) { return figure(bytes / 1e6); };
  claims.push_back({"Memory footprint, fp32 over shift",
                    "x",
                    10,
                    {static_cast<double>(fp32.footprint_bytes) / shift.footprint_bytes},
                    fmt::format("Weights, tables and buffers take {} MB of DRAM against {} MB: four bits for "
                                "32 give 8x, and fp32 also keeps activations there. The paper's Table 2 adds "
                                "sparsity and pruning, which its hardware does not describe.",
                                megabytes(fp32.footprint_bytes), megabytes(shift.footprint_bytes)),
                    true});
  const double ours = shift.summary.dram_bytes(), theirs = fp32.summary.dram_bytes();
  claims.push_back({"Memory bandwidth, fp32 over shift",
                    "x",
                    6,
                    {theirs / ours},
                    fmt::format("A frame moves {} MB through DRAM against {} MB. A weight and an activation "
                                "together give 64 bits for 12, or 5.3x, but this traffic is mostly weights, "
                                "at 8x, and fp32 adds the activations that its buffers cannot hold.",
                                megabytes(theirs), megabytes(ours))});
}

Claim operation_claim(const Comparison& comparison, const Summary& shift, const Summary& fp32) {
  const auto area = [](const Summary& summary) { return summary.resources.vector_units.area_um2; };
  const auto each = [&](const Summary& of) {
    return figure(area(of) / lanes_of(of.design, Design::kNnpeEngine));
  };
  const Entry* int8 = comparison.shipped("asic-int8");
  return {"Simpler operations, fp32 lane's area over shift's",
          "x",
          10,
          {area(fp32) / area(shift)},
          fmt::format("The paper names no measure. In {}, a lane with its share of the adder tree takes {} "
                      "um2 against {} um2{}.",
                      shift.technology.name, each(fp32), each(shift),
                      int8 ? fmt::format("; an int8 lane takes {} um2", each(int8->summary)) : ""),
          true};
}

// Both sides apply the same weights in a frame, so this is also the ratio for one operation.
Ranged lane_energy_ratio(const Summary& above, const Summary& below) {
  return ranged_ratio(above.power_in(), below.power_in(), {Drain::kLanes}) *
         (above.power.frame_ms / below.power.frame_ms);
}

void add_fp32_claims(const Comparison& comparison, std::vector<Claim>& claims) {
  if (const Gain* gain = comparison.shipped_gain("asic", "asic-fp32")) {
    claims.push_back(operation_claim(comparison, comparison.entries[gain->design].summary,
                                     comparison.entries[gain->baseline].summary));
  }
  const Gain* gain = comparison.shipped_gain("zu19eg", "zu19eg-fp32");
  if (!gain) return;
  const Entry& shift = comparison.entries[gain->design];
  const Entry& fp32 = comparison.entries[gain->baseline];
  const Entry* int8 = comparison.shipped("zu19eg-int8");
  add_memory_claims(shift, fp32, claims);
  claims.push_back(
      {"FPGA lane power, fp32 over shift", "x", 7.9, lane_energy_ratio(fp32.summary, shift.summary),
       fmt::format(
           "Ours is the lanes' switching energy for the same operations, without clock, memory or static "
           "power; the paper does not say what its test included{}.",
           int8 ? "; for int8 on DSP blocks it is " + times(lane_energy_ratio(int8->summary, shift.summary))
                : "")});
  claims.push_back({"FPGA power, fp32 over shift", "x", 5.8, gain->power,
                    fmt::format("Ours is the whole accelerator's, each at its own frame rate. Dynamic power "
                                "alone gives {}, static "
                                "power does not grow, and zu19eg-fp32 takes {}x as long{}.",
                                times(gain->dynamic_power), figure(gain->latency.value),
                                also_against(comparison, "zu19eg", "zu19eg-int8", &Gain::power))});
}

void add_assumed_claims(const Comparison& comparison, std::vector<Claim>& claims) {
  const auto against = [&](const char* design, const char* baseline) {
    return also_against(comparison, design, baseline, &Gain::power_latency);
  };
  if (const Gain* gain = comparison.shipped_gain("zu19eg", kSlowBaseline)) {
    claims.push_back(
        {.what = "FPGA power x latency, fp32 over shift",
         .unit = "x",
         .paper = 24.2,
         .model = gain->power_latency,
         .reason = fmt::format(
             "Its 4x time per MAC is the paper's own input. The paper multiplies 5.8x the power "
             "by 4x the time, which is 23.2x; here {} has {}x the power and {}x the latency. "
             "Most of that latency is DRAM's, with or without the 4x, which mainly adds clocked cycles{}{}.",
             kSlowBaseline, figure(gain->power.value), figure(gain->latency.value),
             against("zu19eg", "zu19eg-fp32"), against("zu19eg", kFittingBaseline)),
         .assumed = true});
  }
  if (const Gain* gain = comparison.shipped_gain("asic", kSlowBaseline)) {
    claims.push_back(
        {.what = "Power x latency, fp32 FPGA over shift ASIC",
         .unit = "x",
         .paper = 100,
         .model = gain->power_latency,
         .reason = fmt::format(
             "As the paper's does, it takes the 4x of {} as an input. The paper names no process, and this "
             "ratio holds the move to {} as well as the change of lanes{}{}{}.",
             kSlowBaseline, comparison.entries[gain->design].summary.technology.name,
             against("asic", "zu19eg-fp32"), against("asic", "asic-fp32"), against("asic", "asic-int8")),
         .paper_is_least = true,
         .assumed = true});
  }
}

}  // namespace

bool Claim::agrees() const {
  if (paper_is_least) return model.value >= paper;
  return model.value >= paper / kClaimTolerance && model.value <= paper * kClaimTolerance;
}

bool is_paper_workload(const Network& network) {
  constexpr std::int64_t kResNet50Weights = 23'454'912;
  std::int64_t weights = 0;
  for (const Layer& layer : network.layers) {
    if (layer.kind != LayerKind::kConvolution) continue;
    weights += network.geometry(layer).weights_per_output() * layer.output.shape.channels;
  }
  return weights == kResNet50Weights && network.frame.shape == Shape{224, 224, 3} &&
         network.lstm.size() == 2 && network.lstm[0].hidden == 1024 && network.lstm[1].hidden == 512 &&
         network.window == 12 && network.classifier.dimensions == 4096 && network.classifier.classes == 101;
}

std::vector<Claim> paper_claims(const Comparison& comparison) {
  if (!comparison.is_paper_workload) return {};
  std::vector<Claim> claims;
  if (const Entry* entry = comparison.shipped("zu19eg")) {
    const Summary& fpga = entry->summary;
    claims = {
        block_claim(fpga, "nnpe", "ResNet-50, a frame", 15, /*inferred=*/false),
        block_claim(fpga, "lstm", "LSTM, 12 steps", 11.8, /*inferred=*/true),
        block_claim(fpga, "hd", "HD classifier, 12 steps", 8.1, /*inferred=*/true),
        latency_claim(fpga),
        power_claim(fpga),
    };
  }
  add_fp32_claims(comparison, claims);
  add_assumed_claims(comparison, claims);
  return claims;
}

}  // namespace hydrate
