#include "app/import_command.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "model/import/importer.hpp"

namespace hydrate {
namespace {

constexpr std::size_t kSkippedShown = 10;

std::int64_t weight_count(const Network& network) {
  std::int64_t count = 0;
  for (const Layer& layer : network.layers) count += std::ssize(layer.weights);
  return count;
}

void print_json(const ImportOptions& options, const Imported& imported, double seconds) {
  using Json = nlohmann::ordered_json;
  const auto& [network, input, calibration, feature_error, had_classifier_layer, accuracy] = imported;
  Json summary{
      {"output", options.output.string()},
      {"origin",
       {{"cnn", network.origin.cnn}, {"lstm", network.origin.lstm}, {"exemplars", network.origin.exemplars}}},
      {"layers", network.layers.size()},
      {"weights", weight_count(network)},
      {"features", network.features()},
      {"classifier_layer_left_out", had_classifier_layer},
      {"input",
       {{"size", input.size}, {"mean", input.mean}, {"std", input.spread}, {"assumed", input.is_assumed}}},
      {"calibration",
       {{"pictures", calibration.pictures.size()},
        {"images", calibration.images},
        {"clips", calibration.clips},
        {"scant", calibration.is_scant()},
        {"files_not_opened", calibration.files_not_opened},
        {"skipped", calibration.skipped},
        {"feature_error", feature_error}}},
      {"host_seconds", seconds}};
  if (accuracy) {
    summary["check"] = {{"images", accuracy->images},
                        {"float_top1", accuracy->float_top1},
                        {"quantised_top1", accuracy->quantised_top1},
                        {"agreement", accuracy->agreement}};
  }
  fmt::print("{}\n", summary.dump(2, ' ', false, Json::error_handler_t::replace));  // names need not be UTF-8
}

void print_line(std::string_view heading, const std::string& text) {
  fmt::print("{:<13}{}\n", heading, text);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_calibration(const Calibration& calibration) {
  print_line("Calibration",
             fmt::format("{}, and {} of {}", counted(calibration.images, "image"),
                         counted(std::ssize(calibration.pictures) - calibration.images, "frame"),
                         counted(calibration.clips, "clip")));
  if (calibration.is_scant()) {
    print_line("",
               fmt::format("that is scant: expect lost accuracy with fewer than {} varied images or clips",
                           kAdvisedCalibrationFiles));
  }
  if (calibration.files_not_opened > 0) {
    print_line("", fmt::format("{} more files were not opened: a sample of {} pictures is the limit",
                               calibration.files_not_opened, kMostCalibrationPictures));
  }
  for (std::size_t i = 0; i < std::min(calibration.skipped.size(), kSkippedShown); ++i) {
    print_line(i == 0 ? "Skipped" : "", calibration.skipped[i]);
  }
  if (calibration.skipped.size() > kSkippedShown) {
    print_line("",
               fmt::format("and {} more, which --json lists", calibration.skipped.size() - kSkippedShown));
  }
}

void print_text(const ImportOptions& options, const Imported& imported, double seconds) {
  const auto& [network, input, calibration, feature_error, had_classifier_layer, accuracy] = imported;
  print_line("CNN", fmt::format("{}: {} layers, {} power-of-two weights, {} features", network.origin.cnn,
                                network.layers.size(), weight_count(network), network.features()));
  if (had_classifier_layer) print_line("", "its own classifier layer is left out; only --check uses it");
  print_line("Input", fmt::format("{0}x{0}, mean {1}, std {2} ({3})", input.size, fmt::join(input.mean, " "),
                                  fmt::join(input.spread, " "),
                                  input.is_assumed ? "assumed: ImageNet's" : "from the checkpoint"));
  print_line("LSTM and HD", "seeded, not trained: the classes have no meaning yet");
  print_calibration(calibration);
  print_line("Error", fmt::format("{:.1f}% of the float features (RMS) on those pictures; others err more",
                                  100 * feature_error));
  if (accuracy) {
    print_line("Top-1", fmt::format("float {:.1f}%, quantised {:.1f}% on {} images; the two agree on {:.1f}%",
                                    100 * accuracy->float_top1, 100 * accuracy->quantised_top1,
                                    accuracy->images, 100 * accuracy->agreement));
  }
  print_line("Written", fmt::format("{}, after {:.0f} s", options.output.string(), seconds));
}

}  // namespace

void import_command(const ImportOptions& options, const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const Imported imported = import_network(
      {options.source, options.calibration, options.output, options.check, options.hd_dimensions}, progress);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  (options.json ? print_json : print_text)(options, imported, taken.count());
}

}  // namespace hydrate
