// A forecaster's errors on the end of a series, beside those of the baselines.
#pragma once

#include <map>

#include "model/base/progress.hpp"
#include "model/kernels/fixed_point.hpp"
#include "model/network/series.hpp"

namespace hydrate {

inline constexpr std::array kForecastNames{"fixed", "float", "arima", "naive"};

struct ForecastScores {
  std::int64_t forecasts = 0, clipped_inputs = 0;
  // Mean squared errors in the order of those names, and the standard error of each one's lead over the
  // first.
  std::array<double, kForecastNames.size()> errors{}, lead_errors{};
  std::map<std::string, int> arima_orders;  // how many columns have each
};

// On the rows from `first` on. ARIMA is fitted to those before, for each column.
ForecastScores score_forecasts(const Network& network, FixedFormat format, const Series& series,
                               std::int64_t first, const Progress& progress);

}  // namespace hydrate
