// The control registers. Every engine has the same ones, in its own window of the control bus.
#pragma once

#include <array>
#include <cstdint>

namespace hydrate {

constexpr std::uint32_t kEngineWindowBytes = 0x1000;

enum class Register : std::uint32_t {
  kRingBase = 0x00,
  kRingEntries = 0x04,
  kRingTail = 0x08,
  kRingHead = 0x0C,
  kInterrupt = 0x10,
  kStatus = 0x14,
  kAwaitingFrame = 0x20,
  kCapturedFrame = 0x24,
  kDroppedFrames = 0x28,
  kFirstCounter = 0x80,
};

struct RegisterInfo {
  const char* name;
  Register offset;
  const char* access;
  const char* meaning;
};

inline constexpr auto kRegisters = std::to_array<RegisterInfo>({
    {"RING_BASE", Register::kRingBase, "read, write", "Address of the descriptor ring, a multiple of 128"},
    {"RING_ENTRIES", Register::kRingEntries, "read, write", "Descriptors in the ring"},
    {"RING_TAIL", Register::kRingTail, "read, write",
     "The engine runs descriptors up to, not including, this one"},
    {"RING_HEAD", Register::kRingHead, "read", "The first descriptor that has not retired"},
    {"INTERRUPT", Register::kInterrupt, "read, write 1 to clear", "The interrupt line"},
    {"STATUS", Register::kStatus, "read, write 1 to clear",
     "Bit 0: a burst got an error response. Bit 1: a descriptor was bad. Either raises the interrupt as the "
     "descriptor retires, and halts the engine. Bit 2: the engine has been reset"},
    {"AWAITING_FRAME", Register::kAwaitingFrame, "read", "pre: 1 while the next frame would be captured"},
    {"CAPTURED_FRAME", Register::kCapturedFrame, "read",
     "pre: the camera's number of the last frame captured"},
    {"DROPPED_FRAMES", Register::kDroppedFrames, "read",
     "pre: frames that began while it was not awaiting one"},
    {"COUNTERS", Register::kFirstCounter, "read", "The activity counters, 8 bytes each, low word first"},
});

constexpr std::uint32_t kBusError = 1;
constexpr std::uint32_t kBadDescriptor = 2;
constexpr std::uint32_t kWasReset = 4;

constexpr int kRingIndexBits = 20;
constexpr int kCounterBits = 48;

constexpr Register counter_register(int counter, bool high_word) {
  return Register{static_cast<std::uint32_t>(Register::kFirstCounter) + 8 * counter + (high_word ? 4 : 0)};
}

}  // namespace hydrate
