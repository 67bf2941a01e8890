#include "model/timing/memory.hpp"

#include <algorithm>
#include <new>

namespace hydrate {

Memory::Memory(Address bytes)
    : bytes_(bytes),
      contents_(static_cast<std::uint8_t*>(std::calloc(bytes, 1)), &std::free),
      page_versions_((bytes >> kPageShift) + 1) {
  if (!contents_) throw std::bad_alloc();
}

void Memory::write(Address address, ByteView bytes) {
  std::ranges::copy(bytes, contents_.get() + address);
  ++version_;
  for (Address page = address >> kPageShift; page << kPageShift < address + std::ssize(bytes); ++page) {
    page_versions_[page] = version_;
  }
}

void Memory::read(Address address, ByteSpan bytes) const {
  std::copy_n(contents_.get() + address, bytes.size(), bytes.begin());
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
