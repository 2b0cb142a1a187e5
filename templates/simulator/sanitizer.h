// The sanitizer mode. Under -fsanitize the compiler reports every memory access to a runtime, and this is
// that runtime. Unlike the stock one, it needs no LD_PRELOAD, knows each tensor's exact bounds and a GPU's
// barriers, and ends in an exception instead of an abort.
#pragma once

#include "simulator/races.h"
#include "simulator/undefined.h"

namespace ws::simulator {

WS_UNWATCHED inline bool holds(uintptr_t begin, size_t bytes, uintptr_t address, size_t size) {
  return address >= begin && address + size <= begin + bytes;
}

WS_UNWATCHED inline void report_out_of_bounds(uintptr_t address, size_t size, Access access, uint32_t code) {
  const Tensor* nearest = nullptr;
  int64_t least = INT64_MAX;
  for (const Tensor* tensor = tensors; tensor < tensors + tensor_count; ++tensor) {
    const int64_t offset = address - tensor->begin, distance = offset < 0 ? -offset : offset - tensor->size;
    if (distance < least) least = distance, nearest = tensor;
  }
  const char* const verb = access == Access::read ? "read" : "write";
  if (address < 4096 || !nearest || least > 1 << 20) {
    fail("out of bounds: a %s of %zu bytes at @0x%x, %s", verb, size, code,
         address < 4096 ? "through a null pointer" : "far outside every tensor");
  }
  const long long offset = address - nearest->begin, step = nearest->element_size;
  fail(
      "out of bounds: a %s of %zu bytes at @0x%x is outside every tensor, at element %lld of %s, which has "
      "%lld",
      verb, size, code, offset < 0 ? (offset - step + 1) / step : offset / step, nearest->name,
      nearest->size / step);
}

// An access that is meant to race is checked only for its bounds.
WS_UNWATCHED inline void check_access(const volatile void* pointer, size_t size, Access access, uint32_t code,
                                      bool may_race = false) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (!block.running || block.running->fiber.on_stack(address)) return;
  if (holds(reinterpret_cast<uintptr_t>(kernel.arguments), kernel.argument_bytes, address, size)) return;
  races.settle();
  if (const SharedMemory::Object* const object = shared_memory.near(address)) {
    const auto begin = reinterpret_cast<uintptr_t>(object->bytes);
    if (!holds(begin, object->size, address, size)) {
      fail("shared memory overrun: %zu bytes at @0x%x lie at byte %lld of %s, which has %zu", size, code,
           static_cast<long long>(address - begin), object->name, object->size);
    }
    if (!may_race)
      races.note({object->name, begin, object->size, 1, true, nullptr}, address, size, access, code);
    return;
  }
  if (access == Access::atomic || may_race) races.shake_hands();
  bool is_input = false;
  for (const Tensor* tensor = tensors; tensor < tensors + tensor_count; ++tensor) {
    if (!holds(tensor->begin, tensor->size, address, size)) continue;
    is_input = true;
    if (!tensor->is_written || may_race) continue;
    const Region region{tensor->name, tensor->begin, size_t(tensor->size), size_t(tensor->element_size),
                        false,        nullptr};
    return races.note(region, address, size, access, code);
  }
  // The library itself holds constants and `__device__` variables.
  if (!is_input && !holds(reinterpret_cast<uintptr_t>(__ehdr_start), _end - __ehdr_start, address, size))
    report_out_of_bounds(address, size, access, code);
}

}  // namespace ws::simulator

#define WS_ACCESS_HOOK(name, size, access)                                                \
  WS_HOOK void __tsan_##name(void* address) {                                             \
    ws::simulator::check_access(address, size, ws::simulator::Access::access, WS_CALLER); \
  }
#define WS_ACCESS_HOOKS(size)                      \
  WS_ACCESS_HOOK(read##size, size, read)           \
  WS_ACCESS_HOOK(write##size, size, write)         \
  WS_ACCESS_HOOK(unaligned_read##size, size, read) \
  WS_ACCESS_HOOK(unaligned_write##size, size, write)

// clang-format off
WS_ACCESS_HOOKS(1)
WS_ACCESS_HOOKS(2)
WS_ACCESS_HOOKS(4)
WS_ACCESS_HOOKS(8)
WS_ACCESS_HOOKS(16)
// clang-format on

WS_HOOK void __tsan_read_range(void* address, size_t size) {
  ws::simulator::check_access(address, size, ws::simulator::Access::read, WS_CALLER);
}
WS_HOOK void __tsan_write_range(void* address, size_t size) {
  ws::simulator::check_access(address, size, ws::simulator::Access::write, WS_CALLER);
}

// Clang sends copies of whole objects here.
WS_HOOK void* __tsan_memmove(void* to, const void* from, size_t size) {
  ws::simulator::check_access(from, size, ws::simulator::Access::read, WS_CALLER);
  ws::simulator::check_access(to, size, ws::simulator::Access::write, WS_CALLER);
  return memmove(to, from, size);
}
extern "C" void* __tsan_memcpy(void* to, const void* from, size_t size)
    __attribute__((alias("__tsan_memmove")));
WS_HOOK void* __tsan_memset(void* to, int byte, size_t size) {
  ws::simulator::check_access(to, size, ws::simulator::Access::write, WS_CALLER);
  return memset(to, byte, size);
}

WS_HOOK void __tsan_init() {}
WS_HOOK void __tsan_func_entry(void*) {}
WS_HOOK void __tsan_func_exit(void*) {}
