// The activity counters that every engine has, in the TLM and in the RTL.
#pragma once

#include <array>
#include <cstdint>

namespace hydrate {

struct Activity {
  std::int64_t busy_cycles = 0;
  std::int64_t descriptor_stalls = 0;
  std::int64_t load_stalls = 0;
  std::int64_t parameter_stalls = 0;
  std::int64_t pipeline_stalls = 0;
  std::int64_t store_stalls = 0;
  std::int64_t read_beats = 0;
  std::int64_t write_beats = 0;
  std::int64_t lane_ops = 0;
  std::int64_t byte_ops = 0;
  std::int64_t bit_ops = 0;
  std::int64_t multiplies = 0;
  std::int64_t data_read_bytes = 0;
  std::int64_t data_write_bytes = 0;
  std::int64_t table_read_bytes = 0;

  std::int64_t stall_cycles() const {
    return descriptor_stalls + load_stalls + parameter_stalls + pipeline_stalls + store_stalls;
  }
  Activity& operator+=(const Activity& other);
  bool operator==(const Activity&) const = default;
};

struct Counter {
  const char* name;
  std::int64_t Activity::*member;
  const char* meaning;
};

// In the order of their registers.
inline constexpr auto kCounters = std::to_array<Counter>({
    {"busy_cycles", &Activity::busy_cycles, "Cycles in which the datapath took a step"},
    {"descriptor_stalls", &Activity::descriptor_stalls, "Cycles spent fetching and retiring descriptors"},
    {"load_stalls", &Activity::load_stalls, "Cycles spent loading inputs from memory"},
    {"parameter_stalls", &Activity::parameter_stalls, "Cycles spent waiting for a tile of weights"},
    {"pipeline_stalls", &Activity::pipeline_stalls, "Cycles spent starting and draining the datapath"},
    {"store_stalls", &Activity::store_stalls, "Cycles spent storing outputs to memory"},
    {"read_beats", &Activity::read_beats, "Bus beats read, each of which is written to a buffer"},
    {"write_beats", &Activity::write_beats, "Bus beats written, each of which is read from a buffer"},
    {"lane_ops", &Activity::lane_ops, "Weights applied to an activation and added"},
    {"byte_ops", &Activity::byte_ops, "Additions and comparisons in pooling and ranking"},
    {"bit_ops", &Activity::bit_ops, "Hypervector bits that were XORed and counted"},
    {"multiplies", &Activity::multiplies, "Products in output stages, LSTM cells and the pre-processor"},
    {"data_read_bytes", &Activity::data_read_bytes, "Bytes that the datapath read from activation buffers"},
    {"data_write_bytes", &Activity::data_write_bytes, "Bytes that the datapath wrote to activation buffers"},
    {"table_read_bytes", &Activity::table_read_bytes, "Bytes read from weight and hypervector memories"},
});

inline Activity& Activity::operator+=(const Activity& other) {
  for (const Counter& counter : kCounters) this->*counter.member += other.*counter.member;
  return *this;
}

}  // namespace hydrate
