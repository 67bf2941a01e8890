#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "model/base/files.hpp"
#include "model/learning/arima.hpp"
#include "model/network/forecast.hpp"
#include "model/network/network_file.hpp"
#include "model/network/seeding.hpp"
#include "model/network/series.hpp"
#include "testbench/tests/app/program.hpp"

namespace hydrate::test {
namespace {

Floats noise(int count) {
  seeding::Random random(1, 0);
  Floats numbers(count);
  std::ranges::generate(numbers, [&] { return static_cast<float>(random.around_zero(1)); });
  return numbers;
}

bool lacks_torch() {
  const bool lacks =
      !std::filesystem::exists(std::filesystem::path(HYDRATE_PROGRAM).parent_path() / "libhydrate_torch.so");
  if (lacks) WARN("SKIPPED: LibTorch was not there");
  return lacks;
}

// Pictures for the network "tiny": noise, in which the class says which colour and which half is the
// brighter.
std::string labelled_pictures(int count, std::uint32_t seed) {
  std::mt19937 dice(seed);
  std::string table;
  for (int picture = 0; picture < count; ++picture) {
    const int label = picture % 6;
    for (int index = 0; index < 192; ++index)
      table += fmt::format("{},", dice() % 156 + (index % 3 + index / 96 * 3 == label ? 100 : 0));
    table += fmt::format("{}\n", label);
  }
  return table;
}

// Two waves on unequal levels, with noise whose variance is 0.01 / 3.
std::string waves(int rows) {
  const Floats errors = noise(2 * rows);
  std::string table;
  for (int row = 0; row < rows; ++row)
    table += fmt::format("{:.4f},{:.4f}\n", -70 + std::sin(row / 2.0) + errors[2 * row] / 10,
                         5 + std::cos(row / 2.0) + errors[2 * row + 1] / 10);
  return table;
}

TEST_CASE("a chain learns for each kind of weight, and its stream gives the classes that were scored") {
  if (lacks_torch()) return;
  const Arguments settings = GENERATE(
      Arguments{"stream.scales=pixel"},
      Arguments{"lane.type=binary", "stream.scales=row", "stream.activation_bits=8"},
      Arguments{"lane.type=binary", "stream.scales=layer", "stream.activation_bits=1", "stream.input_bits=2"},
      Arguments{"lane.type=shift", "stream.scales=layer"},
      Arguments{"lane.type=booth", "stream.scales=layer"});
  CAPTURE(settings);
  const ScratchFolder folder;
  const std::string train = folder / "train.csv", test = folder / "test.csv", network = folder / "taught.hyd";
  write_file(train, labelled_pictures(600, 1));
  write_file(test, labelled_pictures(120, 2));
  const auto on_design = [&](Arguments arguments) {
    arguments.insert(arguments.end(), {"--design", "syq", "--json"});
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return run_program(arguments, {"OMP_NUM_THREADS=1"}).json();  // two would wait for each other's core
  };
  const double accuracy = on_design({"train", train, "--network", "tiny", "--check", test, "-o", network})
                              .at("check")
                              .at("accuracy");
  CHECK(accuracy > 0.9);
  int right = 0;
  const auto run = on_design({"run", test, "--network", network});
  for (int index = 0; const auto& result : run.at("results"))
    right += result.at("class") == index++ % 6 ? 1 : 0;
  CHECK(right / 120.0 == accuracy);
}

TEST_CASE("a forecaster learns from a series' first rows alone, and is scored on the rest") {
  if (lacks_torch()) return;
  const ScratchFolder folder;
  const std::string series = folder / "waves.csv", network = folder / "taught.hyd",
                    other = folder / "other.hyd";
  write_file(series, waves(600));
  const auto train = [&](const std::string& file) {
    run_program({"train", series, "--design", "spectrum", "--size", "steps=12", "--batch", "64", "-o", file,
                 "--json"})
        .json();
    return load_network(file).forecaster;
  };
  const Forecaster forecaster = train(network);
  const auto scores = run_program({"eval", series, "--network", network, "--json"}).json();
  const auto& errors = scores.at("mse");
  CHECK(scores.at("forecasts") == 2 * 180);
  CHECK(errors.at("naive") == Approx(1 - std::cos(2.0)).epsilon(0.05));
  CHECK(errors.at("fixed") < 0.03);
  CHECK(errors.at("fixed") == Approx(errors.at("float").get<double>()).epsilon(0.02));
  CHECK_THAT(run_program({"eval", series, "--network", network, "--hold-out", "0.5"}).out,
             Catch::Contains("has learnt from some"));
  const auto run =
      run_program({"run", series, "--design", "spectrum", "--network", network, "--json"}).json();
  CHECK(run.at("frames") == 2 * (600 - 11));
  CHECK(run.at("results").back().at("largest").at(0).at("value") ==
        Approx(5 + std::cos(603 / 2.0)).margin(0.3));
  check_refused(run_program({"train", series, "--design", "spectrum", "--whole", "-o", other}), {"--whole"});

  std::string changed = waves(420);
  for (int row = 420; row < 600; ++row) changed += "0,0\n";
  write_file(series, changed);
  CHECK(train(other) == forecaster);
}

TEST_CASE("a series is the same with times, a header and other separators") {
  const ScratchFolder folder;
  const auto values_of = [&](const std::string& text) {
    write_file(folder / "series.csv", text);
    return read_series(folder / "series.csv").values;
  };
  const Floats plain{3.5, 1, 2, 4, 2.5, 0};
  CHECK(values_of("3.5,1\n2,4\n2.5,0\n") == plain);
  CHECK(values_of("\xEF\xBB\xBFTime;low;high\r\n2020-01-01 00:00;3,5;1\r\n2020-01-01 00:15;2;4\r\n2020-01-01 "
                  "00:30;2,5;0\r\n") == plain);
  CHECK(values_of(",a,b\n0,3.5,1\n1,2,4\n2,2.5,0\n") == plain);
  std::string timed;
  for (int row = 0; row < 12; ++row) timed += fmt::format("7\t{}\n", 1'600'000'000 + 60 * row);
  CHECK(values_of(timed) == Floats(12, 7));
  CHECK_THROWS_WITH(values_of("time,a\n3,1\n2,5\n1,2\n"), Catch::Contains("oldest first"));
  CHECK_THROWS_WITH(values_of("3.5,1\nn/a,4\n2.5,0\n"), Catch::Contains("n/a"));
  write_file(folder / "series.csv", waves(40));
  check_refused(run_program({"eval", folder / "series.csv", "--network", "spectrum"}), {"too few"});
}

TEST_CASE("ARIMA finds the best forecast of a process that it can describe") {
  const Floats shocks = noise(100'000);
  std::vector<double> pulled{10}, drifting{0};
  for (std::size_t step = 1; step < shocks.size(); ++step) {
    pulled.push_back(10 + 0.8 * (pulled.back() - 10) + shocks[step]);
    drifting.push_back(drifting.back() + shocks[step] - 0.6 * shocks[step - 1]);
  }
  // The test of stationarity errs on one stretch in twenty.
  int stationary = 0;
  double weights = 0, constants = 0;
  for (auto rest = std::span(pulled); !rest.empty(); rest = rest.subspan(5000)) {
    const Arima model = fit_arima(rest.first(5000), 32, 4);
    if (model.d != 0) continue;
    ++stationary;
    weights += model.weights.back();
    constants += model.constant;
  }
  REQUIRE(stationary >= 16);
  CHECK(weights / stationary == Approx(std::pow(0.8, 4)).margin(0.03));
  CHECK(constants / stationary == Approx(10 * (1 - std::pow(0.8, 4))).margin(0.3));

  const Arima smoothing = fit_arima(drifting, 32, 4);
  CHECK(smoothing.d == 1);
  for (int age = 0; age < 4; ++age)
    CHECK(smoothing.weights.rbegin()[age] == Approx(0.4 * std::pow(0.6, age)).margin(0.03));
  CHECK(fit_arima(std::vector(100, 3.0), 4, 1).constant == 3);
}

TEST_CASE("fixed-point tanh is within 0.0012 of the real one") {
  const FixedFormat format;
  const TanhTable table = format.tanh_table();
  double worst = 0;
  for (int value = -6 * format.one(); value <= 6 * format.one(); ++value)
    worst = std::max<double>(
        worst, std::abs(format.real(format.tanh(value, table)) - std::tanh(format.real(value))));
  CHECK(worst < 0.0012);
}

}  // namespace
}  // namespace hydrate::test
