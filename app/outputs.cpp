#include "app/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "app/table.hpp"

namespace hydrate {
namespace {

// Of equal values, the first ranks first.
std::vector<OutputValue> largest_of(const std::vector<float>& values) {
  std::vector<OutputValue> largest;
  for (std::int64_t index = 0; const float value : values) {
    largest.insert(std::ranges::upper_bound(largest, value, std::greater(), &OutputValue::value),
                   {index++, value});
    if (largest.size() > Outputs::kLargest) largest.pop_back();
  }
  return largest;
}

}  // namespace

Outputs::Outputs(const Network& network, const std::optional<std::filesystem::path>& file)
    : network_(network) {
  if (file) file_.emplace(*file);
}

void Outputs::add(std::int64_t frame, const FrameOutputs& outputs) {
  if (const TensorId last = network_.last_tensor(); !network_.has_classifier())
    largest_.push_back(
        largest_of(network_.forecasts() ? outputs.forecast : numbers(last, outputs.tensors.at(last))));
  if (!file_) return;
  if (!std::exchange(has_header_, true)) write_header(outputs);
  file_->write(std::to_string(frame));
  for (const auto& [id, bytes] : outputs.tensors)
    file_->write(fmt::format(",{}", fmt::join(numbers(id, bytes), ",")));
  for (const float forecast : outputs.forecast) file_->write(fmt::format(",{}", forecast));
  for (const std::uint32_t distance : outputs.distances) file_->write(fmt::format(",{}", distance));
  file_->write("\n");
}

void Outputs::publish() {
  if (file_) file_->publish();
}

std::vector<float> Outputs::numbers(TensorId id, ByteView bytes) const {
  const Layer& layer = network_.layers[id - 1];
  const auto& [shape, step, zero_point] = layer.output;
  const int used = layer.kind == LayerKind::kLstm ? layer.cell.hidden : shape.channels;
  std::vector<float> values;
  for (std::int64_t pixel = 0; pixel < shape.pixels(); ++pixel) {
    for (const int byte : bytes.subspan(pixel * shape.channels, used))
      values.push_back(step * static_cast<float>(byte - zero_point));
  }
  return values;
}

void Outputs::write_header(const FrameOutputs& outputs) {
  Table table{.header = {"frame"}};
  const auto add_columns = [&](const std::string& name, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index)
      table.header.push_back(fmt::format("{}[{}]", name, index));
  };
  for (const auto& [id, bytes] : outputs.tensors)
    add_columns(network_.layers[id - 1].name, numbers(id, bytes).size());
  add_columns("forecast", outputs.forecast.size());
  add_columns("distance", outputs.distances.size());
  file_->write(table.csv());
}

}  // namespace hydrate
