#include "synthesis/gate_engine.hpp"

#include <nlohmann/json.hpp>

#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "synthesis/gate_circuit.hpp"
#include "synthesis/part_sources.hpp"

namespace hydrate {
namespace {

// Raise it when the rig or the prices change, so that what the cache has kept no longer counts.
constexpr int kMethodVersion = 1;

std::string job_identity(const GateJob& job) {
  std::string all;
  for (const Bytes* bytes : {&job.memory, &job.pixels, &job.expected})
    all.append(bytes->begin(), bytes->end());
  for (const Descriptor& descriptor : job.descriptors)
    all.append(descriptor.bytes.begin(), descriptor.bytes.end());
  return hash_of(all);
}

std::string packed(const GateEnergy& energy) {
  nlohmann::json json{{"places_pj", energy.places_pj}, {"flip_flop_pj", energy.flip_flop_pj}};
  for (const Counter& counter : kCounters) json[counter.name] = energy.counters.*counter.member;
  return json.dump();
}

GateEnergy unpacked(const std::filesystem::path& file) try {
  const auto json = nlohmann::json::parse(read_file(file));
  GateEnergy energy{.places_pj = json.at("places_pj"), .flip_flop_pj = json.at("flip_flop_pj")};
  for (const Counter& counter : kCounters) energy.counters.*counter.member = json.at(counter.name);
  return energy;
} catch (const nlohmann::json::exception&) {
  refuse("{}: this file of the cache is damaged; remove it", file.string());
}

}  // namespace

double GateEnergy::total_pj() const {
  double total = 0;
  for (const auto& [place, energy_pj] : places_pj) total += energy_pj;
  return total;
}

GateEngine::GateEngine(const Design& design, int engine, const Flow& flow, const Technology& technology,
                       const Progress& progress)
    : flow_(flow),
      technology_(technology),
      top_(synthesise(one_engine(design, engine), flow, progress)),
      netlist_(flatten(*top_)) {}

GateRun GateEngine::run(const GateJob& job) {
  if (!unused_gates_) unused_gates_.emplace(circuit_of(netlist_, flow_.library));
  return run_gates(netlist_, *unused_gates_, job);
}

GateEnergy GateEngine::energy(const GateRun& run) {
  if (!prices_)
    prices_ = flow_.library ? library_prices(netlist_, *flow_.library) : fpga_prices(netlist_, technology_);
  std::vector<double> instances_pj(netlist_.instances.size());
  for (const auto& [net, instance, switching_pj, internal_pj] : prices_->prices) {
    instances_pj[instance] += run.nets.toggles[net] * (switching_pj + internal_pj);
  }

  GateEnergy energy{run.counters, {}, prices_->clock_pj / std::max(prices_->flip_flops, 1.0)};
  std::vector<std::string> places;
  for (const FlatNetlist::Instance& instance : netlist_.instances) {
    const std::string& module = instance.part->part.module;
    const bool in_lanes =
        module == "dot_unit" || (instance.parent >= 0 && places[instance.parent] == kLanesPlace);
    const double spent_pj = instances_pj[places.size()];
    places.push_back(in_lanes ? kLanesPlace : module);
    const std::string stage =
        instance.path.starts_with("stage[") ? instance.path.substr(0, instance.path.find('.') + 1) : "";
    if (spent_pj != 0) energy.places_pj[stage + places.back()] += spent_pj;
  }
  return energy;
}

// A library is part of a netlist's identity.
GateEnergy GateEngine::measure(const GateJob& job) {
  const std::string fabric = flow_.library ? ""
                                           : fmt::format("{} {}", technology_.value("fabric.lut_pj"),
                                                         technology_.value("fabric.dsp_pj"));
  const std::string identity =
      fmt::format("{} {} {} {}", kMethodVersion, top_->identity, fabric, job_identity(job));
  const std::filesystem::path kept =
      cache_folder() / "synthesis" / fmt::format("energy-{}.json", hash_of(identity));
  if (!std::filesystem::exists(kept)) write_file(kept, packed(energy(run(job))));
  return unpacked(kept);
}

}  // namespace hydrate
