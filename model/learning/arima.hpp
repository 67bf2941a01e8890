// The classical forecast that a forecaster is held against. docs/streams.md has the method.
#pragma once

#include <span>
#include <vector>

namespace hydrate {

struct Arima {
  int p = 0, d = 0, q = 0;
  // The model's best forecast from a window of history, which is linear in it.
  double constant = 0;
  std::vector<double> weights;  // the oldest first
};

// Chooses the orders, and fits them to the series.
Arima fit_arima(std::span<const double> series, int history, int horizon);

}  // namespace hydrate
