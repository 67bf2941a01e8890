#include "model/learning/forecast_scores.hpp"

#include <fmt/format.h>

#include <atomic>

#include "model/import/parallel.hpp"
#include "model/learning/arima.hpp"
#include "model/network/forecast.hpp"

namespace hydrate {
namespace {

// Neighbouring forecasts share their history, so the standard error comes from so many stretches of time.
constexpr std::int64_t kStretches = 12;

using Errors = decltype(ForecastScores::errors);

std::vector<Arima> fit_columns(const Network& network, const Series& series, std::int64_t rows) {
  std::vector<Arima> models(series.columns);
  parallel_for(series.columns, [&](std::int64_t column) {
    std::vector<double> values(rows);
    for (std::int64_t row = 0; double& value : values) value = series.values[row++ * series.columns + column];
    models[column] = fit_arima(values, network.frame.shape.height, network.forecaster.horizon);
  });
  return models;
}

void summarise(ForecastScores& scores, std::span<const Errors> stretches) {
  const auto count = static_cast<double>(stretches.size()), forecasts = static_cast<double>(scores.forecasts);
  for (std::size_t kind = 0; kind < scores.errors.size(); ++kind) {
    for (const Errors& sums : stretches) scores.errors[kind] += sums[kind] / forecasts;
    double squares = 0;
    for (const Errors& sums : stretches)
      squares +=
          std::pow((sums[kind] - sums[0]) * count / forecasts - (scores.errors[kind] - scores.errors[0]), 2);
    scores.lead_errors[kind] = std::sqrt(squares / (count * std::max(count - 1, 1.0)));
  }
}

}  // namespace

ForecastScores score_forecasts(const Network& network, FixedFormat format, const Series& series,
                               std::int64_t first, const Progress& progress) {
  const Windows can_be_fitted(series, network, 0, first), windows(series, network, first, series.rows());
  const FixedForecaster fixed(network, format);
  const std::vector<Arima> models = fit_columns(network, series, first);
  const int width = network.frame.shape.channels;
  std::atomic<std::int64_t> clipped = 0;
  const auto squares_of = [&](std::int64_t index) {
    const Floats history = windows.history(index), in_fixed = fixed.forecast(history),
                 in_floats = float_forecast(network, history);
    clipped += ForecastFrame(network, history).clipped(format);
    Errors squares{};
    for (int channel = 0; channel < width; ++channel) {
      const Arima& model = models[windows.first_column(index) + channel];
      double arima = model.constant;
      for (std::size_t step = 0; const double weight : model.weights)
        arima += weight * history[step++ * width + channel];
      for (std::size_t kind = 0; const double forecast : Errors{in_fixed[channel], in_floats[channel], arima,
                                                                history.end()[channel - width]})
        squares[kind++] += std::pow(forecast - windows.wanted(index)[channel], 2);
    }
    return squares;
  };

  std::vector<Errors> stretches(std::min(kStretches, windows.size()));
  for (std::int64_t begin = 0, done = 0; Errors & sums : stretches) {
    std::vector<Errors> each(++done * windows.size() / std::ssize(stretches) - begin);
    parallel_for(std::ssize(each), [&](std::int64_t index) { each[index] = squares_of(begin + index); });
    for (const Errors& squares : each) std::ranges::transform(sums, squares, sums.begin(), std::plus());
    progress("forecasting", begin += std::ssize(each), windows.size());
  }
  ForecastScores scores{windows.size() * width, clipped};
  summarise(scores, stretches);
  for (const Arima& model : models)
    ++scores.arima_orders[fmt::format("({}, {}, {})", model.p, model.d, model.q)];
  return scores;
}

}  // namespace hydrate
