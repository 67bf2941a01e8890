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

bool names_onnx(const std::string& source) {
  return plain_name(fs::path(source).extension().string()) == "onnx";
}

}  // namespace

FloatNetwork read_trained(const std::string& source, const std::vector<std::string>& sizes,
                          const Progress& progress) {
  if (!names_onnx(source)) {
    if (!sizes.empty()) refuse("--size: only an ONNX file leaves sizes open");
    return read_resnet(find_checkpoint(source, progress));
  }
  OnnxModel model = read_onnx(source, {.sizes = sizes});
  if (!model.has_weights) {
    refuse("{}: has no trained weights to quantise; --network takes it as it is. {}", source,
           fmt::join(model.network.outline.notes, " "));
  }
  model.network.outline.origin.cnn = fs::path(source).filename().string();
  return std::move(model.network);
}

Outcome import_command(const SharedOptions& shared, const std::string& design, const ImportOptions& options,
                       const Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  ImportRequest request{
      options.calibration, options.output,
      options.check,       {options.mean, options.spread, options.input_scale, options.photo_side},
      options.prune,       options.keep_layers};
  check_output(request.output);
  const int hd_dimensions = shared.design(design).hd.dimensions;
  if (options.video_pipeline || (!names_onnx(options.source) && !shared.cnn_alone))
    request.head = open_network({.hd_dimensions = hd_dimensions, .with_values = false});

  const Imported imported =
      import_network(read_trained(options.source, shared.sizes, progress), request, progress);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {(shared.json ? import_json : import_text)(imported, options.output, taken.count())};
}

}  // namespace hydrate
