// One stack for each simulated thread, in portable C: ucontext starts a fiber, and _longjmp switches without
// the system call that swapcontext would make each time.
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

// The simulator's own memory accesses are hidden from sanitizer.h.
#define WS_UNWATCHED __attribute__((no_sanitize("thread")))

namespace ws::simulator {

class Fiber {
 public:
  static constexpr size_t kStackBytes = 256 * 1024, kGuardBytes = 64 * 1024;

  // Makes the next resume() call `body` afresh, whatever the fiber was doing. `body` must not return.
  WS_UNWATCHED bool restart(void (*body)()) {
    body_ = body;
    fresh_ = true;
    return stack_ || create();
  }

  WS_UNWATCHED __attribute__((noinline)) void resume() {
    if (_setjmp(scheduler_)) return;
    const bool fresh = fresh_;
    fresh_ = false;
    _longjmp(fresh ? start_ : suspended_, 1);
  }

  WS_UNWATCHED __attribute__((noinline)) void suspend() {
    if (!_setjmp(suspended_)) _longjmp(scheduler_, 1);
  }

  WS_UNWATCHED bool on_stack(uintptr_t address) const {
    return address - reinterpret_cast<uintptr_t>(stack_) < kStackBytes;
  }

 private:
  WS_UNWATCHED bool create() {
    void* memory = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return false;
    mprotect(memory, kGuardBytes, PROT_NONE);
    stack_ = static_cast<char*>(memory) + kGuardBytes;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stack_;
    context.uc_stack.ss_size = kStackBytes;
    makecontext(&context, bottom_frame, 0);
    creating_ = this;
    if (!_setjmp(scheduler_)) setcontext(&context);
    return true;
  }

  WS_UNWATCHED static void bottom_frame() {
    Fiber* volatile self = creating_;
    if (!_setjmp(self->start_)) _longjmp(scheduler_, 1);
    self->body_();
  }

  static inline jmp_buf scheduler_;
  static inline Fiber* creating_;
  jmp_buf start_, suspended_;
  void (*body_)();
  char* stack_;
  bool fresh_;
};

}  // namespace ws::simulator
