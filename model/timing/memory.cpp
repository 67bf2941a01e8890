#include "model/timing/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace hydrate {

// Mapped, because calloc would clear every byte of a block that it has used before.
Memory::Memory(Address bytes)
    : bytes_(bytes),
      page_versions_((bytes >> kPageShift) + 1),
      contents_(static_cast<std::uint8_t*>(
          mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (contents_ == MAP_FAILED) throw std::bad_alloc();
}

Memory::~Memory() { munmap(contents_, bytes_); }

void Memory::write(Address address, ByteView bytes) {
  std::ranges::copy(bytes, contents_ + address);
  ++version_;
  for (Address page = address >> kPageShift; page << kPageShift < address + std::ssize(bytes); ++page) {
    page_versions_[page] = version_;
  }
}

void Memory::read(Address address, ByteSpan bytes) const {
  std::copy_n(contents_ + address, bytes.size(), bytes.begin());
}

void Memory::read(Address address, ByteSpan bytes, HeldCopy& copy) const {
  copy.current = version_;
  copy.unchanged = copy.held != 0;
  for (Address page = address >> kPageShift; page << kPageShift < address + std::ssize(bytes); ++page) {
    if (page_versions_[page] > copy.held) copy.unchanged = false;
  }
  if (!copy.unchanged) read(address, bytes);
}

}  // namespace hydrate
