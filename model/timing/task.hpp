#pragma once

#include <coroutine>
#include <utility>

namespace hydrate {

// A coroutine that starts when it is awaited or started, so that a state machine reads as a sequence.
// An exception goes straight to whoever resumed it.
class [[nodiscard]] Task {
 public:
  struct promise_type {
    std::coroutine_handle<> caller = std::noop_coroutine();

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct ResumeCaller : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
      };
      return ResumeCaller{};
    }
    void return_void() {}
    void unhandled_exception() { throw; }
  };

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<> handle() const { return handle_; }

  bool await_ready() const noexcept { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) noexcept {
    handle_.promise().caller = caller;
    return handle_;
  }
  void await_resume() const noexcept {}

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// Suspends the coroutine, and leaves its handle for whoever will resume it.
struct Suspend : std::suspend_always {
  explicit Suspend(std::coroutine_handle<>& place, bool already_over = false)
      : parked(place), over(already_over) {}
  bool await_ready() const noexcept { return over; }
  void await_suspend(std::coroutine_handle<> handle) const noexcept { parked = handle; }

  std::coroutine_handle<>& parked;
  bool over;
};

}  // namespace hydrate
