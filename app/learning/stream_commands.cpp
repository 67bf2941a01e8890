#include "app/learning/stream_commands.hpp"

#include <fmt/format.h>

#include <regex>

#include "app/learning/lesson.hpp"
#include "app/network_notes.hpp"
#include "model/base/error.hpp"
#include "model/compiler/folding.hpp"
#include "model/compiler/stage_lowering.hpp"
#include "model/import/accuracy.hpp"
#include "model/learning/forecast_scores.hpp"
#include "model/training/component.hpp"
#include "model/training/stream_training.hpp"

namespace hydrate {
namespace {

constexpr double kSeriesHoldOut = 0.3;

training::StreamTrained teach_forecaster(Printout& out, Network outline, const LearningOptions& options,
                                         const Design& design, const training::Settings& settings,
                                         const Progress& progress) {
  refuse_options(options, {"--check", "--root", "--without"}, "a forecaster");
  const Series series = read_series(options.data[0]);
  const std::int64_t rows = series.rows_before(options.hold_out.value_or(kSeriesHoldOut));
  outline.forecaster.horizon = options.horizon.value_or(outline.forecaster.horizon);
  outline.origin.cnn = fmt::format("the first {} rows of {}", rows, series.source.filename().string());
  training::StreamTrained trained =
      train_forecaster(std::move(outline), fixed_format(design), series, rows, settings, progress);
  const double step = trained.network.forecaster.step, error = trained.effort.losses[0] * step * step;
  out.notes = series.notes;
  out.json = {{"rows", rows}, {"columns", series.columns}, {"step", step}, {"training_mse", error}};
  out.add("Data", fmt::format("{}, in {} columns; the other {} are left to 'hydrate eval'",
                              trained.network.origin.cnn, series.columns, series.rows() - rows));
  out.add("Last loss", fmt::format("a mean squared error of {:.4g}, in the series' unit squared", error));
  return trained;
}

training::StreamTrained teach_chain(Printout& out, Network outline, const LearningOptions& options,
                                    const Design& design, const training::Settings& settings,
                                    const Progress& progress) {
  refuse_options(options, {"--horizon"}, "a classifier");
  outline = training::bare_chain(outline);
  const auto read = [&](const std::filesystem::path& path, DataUse use) {
    return training::chain_material(path, outline, use, options.choices, progress);
  };
  Lesson lesson{.design = design, .material = read(options.data[0], DataUse::kTraining)};
  if (options.check) lesson.check = read(*options.check, DataUse::kTest);
  if (options.hold_out)
    std::tie(lesson.material, lesson.check) = hold_out(lesson.material, *options.hold_out);
  const DataSet& data = lesson.material.data;
  lesson.network = outline;
  outline.origin.cnn = lesson.source();
  training::StreamTrained trained =
      train_chain(std::move(outline), precision_of(design), data, settings, progress);

  out.notes = data.notes;
  out.json = {{"samples", data.size()}, {"loss", trained.effort.losses[0]}};
  out.add("Data", lesson.source());
  out.add("Last loss", fmt::format("{:.3f} nats", trained.effort.losses[0]));
  if (lesson.check) {
    const double accuracy =
        agreement(classify(trained.network, lesson.check->data, progress), lesson.check->data.labels);
    out.json["check"] = {{"samples", lesson.check->size()}, {"accuracy", accuracy}};
    out.add("Top-1", fmt::format("{:.2f}% of {} {}, through the bit-exact model", 100 * accuracy,
                                 counted(trained.network, *lesson.check),
                                 options.hold_out ? "held out" : "to check on"));
  }
  return trained;
}

bool has_learnt(const Network& network, const Series& series, std::int64_t first_row) {
  std::smatch found;
  return std::regex_match(network.origin.cnn, found,
                          std::regex("the first ([0-9]{1,18}) rows of (.{1,255})")) &&
         found[2] == series.source.filename().string() && std::stoll(found[1]) > first_row;
}

void describe_errors(Printout& out, const ForecastScores& scores, FixedFormat format) {
  const std::array<std::string, 4> titles{
      fmt::format("LSTM in Q{}.{}, bit-exact", format.integer_bits, format.fraction_bits), "LSTM in floats",
      "ARIMA, for each column", "Naive: the last value"};
  Table table{1, {"Forecast", "mean squared error", "above the first by", "standard error of that"}};
  for (std::size_t kind = 0; kind < titles.size(); ++kind) {
    const auto share = [&](double error) {
      return kind == 0 ? "" : fmt::format("{:.2f}%", 100 * error / scores.errors[0]);
    };
    table.rows.push_back({titles[kind], fmt::format("{:.5g}", scores.errors[kind]),
                          share(scores.errors[kind] - scores.errors[0]), share(scores.lead_errors[kind])});
    out.json["mse"][kForecastNames[kind]] = scores.errors[kind];
    out.json["standard_error_of_difference"][kForecastNames[kind]] = scores.lead_errors[kind];
  }
  out.add(table);
}

}  // namespace

void refuse_options(const LearningOptions& options, std::initializer_list<const char*> names,
                    const char* subject) {
  for (const char* name : names) {
    if (std::ranges::count(options.given, name) > 0) refuse("{}: is not for {}", name, subject);
  }
}

Outcome train_stream(const SharedOptions& shared, const LearningOptions& options, const Design& design,
                     const Progress& progress) {
  refuse_options(
      options,
      {"--whole", "--teacher", "--trackers", "--lambda-d", "--lambda-bits", "--spacing", "--retrain"},
      "a stream");
  Printout out;
  const std::filesystem::path file = options.output.value_or("");
  const NetworkOutput output(file, shared);
  NetworkRequest request = shared.network_request(design, false);
  request.with_values = false;
  Network outline = open_network(request, progress);
  require_foldable(design, outline);
  training::require_component();
  const auto teach = outline.forecasts() ? teach_forecaster : teach_chain;
  training::StreamTrained trained =
      teach(out, std::move(outline), options, design, training_request(options, progress).settings, progress);
  output.save(trained.network);
  std::filesystem::remove(trained.checkpoint);
  try {
    folded(design, trained.network);
  } catch (const InputError& error) {
    out.notes.push_back(fmt::format("As it has turned out, {}.", error.what()));
  }
  out.json.update(
      {{"network", trained.network.name}, {"design", design.name}, {"data", options.data[0].string()}});
  out.describe(trained.effort, trained.epochs, fmt::format("for {} lanes", design.lane_name()));
  out.json["output"] = file.string();
  out.add("Wrote", file.string());
  return out.finish(shared);
}

Outcome eval_forecaster(const SharedOptions& shared, const LearningOptions& options, const Design& design,
                        Network network, const Progress& progress) {
  refuse_options(options, {"--root", "--without", "--out"}, "a forecaster");
  Printout out;
  int& horizon = network.forecaster.horizon;
  if (network.forecaster.centres && network.origin.cnn != kSeeded &&
      options.horizon.value_or(horizon) != horizon)
    refuse("--horizon: {} has learnt a horizon of {}", network.name, horizon);
  horizon = options.horizon.value_or(horizon);
  const Series series = read_series(options.data[0]);
  const std::int64_t first = series.rows_before(options.hold_out.value_or(kSeriesHoldOut));
  const ForecastScores scores = score_forecasts(network, fixed_format(design), series, first, progress);

  out.notes = notes_on_network(network);
  out.notes.insert(out.notes.end(), series.notes.begin(), series.notes.end());
  if (network.origin.cnn == kSeeded)
    out.notes.emplace_back("The network is seeded, not trained, so its errors say nothing.");
  if (has_learnt(network, series, first))
    out.notes.emplace_back("It has learnt from some of these rows, so its errors are too low.");
  if (scores.clipped_inputs > 0)
    out.notes.push_back(fmt::format("{} of the windows' values lie beyond the fixed format, and are clipped.",
                                    scores.clipped_inputs));
  out.json = {{"network", network.name},
              {"data", series.source.string()},
              {"history", network.frame.shape.height},
              {"horizon", horizon},
              {"first_row", first + 1},
              {"forecasts", scores.forecasts},
              {"clipped_inputs", scores.clipped_inputs},
              {"arima_orders", scores.arima_orders}};
  out.add("Network", fmt::format("{}, from {}", network.name, network.origin.cnn));
  out.add("Data", fmt::format("{}: {} columns, rows {} to {}", series.source.string(), series.columns,
                              first + 1, series.rows()));
  out.add("Forecasts",
          fmt::format(
              "{}, each from {} steps of history, for {} steps on; errors are in the series' unit squared",
              grouped(static_cast<double>(scores.forecasts)), network.frame.shape.height, horizon));
  describe_errors(out, scores, fixed_format(design));
  return out.finish(shared);
}

}  // namespace hydrate
