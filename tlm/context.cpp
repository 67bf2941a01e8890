#include "tlm/context.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace hydrate {
namespace {

std::exception_ptr failure;

}  // namespace

void mend_stack_bounds() {
#ifdef __SANITIZE_ADDRESS__
  static const ByteView stack = [] {
    pthread_attr_t attributes;
    void* bottom = nullptr;
    std::size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    return ByteView(static_cast<const std::uint8_t*>(bottom), size);
  }();
  const void* frame = __builtin_frame_address(0);
  if (frame < stack.data() || frame >= stack.data() + stack.size()) return;
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack.data(), stack.size());
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
}

void stop_with_current_exception() {
  if (failure) return;
  failure = std::current_exception();
  sc_core::sc_pause();
}

void run_simulation() {
  sc_core::sc_start();
  mend_stack_bounds();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hydrate
