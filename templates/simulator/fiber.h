// One stack for each simulated thread, in portable C: ucontext starts a fiber, and _longjmp switches without
// the system call that swapcontext would make each time.
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

// The simulator's own code is hidden from sanitizer.h.
#define WS_UNWATCHED __attribute__((no_sanitize("thread", "undefined")))
// For a function that reports a kernel's access itself, under its caller's line. Alignment is still checked.
#define WS_REPORTS_ACCESS __attribute__((no_sanitize("thread"), noinline))

namespace ws::simulator {

// All libraries of a process take turns on the same stacks. Each costs two memory mappings, and Linux allows
// a process only some 65,000.
struct Stack {
  static constexpr size_t kBytes = 256 * 1024, kGuardBytes = 64 * 1024;

  char* memory;       // null until its first use
  const void* owner;  // the fiber whose bottom frame it holds

  WS_UNWATCHED bool map() {
    void* const mapped = mmap(nullptr, kGuardBytes + kBytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) return false;
    mprotect(mapped, kGuardBytes, PROT_NONE);
    memory = static_cast<char*>(mapped) + kGuardBytes;
    return true;
  }
};

class Fiber {
 public:
  // Makes the next resume() call `body` afresh, whatever the fiber was doing. `body` must not return.
  WS_UNWATCHED bool restart(Stack& stack, void (*body)()) {
    body_ = body;
    fresh_ = true;
    if (!stack.memory && !stack.map()) return false;
    if (stack.owner != this) move_to(stack);
    return true;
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
    return address - reinterpret_cast<uintptr_t>(stack_) < Stack::kBytes;
  }

 private:
  WS_UNWATCHED __attribute__((noinline)) void move_to(Stack& stack) {
    stack.owner = this;
    stack_ = stack.memory;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stack_;
    context.uc_stack.ss_size = Stack::kBytes;
    makecontext(&context, bottom_frame, 0);
    creating_ = this;
    if (!_setjmp(scheduler_)) setcontext(&context);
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
