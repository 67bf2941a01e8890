#include <fmt/format.h>

#include <numeric>

#include "app/drawing/legend.hpp"
#include "app/drawing/plot.hpp"
#include "app/learning/studies.hpp"
#include "app/write_together.hpp"
#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

using namespace drawing;

double mean_of(const std::vector<double>& trials) {
  return std::reduce(trials.begin(), trials.end()) / std::size(trials);
}

Drawing draw(const Study& study, std::span<const double> values, const Chart& chart) {
  constexpr std::array kColours{kBlue, kVermilion, kGreen, kPurple};
  constexpr std::array kSymbols{Symbol::kCircle, Symbol::kSquare, Symbol::kDiamond, Symbol::kTriangle};
  PlotAxis across{study.axis, {}, study.logarithmic};
  PlotAxis up{fmt::format("{} ({}){}", chart.figure, chart.unit,
                          chart.curves[0].trials[0].size() > 1 ? "; a bar spans the repeats" : "")};
  up.title[0] = static_cast<char>(std::toupper(up.title[0]));
  for (const double value : values) across.extent.include(value);
  for (const Curve& curve : chart.curves) {
    for (const auto& trials : curve.trials)
      std::ranges::for_each(trials, [&](double each) { up.extent.include(each); });
  }
  Drawing drawing{640};
  Plot plot(drawing, across, up);
  std::vector<LegendItem> legend;
  for (const Curve& curve : chart.curves) {
    const Colour colour = curve.is_papers ? kMuted : kColours.at(legend.size());
    const Symbol symbol = kSymbols.at(legend.size());
    std::vector<Spot> means;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (curve.trials[index].empty()) continue;
      const auto [least, most] = std::ranges::minmax(curve.trials[index]);
      plot.line({plot.at(values[index], least), plot.at(values[index], most)}, {.stroke = colour});
      means.push_back(plot.at(values[index], mean_of(curve.trials[index])));
    }
    if (means.empty()) continue;
    plot.line(means, {.stroke = colour, .width = 1.5, .dashed = curve.is_papers});
    for (const Spot mean : means) plot.point(mean, symbol, 3.5, {.fill = colour});
    legend.push_back({curve.name, {.fill = colour}, symbol});
  }
  append_legend(drawing, legend);
  return drawing;
}

std::string cell_of(const std::vector<double>& trials) {
  if (trials.empty()) return "";
  const auto [least, most] = std::ranges::minmax(trials);
  return figure(mean_of(trials)) +
         (trials.size() > 1 ? fmt::format(" ({}-{})", figure(least), figure(most)) : "");
}

void print(Printout& out, Table& csv, const Study& study, std::span<const double> values,
           const Chart& chart) {
  Table table{1, {fmt::format("{}, and {} ({})", study.axis, chart.figure, chart.unit)}};
  for (const double value : values) table.rows.push_back({fmt::format("{:g}", value)});
  for (const Curve& curve : chart.curves) {
    table.header.push_back(curve.name);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const std::vector<double>& trials = curve.trials[index];
      table.rows[index].push_back(cell_of(trials));
      if (trials.empty()) continue;
      out.json["points"].push_back({{"figure", chart.figure},
                                    {"unit", chart.unit},
                                    {"curve", curve.name},
                                    {"value", values[index]},
                                    {"mean", mean_of(trials)},
                                    {"trials", trials}});
      const auto [least, most] = std::ranges::minmax(trials);
      csv.rows.push_back({chart.figure, chart.unit, curve.name});
      for (const double number : {values[index], mean_of(trials), least, most})
        csv.rows.back().push_back(fmt::format("{:.6g}", number));
    }
  }
  out.add(table);
}

std::vector<double> values_for(const Study& study, std::vector<double> values) {
  for (const double value : values) {
    if (!(value >= study.least && value <= study.most))
      refuse("--values: those of this study are from {:g} to {:g}, not {:g}", study.least, study.most, value);
  }
  std::ranges::sort(values);
  return values.empty() ? study.usual_values : values;
}

}  // namespace

Outcome study_command(const SharedOptions& shared, const LearningOptions& options, const Progress& progress) {
  Printout out;
  const Study& study = *std::ranges::find(studies(), options.study, &Study::name);
  const std::vector<double> values = values_for(study, options.values);
  if (!options.check && !options.hold_out)
    refuse("a study needs --check DATA or --hold-out SHARE to score on");
  if (options.folder) const ScratchFolder is_writable(*options.folder);
  const training::Request request = training_request(options, progress);
  const Lesson lesson = prepare_lesson(shared, options, study.trains, progress, [&](const Network& network) {
    if (study.trains) check_trainable(network, request);
  });
  const Material& check = lesson.check.value();
  const int repeats = options.repeats.value_or(study.trains ? 1 : 3);
  const StudyResult result = study.run({lesson, check, values, repeats, request, progress});

  out.json = {{"study", study.name},
              {"network", lesson.network.name},
              {"samples", check.size()},
              {"repeats", repeats}};
  out.notes = lesson.notes;
  out.notes.insert(out.notes.end(), result.notes.begin(), result.notes.end());
  out.add("Learnt from", lesson.source());
  out.add("Scored on", counted(lesson.network, check) +
                           (options.hold_out ? " held out" : " of " + check.data.source.string()));
  if (repeats > 1)
    out.add("Repeats", fmt::format("{} seeds: their mean, and in brackets their range", repeats));
  Table csv{3, {"figure", "unit", "curve", "value", "mean", "least", "most"}};
  std::map<std::string, std::string> files;
  for (const Chart& chart : result.charts) {
    print(out, csv, study, values, chart);
    if (!options.folder) continue;
    const std::string name = fmt::format("{}-{}", study.name, chart.figure);
    const Drawing drawing = draw(study, values, chart);
    files[name + ".svg"] = svg(drawing, name);
    files[name + ".pdf"] = pdf(drawing, name);
  }
  if (options.folder) {
    files[options.study + ".csv"] = csv.csv();
    write_together(*options.folder, files);
    for (const auto& [name, contents] : files) out.json["files"].push_back(name);
    out.add("Wrote", options.folder->string());
  }
  return out.finish(shared);
}

}  // namespace hydrate
