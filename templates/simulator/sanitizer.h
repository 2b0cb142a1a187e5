// The sanitizer mode. Under -fsanitize the compiler reports every memory access and every undefined operation
// to a runtime, and this is that runtime. Unlike the stock ones, it needs no LD_PRELOAD, knows each tensor's
// exact bounds and a GPU's barriers, and ends in an exception instead of an abort.
#pragma once

#include "simulator/scheduler.h"

// The linker's names for the two ends of this library.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];

namespace ws::simulator {

enum class Access { read, write, atomic };

struct Touch {
  uint64_t time : 48;
  uint64_t thread : 16;
};

// For each byte of shared memory. Two readers, so that a thread's own read cannot hide another's.
struct History {
  Touch write, atomic, read, other_read;
};

inline History history[SharedMemory::kBytes];

WS_UNWATCHED inline void check_ordered(Touch earlier, const char* verb) {
  const int thread = block.running->index, other = earlier.thread;
  if (other == thread || earlier.time < block.synchronised_at) return;
  if (other / kWarpSize == thread / kWarpSize &&
      earlier.time < block.warps[thread / kWarpSize].synchronised_at)
    return;
  fail("race in shared memory: thread %d %s the same byte, with no barrier between them", other, verb);
}

WS_UNWATCHED inline void check_shared(size_t offset, size_t size, Access access) {
  if (!shared_memory.in_an_object(offset, size))
    fail("shared memory overrun: %zu bytes outside every object", size);
  const Touch now{block.clock, static_cast<uint64_t>(block.running->index)};
  for (History* byte = history + offset; byte < history + offset + size; ++byte) {
    check_ordered(byte->write, "wrote");
    if (access != Access::atomic) check_ordered(byte->atomic, "updated");
    if (access == Access::read) {
      if (byte->read.thread != now.thread) byte->other_read = byte->read;
      byte->read = now;
    } else {
      check_ordered(byte->read, "read");
      check_ordered(byte->other_read, "read");
      (access == Access::write ? byte->write : byte->atomic) = now;
    }
  }
}

WS_UNWATCHED inline bool holds(Span span, uintptr_t address, size_t size) {
  return address >= span.begin && address + size <= span.begin + span.size;
}

WS_UNWATCHED inline void check_access(const volatile void* pointer, size_t size, Access access) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (!block.running || block.running->fiber.on_stack(address)) return;
  const size_t offset = shared_memory.offset_of(address);
  if (offset < SharedMemory::kBytes) return check_shared(offset, size, access);
  for (int i = 0; i < options.tensor_count; ++i) {
    if (holds(options.tensors[i], address, size)) return;
  }
  for (int i = 0; i < scratch_count; ++i) {
    if (holds(scratch[i], address, size)) return;
  }
  const Span constants{reinterpret_cast<uintptr_t>(__ehdr_start), static_cast<size_t>(_end - __ehdr_start)};
  if (access == Access::read && (holds(kernel.params, address, size) || holds(constants, address, size)))
    return;
  fail("out of bounds: a %s of %zu bytes outside every tensor", access == Access::read ? "read" : "write",
       size);
}

}  // namespace ws::simulator

#define WS_HOOK extern "C" __attribute__((visibility("hidden"), used)) WS_UNWATCHED
#define WS_ACCESS_HOOK(name, size, access)                                     \
  WS_HOOK void __tsan_##name(void* address) {                                  \
    ws::simulator::check_access(address, size, ws::simulator::Access::access); \
  }
#define WS_ACCESS_HOOKS(size)                      \
  WS_ACCESS_HOOK(read##size, size, read)           \
  WS_ACCESS_HOOK(write##size, size, write)         \
  WS_ACCESS_HOOK(unaligned_read##size, size, read) \
  WS_ACCESS_HOOK(unaligned_write##size, size, write)
// The data of each of these checks starts with its place in the source.
#define WS_UNDEFINED_HOOK(name, what)                                                   \
  WS_HOOK void ws_##name(const ws::Site* site) __asm__("__ubsan_handle_" #name);        \
  void ws_##name(const ws::Site* site) {                                                \
    ws::simulator::fail("undefined behaviour at %s:%d: " what, site->file, site->line); \
  }

// clang-format off
WS_ACCESS_HOOKS(1)
WS_ACCESS_HOOKS(2)
WS_ACCESS_HOOKS(4)
WS_ACCESS_HOOKS(8)
WS_ACCESS_HOOKS(16)
WS_UNDEFINED_HOOK(shift_out_of_bounds, "a shift by the type's width or more")
WS_UNDEFINED_HOOK(add_overflow, "signed overflow")
WS_UNDEFINED_HOOK(sub_overflow, "signed overflow")
WS_UNDEFINED_HOOK(mul_overflow, "signed overflow")
WS_UNDEFINED_HOOK(negate_overflow, "signed overflow")
WS_UNDEFINED_HOOK(divrem_overflow, "a division by zero, or one that overflows")
WS_UNDEFINED_HOOK(out_of_bounds, "an array index out of bounds")
WS_UNDEFINED_HOOK(type_mismatch_v1, "a misaligned access")
// clang-format on

WS_HOOK void __tsan_read_range(void* address, size_t size) {
  ws::simulator::check_access(address, size, ws::simulator::Access::read);
}
WS_HOOK void __tsan_write_range(void* address, size_t size) {
  ws::simulator::check_access(address, size, ws::simulator::Access::write);
}

// Clang sends copies of whole objects here.
WS_HOOK void* __tsan_memmove(void* to, const void* from, size_t size) {
  __tsan_read_range(const_cast<void*>(from), size);
  __tsan_write_range(to, size);
  return memmove(to, from, size);
}
WS_HOOK void* __tsan_memcpy(void* to, const void* from, size_t size) {
  return __tsan_memmove(to, from, size);
}
WS_HOOK void* __tsan_memset(void* to, int byte, size_t size) {
  __tsan_write_range(to, size);
  return memset(to, byte, size);
}

WS_HOOK void __tsan_init() {}
WS_HOOK void __tsan_func_entry(void*) {}
WS_HOOK void __tsan_func_exit(void*) {}
