#pragma once

#include <tbb/cache_aligned_allocator.h>

#include <cstddef>
#include <vector>

namespace hydrate {

// Working memory that only grows. One of them for each thread serves all layers.
template <typename Element>
class Scratch {
 public:
  Element* take(std::size_t count) {
    if (elements_.size() < count + kSlack) elements_.resize(count + kSlack);
    return elements_.data();
  }

 private:
  static constexpr std::size_t kSlack = 64;  // a vector load may run past the last element
  std::vector<Element, tbb::cache_aligned_allocator<Element>> elements_;
};

}  // namespace hydrate
