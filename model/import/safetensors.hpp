#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hydrate {

using Dimensions = std::vector<std::int64_t>;

// A .safetensors file. It remembers which tensors were taken, so that none is overlooked.
class Safetensors {
 public:
  // Refuses a file that is truncated, or whose header disagrees with its data.
  explicit Safetensors(const std::filesystem::path& path);

  const std::string& file_name() const { return file_name_; }
  bool has(const std::string& name) const { return entries_.contains(name); }
  std::vector<std::string> names() const;

  // Both refuse a tensor that is missing, or has another rank or shape.
  const Dimensions& shape(const std::string& name, std::size_t rank) const;
  std::vector<float> take(const std::string& name, const Dimensions& expected);

  // Marks a tensor, if there is one, as understood but not needed.
  void discard(const std::string& name);
  void refuse_leftovers() const;

 private:
  struct Entry {
    std::string type;
    Dimensions shape;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool taken = false;
  };

  void read_header(std::string_view header);
  void check_layout() const;

  std::string file_name_;
  std::string contents_;
  std::size_t data_start_ = 0;
  std::map<std::string, Entry> entries_;
};

}  // namespace hydrate
