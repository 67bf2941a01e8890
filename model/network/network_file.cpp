#include "model/network/network_file.hpp"

#include <xxhash.h>

#include <bit>
#include <cstring>
#include <fstream>
#include <utility>

#include "model/base/error.hpp"
#include "model/base/files.hpp"
#include "model/network/forecast.hpp"
#include "model/network/graph.hpp"
#include "model/network/metadata.hpp"
#include "model/network/naming_file.hpp"
#include "model/network/validate.hpp"
#include "model/network/weight_packing.hpp"

namespace hydrate {

namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied to the file as they are");

// The line ends show a transfer that has translated them.
constexpr std::array<char, 8> kMagic{'\x89', 'H', 'Y', 'D', '\r', '\n', '\x1A', '\n'};
constexpr std::uint32_t kVersion = 1;
constexpr std::uint32_t kMostMetadataBytes = 16 << 20;

struct Header {
  std::array<char, 8> magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint32_t metadata_bytes = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t checksum = 0;  // of all that follows
};

struct StoredScale {
  std::int32_t bias;
  std::int16_t multiplier;
  std::uint8_t shift;
  std::uint8_t unused;
};

class Writer {
 public:
  explicit Writer(std::string& file) : file_(file) {}

  void operator()(const std::vector<std::int8_t>& weights, std::int64_t count) {
    pack_weights(weights, extend(ceil_div(count, 2)));
  }
  template <typename Value>
  void copy(const std::vector<Value>& values, std::int64_t count) {
    std::ranges::copy(std::as_bytes(std::span(values)),
                      std::as_writable_bytes(extend(count * sizeof(Value))).begin());
  }

  void operator()(const std::vector<ChannelScale>& scales, std::int64_t /*count*/) {
    for (const ChannelScale& scale : scales) {
      const StoredScale stored{scale.bias, scale.multiplier, scale.shift, 0};
      std::memcpy(extend(sizeof stored).data(), &stored, sizeof stored);
    }
  }
  void operator()(const Bytes& bytes, std::int64_t /*count*/) { file_.append(bytes.begin(), bytes.end()); }

 private:
  ByteSpan extend(std::size_t bytes) {
    file_.resize(file_.size() + bytes);
    return ByteSpan(reinterpret_cast<std::uint8_t*>(file_.data()), file_.size()).last(bytes);
  }

  std::string& file_;
};

// Takes the bytes before it allocates, so the metadata cannot ask for much more memory than the file's size.
class Reader {
 public:
  explicit Reader(std::string_view values)
      : rest_(reinterpret_cast<const std::uint8_t*>(values.data()), values.size()) {}

  void operator()(std::vector<std::int8_t>& weights, std::int64_t count) {
    const ByteView packed = take(ceil_div(count, 2));
    weights.resize(count);
    unpack_weights(packed, weights);
  }
  template <typename Value>
  void copy(std::vector<Value>& values, std::int64_t count) {
    const ByteView stored = take(count * sizeof(Value));
    values.resize(count);
    std::ranges::copy(std::as_bytes(stored), std::as_writable_bytes(std::span(values)).begin());
  }

  void operator()(std::vector<ChannelScale>& scales, std::int64_t count) {
    for (std::int64_t index = 0; index < count; ++index) {
      StoredScale stored{};
      std::memcpy(&stored, take(sizeof stored).data(), sizeof stored);
      scales.push_back({stored.bias, stored.multiplier, stored.shift});
    }
  }
  void operator()(Bytes& bytes, std::int64_t count) {
    const ByteView stored = take(count);
    bytes.assign(stored.begin(), stored.end());
  }

  void expect_end() const {
    if (!rest_.empty()) refuse("it has {} more bytes of values than its layers call for", rest_.size());
  }

 private:
  ByteView take(std::size_t bytes) {
    if (bytes > rest_.size()) refuse("it has fewer values than its layers call for");
    return std::exchange(rest_, rest_.subspan(bytes)).first(bytes);
  }

  ByteView rest_;
};

// Calls visit(values, count) for each array of a valid network, in the file's order.
template <typename AnyNetwork, typename Visit>
void for_each_array(AnyNetwork& network, Visit& visit) {
  const auto visit_lstm = [&](auto& layer) {
    const std::int64_t rows = kGates * layer.hidden;
    visit(layer.weights, rows * (layer.inputs + layer.hidden));
    visit(layer.scales, rows);
  };
  for (auto* layers : {&network.layers, &network.own_classifier}) {
    for (auto& layer : *layers) {
      const std::int64_t weights = weight_count(network, layer);
      layer.wide_weights ? visit.copy(layer.weights, weights) : visit(layer.weights, weights);
      visit(layer.scales, scale_count(layer));
      if (layer.table) visit(layer.table->entries, 256);
      if (layer.kind == LayerKind::kLstm) visit_lstm(layer.cell);
      if (layer.kind == LayerKind::kConstant) visit(layer.values, layer.output.shape.elements());
    }
  }
  for (auto& layer : network.lstm) visit_lstm(layer);
  auto& classifier = network.classifier;
  const std::int64_t bytes = classifier.dimensions / 8;
  visit(classifier.positions, network.classifier_inputs() * bytes);
  visit(classifier.levels, kHdLevels * bytes);
  visit(classifier.exemplars, classifier.classes * bytes);
  visit.copy(network.forecaster.gates, gate_weights(network));
  visit.copy(network.forecaster.dense, dense_weights(network));
}

std::uint64_t checksum_of(std::string_view file) {
  file.remove_prefix(sizeof(Header));
  return XXH3_64bits(file.data(), file.size());
}

// Reads no further, since a foreign file may be huge.
Header read_header(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse("cannot be read: {}", error.message());
  if (size == 0) refuse("it is empty");
  Header header;
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("cannot be read: {}", std::strerror(errno));
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (header.magic != kMagic) refuse("it is not a hydrate network file; 'hydrate import' makes one");
  if (!file) refuse("it is truncated: it ends inside its header, after {} bytes", size);
  if (header.version != kVersion) {
    refuse("its format is version {}, and this hydrate reads version {}", header.version, kVersion);
  }
  if (size < header.file_bytes) refuse("it is truncated: it has {} of its {} bytes", size, header.file_bytes);
  if (size > header.file_bytes) refuse("it is damaged: it has {} bytes, not {}", size, header.file_bytes);
  if (header.metadata_bytes > std::min<std::uintmax_t>(kMostMetadataBytes, size - sizeof header)) {
    refuse("it is damaged: its header claims {} bytes of metadata", header.metadata_bytes);
  }
  return header;
}

Network decode(const Header& header, std::string_view file) {
  if (file.size() != header.file_bytes || checksum_of(file) != header.checksum) {
    refuse("it is damaged: its checksum does not match");
  }
  Network network = read_metadata(file.substr(sizeof header, header.metadata_bytes));
  validate(network);
  Reader reader(file.substr(sizeof header + header.metadata_bytes));
  for_each_array(network, reader);
  reader.expect_end();
  validate(network);
  return network;
}

std::string encode(const Network& network) {
  validate(network);
  if (!has_values(network)) refuse("an outline has no values to save");
  std::string file = std::string(sizeof(Header), '\0') + write_metadata(network);
  const std::size_t metadata_bytes = file.size() - sizeof(Header);
  if (metadata_bytes > kMostMetadataBytes) refuse("the network's names are too long to save");
  Writer writer(file);
  for_each_array(network, writer);
  const Header header{.metadata_bytes = static_cast<std::uint32_t>(metadata_bytes),
                      .file_bytes = file.size(),
                      .checksum = checksum_of(file)};
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

}  // namespace

void save_network(const Network& network, const std::filesystem::path& path) {
  write_file(path, naming_file(path, [&] { return encode(network); }));
}

Network load_network(const std::filesystem::path& path) {
  const Header header = naming_file(path, [&] { return read_header(path); });
  const std::string file = read_file(path);
  return naming_file(path, [&] { return decode(header, file); });
}

}  // namespace hydrate
