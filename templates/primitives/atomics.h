// Atomic maxima and minima.
#pragma once

#include "primitives/numeric.h"

namespace ws {

/// For integers of 32 or 64 bits, and floats that are not NaN. Returns the old value.
template <class T>
WS_DEVICE T atomic_max(T* address, T value) {
  if constexpr (kSame<T, float>) {
    // As integers, positive floats keep their order and negative ones reverse it.
    const int32_t bits = bit_cast<int32_t>(value);
    if (bits >= 0) return bit_cast<float>(backend::atomic_max(reinterpret_cast<int32_t*>(address), bits));
    return bit_cast<float>(
        backend::atomic_min(reinterpret_cast<uint32_t*>(address), bit_cast<uint32_t>(value)));
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) >= 4,
                  "atomic_max takes a float, or an integer of 32 or 64 bits");
    return backend::atomic_max(address, value);
  }
}

/// For the same types as atomic_max. Returns the old value.
template <class T>
WS_DEVICE T atomic_min(T* address, T value) {
  if constexpr (kSame<T, float>) {
    const int32_t bits = bit_cast<int32_t>(value);
    if (bits >= 0) return bit_cast<float>(backend::atomic_min(reinterpret_cast<int32_t*>(address), bits));
    return bit_cast<float>(
        backend::atomic_max(reinterpret_cast<uint32_t*>(address), bit_cast<uint32_t>(value)));
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) >= 4,
                  "atomic_min takes a float, or an integer of 32 or 64 bits");
    return backend::atomic_min(address, value);
  }
}

}  // namespace ws
