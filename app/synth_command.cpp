#include "app/synth_command.hpp"

#include "app/fit_command.hpp"
#include "app/multiplier_command.hpp"
#include "app/synth_output.hpp"
#include "app/table.hpp"
#include "app/write_together.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "synthesis/vivado.hpp"

namespace hydrate {
namespace {

Resources resources_of(const SynthResult& result) {
  Resources resources{.bus = {"bus", result.synthesis.of(kBusBlock)},
                      .total = {"total", result.synthesis.total()}};
  for (int engine = 0; engine < result.design.engines(); ++engine) {
    resources.engines.push_back({result.design.engine_name(engine), result.synthesis.of(engine)});
  }
  return resources;
}

}  // namespace

Outcome synth_command(const SharedOptions& shared, const SynthOptions& options, const Progress& progress) {
  Flow flow{.rtl_folder = options.rtl_folder, .jobs = options.jobs};
  if (!options.liberty.empty()) flow.library = open_cell_library(options.liberty);
  if (options.multipliers) return multiplier_command(shared, flow, options.weights, progress);
  if (options.fit)
    return (options.streams ? fit_streams_command : fit_command)(shared, flow, *options.output,
                                                                 options.command_line, progress);
  if (options.held_out)
    return (options.streams ? held_out_streams_command : held_out_command)(shared, flow, progress);
  SynthResult result{shared.shaped(shared.design(options.design))};
  if (!result.design.stream.enabled && (shared.names_network || !shared.sizes.empty() || shared.cnn_alone)) {
    refuse(
        "--network, --size and --cnn-alone need a stream, --energy, --power-report or --meter (see --help)");
  }
  result.technology = open_technology(result.design.technology);
  if (flow.library) {
    result.library = flow.library->name;
  } else if (!result.technology.device) {
    refuse("{} is an ASIC process: give its cells with --liberty, or an FPGA with --technology",
           result.technology.name);
  }
  if (options.folder) const ScratchFolder trial(*options.folder);  // rather fail now than after the synthesis

  result.synthesis = measure_design(result.design, flow, progress);
  const bool has_model = !result.design.stream.enabled || !result.technology.stream_fit.command.empty();
  if (result.suits_technology() && !has_estimates(result.design) && has_model) {
    result.estimate = estimate_resources(result.design, result.technology).total.cost;
  }
  if (result.has_device())
    result.shortages = size_shortages(result.design, resources_of(result), result.technology);

  std::string text = synth_text(result, options.list_parts, options.paths);
  const std::string json = synth_json(result, options.paths);
  if (options.folder) {
    std::map<std::string, std::string> files{{"synth.json", json}, {"synth.txt", text}};
    if (result.has_device()) files.merge(vivado_files(result.design, result.technology.device->part, flow));
    write_together(*options.folder, files);
    text += fmt::format("\nWrote synth.txt and synth.json{} in {}\n",
                        result.has_device() ? ", and vivado.tcl (untried) with its files," : "",
                        printable(options.folder->string()));
  }
  return {shared.json ? json : text};
}

}  // namespace hydrate
