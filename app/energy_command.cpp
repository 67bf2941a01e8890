#include "app/energy_command.hpp"

#include <algorithm>
#include <cmath>

#include "app/energy_output.hpp"
#include "app/summary.hpp"
#include "app/table.hpp"
#include "model/base/draft_file.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/base/spelling.hpp"
#include "model/media/clips.hpp"
#include "model/power/rtl_digest.hpp"
#include "model/power/technology_file.hpp"
#include "synthesis/energy_fit.hpp"

namespace hydrate {
namespace {

Picture first_frame(const Design& design, const EnergyOptions& options) {
  const auto& [width, height, fps] = design.camera;
  const auto clip = options.video ? open_video(*options.video, width, height) : generated_clip(width, height);
  return clip->next().value_or(Picture{});
}

// In the order of the pipeline.
std::vector<std::string> chosen_layers(std::vector<std::string> names, const EnergyOptions& options,
                                       bool fits) {
  for (const std::string& layer : options.layers) {
    if (std::ranges::count(names, layer) == 0)
      refuse("there is no layer '{}'; the nearest is '{}'", layer, nearest(layer, names));
  }
  std::erase_if(names, [&](const std::string& name) {
    if (!options.layers.empty()) return std::ranges::count(options.layers, name) == 0;
    return fits ? use_of(name) == LayerUse::kNone : use_of(name) != LayerUse::kHeldOut;
  });
  if (names.empty())
    refuse("the network has no layer layerN.1.*, so none is held out: name some with --layer");
  return names;
}

// The engines without lanes are run once, beside the shift lanes.
std::vector<LayerEnergy> measure_for_fit(const EnergyStudy& study, const Design& whole, SharedOptions shared,
                                         const std::string& design_name,
                                         const std::vector<std::string>& names) {
  const std::vector<std::string> given = shared.settings;
  std::vector<LayerEnergy> layers;
  for (const LaneType type : {LaneType::kShift, LaneType::kInt8, LaneType::kFp32, LaneType::kOffset}) {
    shared.settings = given;
    std::ranges::copy(fit_settings(whole, type, !study.flow.library), std::back_inserter(shared.settings));
    std::vector<std::string> own = names;
    std::erase_if(own, [&](const std::string& name) {
      return type != LaneType::kShift && (name == "capture" || name == "classify" || name == "rank");
    });
    std::ranges::move(study.measure(shared.stated_design(design_name), own), std::back_inserter(layers));
  }
  return layers;
}

TechnologyFile fitted_file(const EnergyStudy& study, const std::vector<LayerEnergy>& layers,
                           const Design& design, const SynthOptions& synth) {
  const std::string digest = rtl_digest(study.flow.rtl_folder.value_or(data_folder() / "rtl"));
  TechnologyFile file{
      .heading = "The logic's energy, fitted to runs at gate level: docs/energy.md.",
      .extends = extends_from(*synth.output, design.technology),
      .texts = {{"energy_fit.command", synth.command_line}, {"energy_fit.rtl_digest", digest}}};

  const double spread = fitted_energy_spread(study.technology);
  const std::string source = "fitted: hydrate synth --energy, RTL " + digest;
  for (const auto& [key, value] : fit_logic_energy(layers)) file.coefficients[key] = {value, spread, source};
  if (study.flow.library)
    file.coefficients["clock.flip_flop_pj"] = {layers.front().gates.flip_flop_pj, spread, source};
  return file;
}

std::vector<double> awake_shares(const Design& design, const Technology& technology, const Network& network) {
  const RunRequest request{.simulator = Simulator::kTiming, .with_values = false};
  const Summary summary = summarise(design, technology, simulate(design, network, request).measurement);
  std::vector<double> shares;
  for (const Work& engine : summary.engines)
    shares.push_back(design.milliseconds(engine.cycles()) / summary.power.frame_ms);
  return shares;
}

}  // namespace

Outcome energy_command(const SharedOptions& shared, const SynthOptions& synth, const EnergyOptions& options,
                       const Progress& progress) {
  const Design design = synth.output ? shared.stated_design(synth.design) : shared.design(synth.design);
  if (design.stream.enabled) refuse("--energy: a stream's energy is fitted and checked by --fit --streams");
  const Technology technology =
      synth.output ? open_partial_technology(design.technology) : open_technology(design.technology);
  if (technology.is_fpga() && !synth.liberty.empty()) {
    refuse("{} is an FPGA: with --liberty, name an ASIC process with --technology", technology.name);
  }
  if (!technology.is_fpga() && synth.liberty.empty())
    refuse("{} is an ASIC process: give its cells with --liberty", technology.name);
  Flow flow{.rtl_folder = synth.rtl_folder, .jobs = synth.jobs};
  if (!synth.liberty.empty()) flow.library = open_cell_library(synth.liberty);
  // Rather fail now than after the runs.
  if (synth.folder) const ScratchFolder trial(*synth.folder);
  if (synth.output) const DraftFile trial(*synth.output);

  const Network network = open_network(shared.network_request(design, true), progress);
  compile(network, design, false);  // refuses a design that is too small for it
  const GateJobs jobs(network, first_frame(design, options));
  const EnergyStudy study{jobs, flow, technology, progress};
  const std::vector<std::string> names = chosen_layers(jobs.names(design), options, synth.output.has_value());

  EnergyResult result{design.name, network.name, flow.library ? flow.library->name : "UltraScale+"};
  std::filesystem::path written;
  if (synth.output) {
    result.layers = measure_for_fit(study, design, shared, synth.design, names);
    const TechnologyFile file = fitted_file(study, result.layers, design, synth);
    write_technology(written = *synth.output, file);
    result.coefficients = file.coefficients;
    result.is_fit = true;
  } else {
    result.layers = study.measure(design, names);
    result.coefficients = technology.coefficients;
  }
  if (synth.folder) {
    write_file(written = *synth.folder / "activity.saif",
               study.saif(design, names.front(), awake_shares(design, technology, network)));
  }
  if (shared.json) return {energy_json(result)};
  return {energy_text(result) + (written.empty() ? "" : "Wrote " + printable(written.string()) + '\n')};
}

}  // namespace hydrate
