#include "app/calibrate_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "app/json.hpp"
#include "app/summary.hpp"
#include "app/table.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/power/recalibration.hpp"
#include "model/power/technology_file.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

constexpr double kPeriodRoundingNs = 0.051;  // the report gives one decimal
constexpr double kRateTolerance = 1.05;
constexpr double kNotedMiss = 0.1;

struct Agreement {
  std::string what;
  double measured_w = 0;
  std::function<double(const Power&)> modelled_w;
};

struct Measured {
  std::string file;
  std::optional<VivadoPower> report;
  std::vector<MeterReading> readings;
};

void check_report(const Measured& measured, const Design& design, const Technology& technology) {
  if (!technology.is_fpga()) {
    refuse("{}: Vivado's report is about an FPGA, and {} is not one", measured.file, technology.name);
  }
  const auto& periods = measured.report->clock_periods_ns;
  const auto is_ours = [&](double ns) { return std::abs(ns - 1e3 / design.clock_mhz) <= kPeriodRoundingNs; };
  if (periods.empty() || std::ranges::any_of(periods, is_ours)) return;
  refuse("{}: has clocks of {} ns, and the design's is {:.1f} ns: give the report's with --set clock_mhz=N",
         measured.file, fmt::join(periods, ", "), 1e3 / design.clock_mhz);
}

std::vector<std::string> notes_on(const Measured& measured, const Summary& summary) {
  std::vector<std::string> notes;
  if (!measured.report) return notes;
  notes.push_back(fmt::format("The report is taken as the mean at {} fps.", figure(summary.fps())));
  if (!measured.report->has_activity) {
    notes.emplace_back("It names no activity file, so its figures rest on Vivado's guess of what switches.");
  }
  const auto die = [](const std::string& part) { return plain_name(part.substr(0, part.find('-'))); };
  if (const std::string& ours = summary.technology.device->part; die(measured.report->part) != die(ours)) {
    notes.push_back(fmt::format("Its part is '{}', and the technology's sizes stay those of {}.",
                                measured.report->part, ours));
  }
  return notes;
}

std::vector<Agreement> agreements(const Measured& measured) {
  std::vector<Agreement> all;
  if (const auto& report = measured.report) {
    all.push_back({"accelerator", report->clock_w + report->logic_w + report->memory_w + report->idle_w,
                   [](const Power& power) { return power.watts(kAccelerator); }});
    if (report->processor_w) {
      all.push_back({"processor", *report->processor_w,
                     [](const Power& power) { return power.watts({Drain::kProcessor}); }});
    }
  }
  for (const MeterReading& reading : measured.readings) {
    all.push_back({fmt::format("system at {} fps", reading.fps), reading.watts,
                   [fps = reading.fps](const Power& power) { return system_watts_at(power, fps); }});
  }
  return all;
}

// Writes nothing that `run` would refuse.
Technology write_checked(const fs::path& output, TechnologyFile file, const std::string& base,
                         const std::string& readings) {
  const ScratchFolder drafts;
  file.extends = extends_from(drafts / "draft.toml", base);
  write_technology(drafts / "draft.toml", file);
  Technology written;
  try {
    written = open_technology(drafts / "draft.toml");
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    refuse("{}: gives a coefficient that cannot be; is it in watts? {}", readings,
           cause.substr(cause.find(": ") + 2));
  }
  file.extends = extends_from(output, base);
  write_technology(output, file);
  return written;
}

}  // namespace

Outcome calibrate_command(const SharedOptions& shared, const std::string& design_name,
                          const CalibrateOptions& options, const Progress& progress) {
  if (options.vivado_reports) return {vivado_reports_output(shared.json)};
  if (!options.has_readings()) refuse("give --power-report or --meter, with -o (see --help)");
  if (!options.output) refuse("give -o FILE for the new technology (see --help)");

  const Design design = shared.shaped(shared.design(design_name));
  const Technology technology = open_technology(design.technology);
  Measured measured{options.meter ? *options.meter : *options.power_report};
  if (options.meter) {
    measured.readings = read_meter(*options.meter);
  } else {
    measured.report = read_power_report(*options.power_report);
    check_report(measured, design, technology);
  }

  const bool with_values = !options.timing_only;
  const RunRequest request{.simulator = with_values ? Simulator::kTlm : Simulator::kTiming,
                           .with_values = with_values,
                           .video = options.video,
                           .frames = shared.frames};
  const Network network = open_network(shared.network_request(design, with_values), progress);
  const Measurement run = simulate(design, network, request, progress).measurement;
  const Summary before = summarise(design, technology, run);
  for (const auto& [fps, watts, place] : measured.readings) {
    if (fps > before.max_fps * kRateTolerance)
      refuse("{}: {} fps is more than the {} that {} sustains", place, fps, figure(before.max_fps),
             design.name);
  }

  const TechnologyFile file{
      .heading = fmt::format("{}, recalibrated to {}\nwith the design {} on the network {}.", technology.name,
                             measured.file, design.name, network.name),
      .coefficients = measured.report
                          ? recalibrated(technology, before.power, *measured.report, measured.file)
                          : recalibrated(technology, before.power, measured.readings, measured.file)};
  const Summary after =
      summarise(design, write_checked(*options.output, file, design.technology, measured.file), run);

  auto notes = notes_on(measured, before);
  for (const auto& [what, measured_w, modelled_w] : agreements(measured)) {
    const double miss = std::abs(modelled_w(after.power) / measured_w - 1);
    if (miss <= kNotedMiss) continue;
    notes.push_back(fmt::format("The model still misses the {} by {:.0f}%: the readings lie on no line.",
                                what, 100 * miss));
  }
  Json json{{"version", HYDRATE_VERSION},
            {"design", design.name},
            {"extends", technology.name},
            {"file", options.output->string()},
            {"notes", notes}};
  Table table{1, {"W", "measured", "model before", "model after"}};
  for (const auto& [what, measured_w, modelled_w] : agreements(measured)) {
    const double before_w = modelled_w(before.power), after_w = modelled_w(after.power);
    json["figures"].push_back(
        {{"what", what}, {"measured_w", measured_w}, {"before_w", before_w}, {"after_w", after_w}});
    table.rows.push_back({what, figure(measured_w), figure(before_w), figure(after_w)});
  }
  std::string text = table.text() + '\n';
  for (const std::string& note : notes) text += paragraph("Note: " + note);
  return {shared.json
              ? dumped(json)
              : text + fmt::format("Wrote {}, for --technology\n", printable(options.output->string()))};
}

}  // namespace hydrate
