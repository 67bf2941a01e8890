#include "model/import/safetensors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

float from_bf16(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
}

float from_f16(const char* bytes) {
  const int bits = load<std::uint16_t>(bytes);
  const int exponent = (bits >> 10) & 31;
  const int digits = (bits & 1023) + (exponent == 0 ? 0 : 1024);
  const float size =
      exponent == 31 ? NAN : std::ldexp(static_cast<float>(digits), std::max(exponent, 1) - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace

Safetensors::Safetensors(const std::filesystem::path& path)
    : file_name_(path.string()), contents_(read_file(path)) {
  constexpr std::size_t kLengthBytes = 8;
  if (contents_.size() <= kLengthBytes || contents_[kLengthBytes] != '{') {
    refuse("{}: is not a safetensors file; convert a .pt, .pth or .bin file with safetensors.torch.save_file",
           file_name_);
  }
  const auto header_bytes = load<std::uint64_t>(contents_.data());
  if (header_bytes > contents_.size() - kLengthBytes)
    refuse("{}: is truncated within its header", file_name_);
  data_start_ = kLengthBytes + header_bytes;
  read_header(std::string_view(contents_).substr(kLengthBytes, header_bytes));
  check_layout();
}

void Safetensors::read_header(std::string_view header) {
  std::string place = "the header";
  try {
    const auto tensors = nlohmann::json::parse(header);
    for (const auto& [name, entry] : tensors.items()) {
      if (name == "__metadata__") continue;
      place = "tensor " + name;
      const auto& offsets = entry.at("data_offsets");
      for (const nlohmann::json* numbers : {&entry.at("shape"), &offsets}) {
        for (const nlohmann::json& number : *numbers) {
          if (number.is_number_float())
            refuse("{}: {} is damaged: {} is no whole number", file_name_, place, number.dump());
        }
      }
      entries_[name] = {entry.at("dtype").get<std::string>(), entry.at("shape").get<Dimensions>(),
                        offsets.at(0).get<std::uint64_t>(), offsets.at(1).get<std::uint64_t>()};
    }
  } catch (const nlohmann::json::exception& error) {
    refuse("{}: {} is damaged: {}", file_name_, place, error.what());
  }
}

// The format has the tensors fill the data exactly, with no gap and no overlap.
void Safetensors::check_layout() const {
  std::multimap<std::pair<std::uint64_t, std::uint64_t>, std::string_view> in_order;
  for (const auto& [name, entry] : entries_) in_order.emplace(std::pair(entry.begin, entry.end), name);
  const std::uint64_t size = contents_.size() - data_start_;
  std::uint64_t reached = 0;
  for (const auto& [bytes, name] : in_order) {
    if (bytes.first != reached || bytes.second < bytes.first) {
      refuse("{}: tensor {} lies at bytes {} to {}, but the one before it ends at {}", file_name_, name,
             bytes.first, bytes.second, reached);
    }
    reached = bytes.second;
    if (reached > size) {
      refuse("{}: is truncated: tensor {} ends at byte {} of the data, which has {}", file_name_, name,
             reached, size);
    }
  }
  if (reached != size) refuse("{}: has {} bytes after its last tensor", file_name_, size - reached);
}

std::vector<std::string> Safetensors::names() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& entry : entries_) all.push_back(entry.first);
  return all;
}

const Dimensions& Safetensors::shape(const std::string& name, std::size_t rank) const {
  if (!has(name)) refuse("{}: tensor {} is missing", file_name_, name);
  const Entry& entry = entries_.at(name);
  if (entry.shape.size() != rank) {
    refuse("{}: tensor {} has {} dimensions, not {}", file_name_, name, entry.shape.size(), rank);
  }
  if (entry.type != "F32" && entry.type != "F16" && entry.type != "BF16") {
    refuse("{}: tensor {} is of type {}, not F32, F16 or BF16", file_name_, name, entry.type);
  }
  double bytes = entry.type == "F32" ? 4 : 2;  // a product of integers could wrap round
  for (const std::int64_t size : entry.shape) bytes *= size > 0 ? static_cast<double>(size) : NAN;
  if (bytes != static_cast<double>(entry.end - entry.begin)) {
    refuse("{}: tensor {} has {} bytes, which does not fit {} values of shape [{}]", file_name_, name,
           entry.end - entry.begin, entry.type, fmt::join(entry.shape, ", "));
  }
  return entry.shape;
}

std::vector<float> Safetensors::take(const std::string& name, const Dimensions& expected) {
  if (const Dimensions& found = shape(name, expected.size()); found != expected) {
    refuse("{}: tensor {} has shape [{}], where a plain ResNet has [{}]", file_name_, name,
           fmt::join(found, ", "), fmt::join(expected, ", "));
  }
  Entry& entry = entries_.at(name);
  entry.taken = true;
  const std::size_t width = entry.type == "F32" ? 4 : 2;
  const auto convert = entry.type == "F32" ? load<float> : entry.type == "F16" ? from_f16 : from_bf16;
  std::vector<float> values((entry.end - entry.begin) / width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = convert(contents_.data() + data_start_ + entry.begin + i * width);
    if (!std::isfinite(values[i])) refuse("{}: value {} of tensor {} is not finite", file_name_, i, name);
  }
  return values;
}

void Safetensors::discard(const std::string& name) {
  if (has(name)) entries_.at(name).taken = true;
}

void Safetensors::refuse_leftovers() const {
  for (const auto& [name, entry] : entries_) {
    if (!entry.taken) refuse("{}: tensor {} is not part of a plain ResNet", file_name_, name);
  }
}

}  // namespace hydrate
