#include "model/catalogue/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/base/configs.hpp"
#include "model/base/csv_table.hpp"
#include "model/base/digest.hpp"
#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"
#include "model/import/forecaster.hpp"
#include "model/import/without_data.hpp"
#include "model/network/forecast.hpp"
#include "model/network/graph.hpp"
#include "model/network/layer_table.hpp"
#include "model/network/network_file.hpp"
#include "model/network/seeded.hpp"
#include "model/onnx/onnx_reader.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

Network part_wanted(Network network, const NetworkRequest& request) {
  if (!request.cnn_alone) return network;
  if (network.layers.empty()) refuse("--cnn-alone: {} has no CNN", request.name_or_file);
  return cnn_alone(std::move(network));
}

Network seeded(Network outline, const NetworkRequest& request, const Progress& progress) {
  outline = part_wanted(std::move(outline), request);
  if (!request.with_values) return outline;
  progress("seeding weights", 0, 0);
  if (outline.forecasts()) {
    seed_forecaster(outline, 1);
  } else {
    request.seed ? request.seed(outline) : seed_network(outline, 1, request.pruned);
  }
  return outline;
}

Network open_onnx(const fs::path& path, const NetworkRequest& request, const Progress& progress) {
  OnnxModel model = read_onnx(path, {request.with_values, request.sizes});
  Network& outline = model.network.outline;
  outline.origin.cnn = model.has_weights ? path.filename().string() : kSeeded;
  if (request.as_forecaster) {
    const bool has_weights = model.has_weights && request.with_values;
    Network network = as_forecaster(model.network, has_weights);
    return has_weights ? network : seeded(std::move(network), request, progress);
  }
  if (!model.has_weights || !request.with_values) return seeded(std::move(outline), request, progress);
  return quantise_without_data(std::move(model.network), request.pruned, progress);
}

}  // namespace

Network open_network(const NetworkRequest& request, const Progress& progress) {
  const fs::path path = find_config("networks", request.name_or_file);
  InputGuard::note_input(path);
  const std::string kind = plain_name(path.extension().string());
  if (kind == "onnx") return open_onnx(path, request, progress);
  if (kind == "csv" || kind == "tsv") return seeded(read_layer_table(path, request.sizes), request, progress);
  if (kind == "toml")
    return seeded(read_description(path, request.hd_dimensions, request.sizes), request, progress);
  Network network = load_network(path);
  if (!request.sizes.empty()) refuse("--size: {} has its weights, which fix its sizes", path.string());
  if (request.cuts_dimensions) cut_dimensions(network, request.hd_dimensions);
  return part_wanted(std::move(network), request);
}

std::string digest_of_network(const std::string& name_or_file, std::vector<std::string> sizes,
                              bool cnn_alone) {
  std::string digest = hash_of_file(find_config("networks", name_or_file));
  if (sizes.empty() && !cnn_alone) return digest;
  std::ranges::sort(sizes);
  return hash_of(fmt::format("{} {} {}", digest, fmt::join(sizes, ","), cnn_alone));
}

}  // namespace hydrate
