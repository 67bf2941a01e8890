#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "model/base/files.hpp"
#include "model/base/numbers.hpp"
#include "testbench/cosim/rtl_options.hpp"

namespace hydrate {

// The RTL has done something that no correct design does, and its simulation cannot go on.
struct RtlFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A port of a Verilated module, or one engine's share of it.
class Pin {
 public:
  Pin(std::uint8_t* storage, int first_bit, int bits)
      : storage_(storage), first_bit_(first_bit), bits_(bits) {}

  // The index-th of `parts` equal shares.
  Pin part(int index, int parts) const {
    return {storage_, first_bit_ + index * (bits_ / parts), bits_ / parts};
  }

  // For up to 32 bits. A share of a byte or more starts on a byte.
  std::uint32_t get() const {
    std::uint32_t word = storage_[first_bit_ / 8];
    if (bits_ > 8) std::memcpy(&word, storage_ + first_bit_ / 8, (bits_ + 7) / 8);
    return word >> (first_bit_ % 8) & mask();
  }
  void set(std::uint32_t value) const {
    if (bits_ > 8) {
      std::memcpy(storage_ + first_bit_ / 8, &value, (bits_ + 7) / 8);
    } else {
      std::uint8_t& byte = storage_[first_bit_ / 8];
      byte = (byte & ~(mask() << (first_bit_ % 8))) | (value & mask()) << (first_bit_ % 8);
    }
  }
  explicit operator bool() const { return get() != 0; }

  ByteSpan bytes() const { return {storage_ + first_bit_ / 8, static_cast<std::size_t>(bits_ / 8)}; }

 private:
  std::uint32_t mask() const { return ~0U >> (32 - bits_); }

  std::uint8_t* storage_;
  int first_bit_;
  int bits_;
};

// One instance of a module from build_rtl(), with its inputs at zero.
class RtlModel {
 public:
  explicit RtlModel(const std::filesystem::path& library);
  ~RtlModel();
  RtlModel(const RtlModel&) = delete;
  RtlModel& operator=(const RtlModel&) = delete;

  Pin pin(const std::string& name) const;

  // Records what the options ask for, which must be those that it was built with.
  void watch(const RtlOptions& options, const std::string& name);

  // Takes the cycle before cycle 0.
  void reset();
  // Lets this cycle's inputs take effect, and then ends the cycle. A failed assertion throws RtlFailure.
  void settle();
  void clock_edge();

 private:
  void evaluate();

  void* library_;
  void* instance_;
  const char* (*eval_)(void*);
  Pin clock_;
  Cycle cycle_ = -1;
  RtlOptions watched_;
  std::filesystem::path waves_file_;
  std::optional<ScratchFolder> waves_draft_;
  void (*dump_)(void*, std::uint64_t) = nullptr;
};

}  // namespace hydrate
