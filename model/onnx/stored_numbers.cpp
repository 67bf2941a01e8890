#include "model/onnx/stored_numbers.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <type_traits>

#include "model/base/error.hpp"
#include "model/base/input_guard.hpp"

namespace hydrate::onnx_import {
namespace {

namespace fs = std::filesystem;

template <typename Number>
Number load(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

template <typename Number>
constexpr NumberType kPlain{sizeof(Number), std::is_integral_v<Number>,
                            [](const char* bytes) { return static_cast<double>(load<Number>(bytes)); }};

double decode_half(const char* bytes) {
  const int bits = load<std::uint16_t>(bytes), exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -magnitude : magnitude;
}

double decode_bfloat(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
}

std::uint64_t byte_count(const std::string& text, std::uint64_t otherwise) {
  if (text.empty()) return otherwise;
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || *end != '\0') refuse("'{}' is no offset or length", text);
  return count;
}

// Links are followed first, so that none leads out.
fs::path inside(const fs::path& folder, const std::string& location) {
  std::error_code folder_error, file_error;
  const fs::path root = fs::weakly_canonical(folder.empty() ? "." : folder, folder_error);
  fs::path file = fs::weakly_canonical(root / location, file_error);
  if (folder_error || file_error) refuse("its data's file '{}' cannot be reached", location);
  const fs::path relative = file.lexically_relative(root);
  if (relative.empty() || *relative.begin() == ".." || location.find('\0') != std::string::npos)
    refuse("its data's file '{}' lies outside the model's folder", location);
  return file;
}

}  // namespace

NumberType number_type(std::int64_t code) {
  static const std::map<std::int64_t, NumberType> types{{1, kPlain<float>},
                                                        {2, kPlain<std::uint8_t>},
                                                        {3, kPlain<std::int8_t>},
                                                        {4, kPlain<std::uint16_t>},
                                                        {5, kPlain<std::int16_t>},
                                                        {6, kPlain<std::int32_t>},
                                                        {7, kPlain<std::int64_t>},
                                                        {9, kPlain<std::uint8_t>},
                                                        {10, {2, false, decode_half}},
                                                        {11, kPlain<double>},
                                                        {12, kPlain<std::uint32_t>},
                                                        {13, kPlain<std::uint64_t>},
                                                        {16, {2, false, decode_bfloat}}};
  const auto found = types.find(code);
  return found == types.end() ? NumberType{} : found->second;
}

Constant from_bytes(const Dims& dims, const NumberType& type,
                    const std::shared_ptr<const std::string>& bytes) {
  const std::int64_t due = count_of(dims) * type.bytes;
  if (std::ssize(*bytes) != due)
    refuse("it has {} bytes, but its size {} calls for {}", bytes->size(), text_of(dims), due);
  return computed(dims, [=](std::int64_t index) { return type.decode(bytes->data() + index * type.bytes); });
}

Constant from_external_file(const Dims& dims, const NumberType& type, const fs::path& folder,
                            std::map<std::string, std::string> place) {
  const std::string location = place["location"];
  if (location.empty()) return absent(dims, "the model names no file for its external data");
  const fs::path file = inside(folder, location);
  std::error_code error;
  if (!fs::exists(file, error)) return absent(dims, fmt::format("the file '{}' is absent", location));
  InputGuard::note_input(file);
  const std::uint64_t size = fs::file_size(file, error);
  if (error) refuse("its data's file '{}' cannot be read: {}", location, error.message());

  const std::uint64_t due = count_of(dims) * type.bytes, offset = byte_count(place["offset"], 0);
  if (byte_count(place["length"], due) != due)
    refuse("it has {} bytes, but its size {} calls for {}", place["length"], text_of(dims), due);
  if (offset > size || due > size - offset)
    refuse("its {} bytes from {} on lie past the end of '{}', which has {}", due, offset, location, size);
  return computed(dims, [=, bytes = std::string()](std::int64_t index) mutable {
    if (bytes.empty()) {
      std::string read(due, '\0');
      std::ifstream stream(file, std::ios::binary);
      if (!stream.seekg(static_cast<std::streamoff>(offset)).read(read.data(), std::ssize(read)))
        refuse("the file '{}' cannot be read", location);
      bytes = std::move(read);
    }
    return type.decode(bytes.data() + index * type.bytes);
  });
}

}  // namespace hydrate::onnx_import
