#include "app/fit_command.hpp"

#include "app/fit_output.hpp"
#include "model/base/draft_file.hpp"
#include "model/base/each_job.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/compiler/folding.hpp"
#include "model/power/part_terms.hpp"
#include "model/power/resources.hpp"
#include "model/power/rtl_digest.hpp"
#include "model/power/technology_file.hpp"
#include "synthesis/energy_fit.hpp"
#include "synthesis/fit_parts.hpp"
#include "synthesis/stream_study.hpp"

namespace hydrate {
namespace {

std::vector<Synthesis> synthesise_all(const std::vector<Design>& designs, const Flow& flow,
                                      const Progress& progress) {
  std::vector<Synthesis> syntheses;
  for (const Design& design : designs) {
    progress("synthesising designs", std::ssize(syntheses), std::ssize(designs));
    syntheses.push_back(measure_design(design, flow));
  }
  return syntheses;
}

std::string technology_named(const SharedOptions& shared, const Flow& flow) {
  if (!shared.technology && flow.library)
    refuse("name the process that the cells belong to with --technology");
  return shared.technology.value_or(kDefaultDesign);
}

void require_same_kind(const Technology& technology, const Flow& flow) {
  if (technology.is_fpga() != flow.library.has_value()) return;
  refuse("{} is {}", technology.name,
         technology.is_fpga() ? "an FPGA, which takes no --liberty"
                              : "an ASIC process: give its cells with --liberty");
}

bool is_stream_key(const std::string& key) { return is_stream_part(key.substr(0, key.find('.'))); }

struct MeasuredStreams {
  MeasuredStreams(const std::string& list, const Flow& flow, const Technology& technology,
                  const Progress& progress)
      : designs(fitting_designs(list)), stages(designs.size()) {
    std::vector<Network> networks;
    for (Design& design : designs)
      design =
          folded(design, networks.emplace_back(open_network(SharedOptions{}.network_request(design, true))));
    syntheses = synthesise_all(designs, flow, progress);
    progress("simulating gates", 0, 0);
    for_each_job(flow.threads(), std::ssize(designs), [&](std::int64_t index) {
      stages[index] = measure_stream(designs[index], networks[index], flow, technology);
    });
  }

  std::string errors(const CostModel& model, const Coefficients& coefficients, bool as_json) const {
    std::vector<FittedEnergy> energies(designs.size());
    for (std::size_t index = 0; index < designs.size(); ++index) {
      for (const LayerEnergy& stage : stages[index]) {
        energies[index].gates_pj += stage.gates.total_pj();
        energies[index].model_pj += stage.model_pj(coefficients);
      }
    }
    return fit_output(designs, syntheses, model, as_json, energies);
  }

  std::vector<Design> designs;
  std::vector<Synthesis> syntheses;
  std::vector<std::vector<LayerEnergy>> stages;
};

}  // namespace

Outcome fit_command(const SharedOptions& shared, const Flow& flow, const std::filesystem::path& output,
                    const std::string& command_line, const Progress& progress) {
  const std::string base = technology_named(shared, flow);
  require_same_kind(open_partial_technology(base), flow);
  TechnologyFile file{
      .heading = "The cost model, fitted to synthesis. model/power/part_terms.cpp has each list's terms.",
      .extends = extends_from(output, base),
      .texts = {{"parts_fit.command", command_line},
                {"parts_fit.rtl_digest", rtl_digest(flow.rtl_folder.value_or(data_folder() / "rtl"))}}};
  { const DraftFile trial(output); }  // rather fail now than after the synthesis

  const std::vector<Design> designs = fitting_designs("training");
  const std::vector<Synthesis> syntheses = synthesise_all(designs, flow, progress);
  const CostModel model = fit_cost_model(syntheses, !flow.library);
  for (const auto& [key, coefficients] : model.coefficients) file.lists["parts." + key] = coefficients;
  write_technology(output, file);
  return {fit_output(designs, syntheses, model, shared.json)};
}

Outcome fit_streams_command(const SharedOptions& shared, const Flow& flow,
                            const std::filesystem::path& output, const std::string& command_line,
                            const Progress& progress) {
  const std::string base = technology_named(shared, flow);
  const Technology technology = open_partial_technology(base);
  require_same_kind(technology, flow);
  const std::string digest = rtl_digest(flow.rtl_folder.value_or(data_folder() / "rtl"), true);
  TechnologyFile file{
      .heading =
          "The size and energy of streams, fitted to synthesis and to runs at gate level: docs/streams.md.",
      .extends = extends_from(output, base),
      .texts = {{"stream_fit.command", command_line}, {"stream_fit.rtl_digest", digest}}};
  { const DraftFile trial(output); }

  const MeasuredStreams training("stream_training", flow, technology, progress);
  CostModel model = technology.cost;
  std::erase_if(model.coefficients, [](const auto& list) { return is_stream_key(list.first); });
  for (const auto& [key, coefficients] : fit_cost_model(training.syntheses, !flow.library).coefficients) {
    if (is_stream_key(key)) file.lists["parts." + key] = model.coefficients[key] = coefficients;
  }
  std::vector<LayerEnergy> stages;
  for (const auto& own : training.stages) stages.insert(stages.end(), own.begin(), own.end());
  for (const auto& [key, value] : fit_stream_energy(stages))
    file.coefficients[key] = {value, fitted_energy_spread(technology),
                              "fitted: hydrate synth --fit --streams, RTL " + digest};
  write_technology(output, file);
  return {training.errors(model, file.coefficients, shared.json)};
}

Outcome held_out_streams_command(const SharedOptions& shared, const Flow& flow, const Progress& progress) {
  const Technology technology = open_partial_technology(technology_named(shared, flow));
  require_same_kind(technology, flow);
  require_stream_fit(technology);
  return {MeasuredStreams("stream_held_out", flow, technology, progress)
              .errors(technology.cost, technology.coefficients, shared.json)};
}

Outcome held_out_command(const SharedOptions& shared, const Flow& flow, const Progress& progress) {
  const Technology technology = open_partial_technology(technology_named(shared, flow));
  require_same_kind(technology, flow);
  if (technology.cost.coefficients.empty()) refuse("{} has no cost model: --fit makes one", technology.name);
  const std::vector<Design> designs = fitting_designs("held_out");
  return {fit_output(designs, synthesise_all(designs, flow, progress), technology.cost, shared.json)};
}

}  // namespace hydrate
