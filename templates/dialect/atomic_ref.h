// cuda::atomic_ref and cuda::atomic_thread_fence, for HIP and the simulator.
#pragma once

#include "primitives/platform.h"

namespace cuda {

namespace std {
enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,
  memory_order_consume = __ATOMIC_CONSUME,
  memory_order_acquire = __ATOMIC_ACQUIRE,
  memory_order_release = __ATOMIC_RELEASE,
  memory_order_acq_rel = __ATOMIC_ACQ_REL,
  memory_order_seq_cst = __ATOMIC_SEQ_CST,
};
}  // namespace std

using std::memory_order, std::memory_order_relaxed, std::memory_order_consume, std::memory_order_acquire,
    std::memory_order_release, std::memory_order_acq_rel, std::memory_order_seq_cst;

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

}  // namespace cuda

namespace ws::dialect {

// An ordered access is a relaxed one between these two.
WS_DEVICE void release(cuda::memory_order order, cuda::thread_scope scope) {
  if (order < cuda::memory_order_release) return;
#ifdef WS_SIMULATOR
  simulator::release_to_block();
  if (scope < cuda::thread_scope_block) fence_device();
#else
  scope == cuda::thread_scope_system   ? __threadfence_system()
  : scope == cuda::thread_scope_device ? fence_device()
                                       : fence_block();
#endif
}

WS_DEVICE void acquire(cuda::memory_order order, [[maybe_unused]] cuda::thread_scope scope) {
  if (order == cuda::memory_order_relaxed || order == cuda::memory_order_release) return;
#ifdef WS_SIMULATOR
  simulator::acquire_from_block();
#else
  release(cuda::memory_order_release, scope);  // the same fence does both
#endif
}

}  // namespace ws::dialect

namespace cuda {

WS_DEVICE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  ws::dialect::release(order, scope), ws::dialect::acquire(order, scope);
}

template <class T, thread_scope kScope = thread_scope_system>
class atomic_ref {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "outside nvcc, an atomic_ref is to 32 or 64 bits");
  using Value = ::std::remove_cv_t<T>;
  using Bits = ::std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  using Wrapping = ::std::conditional_t<::std::is_integral_v<T>, Bits, Value>;
  static constexpr memory_order kDefault = memory_order_seq_cst;

 public:
  WS_DEVICE explicit atomic_ref(T& object) : bits_((Bits*)&object) {}

  WS_ACCESSOR Value load(memory_order order = kDefault, [[maybe_unused]] ws::Site site = {}) const {
#ifdef WS_SIMULATOR
    ws::simulator::let_others_run(site);  // it may be what a loop waits for
    const Bits bits = ws::simulator::update_atomically(bits_, [](Bits old) { return old; });
#else
    const Bits bits = __atomic_load_n(bits_, __ATOMIC_RELAXED);
#endif
    return ws::dialect::acquire(order, kScope), ws::bit_cast<Value>(bits);
  }

  WS_ACCESSOR bool compare_exchange_strong(Value& expected, Value desired, memory_order order = kDefault,
                                           memory_order = kDefault) const {
    const Bits wanted = ws::bit_cast<Bits>(expected);
    expected = update(order, [=](Value old) { return ws::bit_cast<Bits>(old) == wanted ? desired : old; });
    return ws::bit_cast<Bits>(expected) == wanted;
  }

  WS_ACCESSOR bool compare_exchange_weak(Value& expected, Value desired, memory_order order = kDefault,
                                         memory_order = kDefault) const {
    return compare_exchange_strong(expected, desired, order);
  }

  // An atomic store may be the first thing to set shared memory.
  WS_ACCESSOR void store(Value value, memory_order order = kDefault) const {
    ws::dialect::release(order, kScope);
#ifdef WS_SIMULATOR
    ws::simulator::store_atomically(bits_, ws::bit_cast<Bits>(value));
#else
    __atomic_store_n(bits_, ws::bit_cast<Bits>(value), __ATOMIC_RELAXED);
#endif
  }

#define WS_UPDATE(name, result)                                                                   \
  WS_ACCESSOR Value name(Value value, memory_order order = kDefault) const {                      \
    return update(order, [=]([[maybe_unused]] Value old) { return static_cast<Value>(result); }); \
  }
  WS_UPDATE(exchange, value)
  WS_UPDATE(fetch_add, Wrapping(old) + Wrapping(value))
  WS_UPDATE(fetch_sub, Wrapping(old) - Wrapping(value))
  WS_UPDATE(fetch_and, (old & value))
  WS_UPDATE(fetch_or, old | value)
  WS_UPDATE(fetch_xor, old ^ value)
  WS_UPDATE(fetch_min, value < old ? value : old)
  WS_UPDATE(fetch_max, old < value ? value : old)
#undef WS_UPDATE

  WS_ACCESSOR operator Value() const { return load(); }
  WS_ACCESSOR Value operator=(Value value) const { return store(value), value; }
  WS_ACCESSOR Value operator+=(Value value) const { return fetch_add(value) + value; }
  WS_ACCESSOR Value operator-=(Value value) const { return fetch_sub(value) - value; }
  WS_ACCESSOR Value operator&=(Value value) const { return fetch_and(value) & value; }
  WS_ACCESSOR Value operator|=(Value value) const { return fetch_or(value) | value; }
  WS_ACCESSOR Value operator^=(Value value) const { return fetch_xor(value) ^ value; }
  WS_ACCESSOR Value operator++() const { return *this += 1; }
  WS_ACCESSOR Value operator--() const { return *this -= 1; }
  WS_ACCESSOR Value operator++(int) const { return fetch_add(1); }
  WS_ACCESSOR Value operator--(int) const { return fetch_sub(1); }

 private:
  // Returns the old value.
  template <class Update>
  WS_ACCESSOR Value update(memory_order order, Update updated) const {
    const auto on_bits = [=](Bits old) { return ws::bit_cast<Bits>(updated(ws::bit_cast<Value>(old))); };
    ws::dialect::release(order, kScope);
#ifdef WS_SIMULATOR
    const Bits old = ws::simulator::update_or_wait(bits_, on_bits);
#else
    Bits old = __atomic_load_n(bits_, __ATOMIC_RELAXED);
    while (
        !__atomic_compare_exchange_n(bits_, &old, on_bits(old), true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
    return ws::dialect::acquire(order, kScope), ws::bit_cast<Value>(old);
  }

  Bits* bits_;
};

namespace std {
using cuda::atomic_thread_fence;
template <class T>
using atomic_ref = cuda::atomic_ref<T>;
}  // namespace std

}  // namespace cuda
