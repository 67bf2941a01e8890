#include "model/network/layer_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "model/base/error.hpp"
#include "model/network/graph.hpp"
#include "model/network/limits.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/table_rows.hpp"
#include "model/network/validate.hpp"

namespace hydrate {
namespace {

int narrowed(std::int64_t size) {
  if (size > std::numeric_limits<int>::max()) refuse("its sizes multiply to {}, which is too large", size);
  return static_cast<int>(size);
}

// The fewest equal parts of `size` that are each at most `most`, or 1 if there are none.
std::int64_t parts_within(std::int64_t size, std::int64_t most) {
  for (std::int64_t parts = ceil_div(size, most); parts <= limits::kSide; ++parts) {
    if (size % parts == 0) return parts;
  }
  return 1;
}

// A filter as wide as its input makes a matrix product, whose bytes may be divided into pixels in any way.
// One pixel a row lets such layers follow each other; only the limits call for more.
void reshape_product(TableRow& row) {
  if (row.groups != 1 || row.filter_width != row.width) return;
  const std::int64_t length = row.width * row.channels;
  row.width = row.filter_width = parts_within(length, limits::kChannels);
  row.channels = length / row.width;
  row.stride_x = 1;
  if (row.width != 1 || row.filter_height != 1 || row.stride_y != 1) return;
  row.width = parts_within(row.height, limits::kSide);
  row.height /= row.width;
}

// SCALE-Sim pads nothing, and rounds up: the last window may hang over the edge, or even lie beyond it. The
// input then grows to meet it.
std::pair<int, int> inputs_and_outputs(std::int64_t inputs, std::int64_t taps, std::int64_t stride) {
  const std::int64_t strides = ceil_div(inputs - taps, stride);
  return {narrowed(std::max(inputs, strides * stride + 1)), narrowed(strides + 1)};
}

// Of a row whose filter fits its input.
std::pair<Shape, Shape> input_and_output(const TableRow& row) {
  const auto [in_height, height] = inputs_and_outputs(row.height, row.filter_height, row.stride_y);
  const auto [in_width, width] = inputs_and_outputs(row.width, row.filter_width, row.stride_x);
  return {{in_height, in_width, narrowed(row.groups * row.channels)},
          {height, width, narrowed(row.groups * row.filters)}};
}

// The output rows that one layer takes: all, unless a tensor would be too large or too tall.
std::int64_t rows_of_band(const TableRow& row) {
  constexpr double kBandBytes = 1 << 25;
  TableRow reshaped = row;
  reshape_product(reshaped);
  const auto [input, output] = input_and_output(reshaped);
  const auto bytes = [](const Shape& shape) { return 1.0 * shape.height * shape.width * shape.channels; };
  const double largest = std::max(bytes(input), bytes(output));
  const std::int64_t rows = input_and_output(row).second.height;
  if (largest <= limits::kTensorBytes && input.height <= limits::kSide) return rows;
  const double bands = std::max(largest / kBandBytes, 2.0 * input.height / limits::kSide);
  return static_cast<std::int64_t>(std::ceil(static_cast<double>(rows) / std::ceil(bands)));
}

class TableNetwork {
 public:
  void append(TableRow row) {
    if (row.filter_height > row.height || row.filter_width > row.width) {
      refuse("its filter of {} x {} is larger than its input of {} x {}", row.filter_height, row.filter_width,
             row.height, row.width);
    }
    if (row.name.empty()) row.name = fmt::format("row{}", row.number);
    const std::int64_t rows = input_and_output(row).second.height, band = rows_of_band(row);
    if (band < rows) banded_.push_back(row.name);
    const TensorId before = network_.last_tensor();
    TensorId input = before;
    for (std::int64_t done = 0; done < rows; done += band) {
      if (band < rows) row.height = (std::min(band, rows - done) - 1) * row.stride_y + row.filter_height;
      input = add_layer(row, input);
    }
    seeded_ += input == before ? 0 : 1;
  }

  Network finish(const TableRows& table) {
    network_.window = 1;
    network_.further_outputs = unread_tensors(network_);
    network_.notes = table.notes;
    if (seeded_ > 0) {
      network_.notes.push_back(
          fmt::format("In {} of the table's {} layers the input is not the size of the output before it, so "
                      "seeded values are read from memory.",
                      seeded_, table.layers.size()));
    }
    if (!banded_.empty()) {
      network_.notes.push_back(
          fmt::format("These layers are too large for one tensor, and run in bands of rows: {}.",
                      fmt::join(banded_, ", ")));
    }
    validate(network_);
    return std::move(network_);
  }

 private:
  // Reads `input` if that has the right shape, and gives the tensor that it reads.
  TensorId add_layer(TableRow row, TensorId input) {
    reshape_product(row);
    const auto [in, out] = input_and_output(row);
    const std::string name = unique(row.name);
    if (network_.layers.empty()) {
      network_.frame.shape = in;
      network_.takes_pictures = in.channels == 3 && in.height > 1 && in.width > 1;
      validate_frame(network_);
    } else if (network_.tensor(input).shape != in) {
      add({.name = unique(name + ".input"), .kind = LayerKind::kConstant, .output = {in}});
      input = network_.last_tensor();
    }
    add({.name = name,
         .input = input,
         .window = {narrowed(row.filter_height), narrowed(row.filter_width), narrowed(row.stride_y),
                    narrowed(row.stride_x)},
         .output = {out},
         .relu = true,
         .groups = narrowed(row.groups)});
    return input;
  }

  void add(Layer layer) {
    network_.layers.push_back(std::move(layer));
    validate_last_layer(network_);
  }

  std::string unique(const std::string& name) {
    const int uses = ++uses_[name];
    return uses == 1 ? name : unique(fmt::format("{}.{}", name, uses));
  }

  Network network_;
  std::map<std::string, int> uses_;
  std::vector<std::string> banded_;
  int seeded_ = 0;
};

}  // namespace

Network read_layer_table(const std::filesystem::path& path, const std::vector<std::string>& sizes) {
  const TableRows table = read_table_rows(path, sizes);
  Network network = naming_file(path, [&] {
    TableNetwork built;
    for (const TableRow& row : table.layers)
      naming_place(fmt::format("row {}", row.number), [&] { built.append(row); });
    return built.finish(table);
  });
  network.name = path.stem();
  return network;
}

}  // namespace hydrate
