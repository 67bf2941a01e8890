#include "tlm/context.hpp"

namespace hydrate {
namespace {

std::exception_ptr failure;

}  // namespace

void stop_with_current_exception() {
  if (failure) return;
  failure = std::current_exception();
  sc_core::sc_pause();
}

void run_simulation() {
  sc_core::sc_start();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hydrate
