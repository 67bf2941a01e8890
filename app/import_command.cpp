#include "app/import_command.hpp"

#include <fmt/format.h>

#include <chrono>

#include "app/import_output.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/import/resnet_reader.hpp"
#include "model/onnx/onnx_reader.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

FloatNetwork read_trained_onnx(const fs::path& file, const SharedOptions& shared) {
  OnnxModel model = read_onnx(file, {.sizes = shared.sizes});
  if (!model.has_weights) {
    refuse("{}: has no trained weights to quantise; --network takes it as it is. {}", file.string(),
           fmt::join(model.network.outline.notes, " "));
  }
  model.network.outline.origin.cnn = file.filename().string();
  return std::move(model.network);
}

FloatNetwork read_checkpoint(const std::string& source, const SharedOptions& shared,
                             const Progress& progress) {
  if (!shared.sizes.empty()) refuse("--size: only an ONNX file leaves sizes open");
  return read_resnet(find_checkpoint(source, progress));
}

}  // namespace

Outcome import_command(const SharedOptions& shared, const std::string& design, const ImportOptions& options,
                       const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  ImportRequest request{
      options.calibration, options.output,
      options.check,       {options.mean, options.spread, options.input_scale, options.photo_side},
      options.prune,       options.keep_layers};
  check_output(request.output);
  const bool is_onnx = plain_name(fs::path(options.source).extension().string()) == "onnx";
  const int hd_dimensions = shared.design(design).hd.dimensions;
  if (options.video_pipeline || (!is_onnx && !shared.cnn_alone))
    request.head = open_network({.hd_dimensions = hd_dimensions, .with_values = false});

  const Imported imported = import_network(
      is_onnx ? read_trained_onnx(options.source, shared) : read_checkpoint(options.source, shared, progress),
      request, progress);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {(shared.json ? import_json : import_text)(imported, options.output, taken.count())};
}

}  // namespace hydrate
