// What the benches of single RTL modules share.
#pragma once

#include <random>
#include <vector>

#include "testbench/cosim/rtl_build.hpp"
#include "testbench/cosim/rtl_model.hpp"

namespace hydrate::test {

inline std::filesystem::path build_module(const std::string& top, const std::map<std::string, int>& numbers) {
  RtlModule module{top};
  for (const auto& [name, value] : numbers) module.parameters[name] = std::to_string(value);
  return build_rtl(module, {}, no_progress);
}

class Dice {
 public:
  int between(int lowest, int highest) {
    return lowest + static_cast<int>(engine_() % (highest - lowest + 1));
  }
  bool percent(int chance) { return between(0, 99) < chance; }
  void fill(ByteSpan bytes) {
    for (std::uint8_t& byte : bytes) byte = between(0, 255);
  }

 private:
  std::mt19937 engine_{1};
};

struct DmaShape {
  int bus_bytes;
  int burst_bytes;
};

// A run of bytes that often starts or ends at, or just beside, a 4 KiB border.
struct Run {
  Address first;
  Address end;
};

inline Run random_run(Dice& dice, const DmaShape& shape) {
  const Address border = Address{4096} * dice.between(4, (1 << 20) - 5);
  const int length = dice.between(1, dice.percent(50) ? 2 * shape.bus_bytes : 9000);
  const int edge = dice.between(-1, 1);
  const int place = dice.between(0, 3);
  const Address first = border + (place == 0 ? edge : place == 1 ? edge - length : -dice.between(0, length));
  return {first, first + length};
}

struct AxiBurst {
  Address address;
  int beats;
  bool operator==(const AxiBurst&) const = default;
};

// Beat by beat: a burst opens with the run, and at each multiple of the burst size.
inline std::vector<AxiBurst> bursts_of(const Run& run, const DmaShape& shape) {
  std::vector<AxiBurst> bursts;
  for (Address beat = run.first - run.first % shape.bus_bytes; beat < run.end; beat += shape.bus_bytes) {
    if (bursts.empty() || beat % shape.burst_bytes == 0) bursts.push_back({beat, 0});
    ++bursts.back().beats;
  }
  return bursts;
}

}  // namespace hydrate::test
