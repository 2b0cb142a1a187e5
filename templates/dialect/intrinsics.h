// CUDA's cache-hinted loads and stores, __dp4a and __nanosleep, for HIP and the simulator. All are templates,
// so a definition of HIP's or of a kernel's own comes first.
#pragma once

#include "primitives/bits.h"

namespace ws::dialect {

template <class T>
using Given = std::common_type_t<T>;  // not deduced, so that atomicAdd(floats, 1) works

// nvcc has these loads and stores for numbers, vectors of them and the 16-bit floats, and for no other
// struct.
template <class T, class = void>
constexpr bool kIsBuiltIn = std::is_convertible_v<T, float>;
template <class T>
constexpr bool kIsBuiltIn<T, std::void_t<decltype(T::x)>> = sizeof(T) <= 16 && sizeof(T) == alignof(T);

template <class Byte, class Sum>
WS_DEVICE Sum dot_of_bytes(uint32_t a, uint32_t b, Sum start) {
  auto sum = static_cast<uint32_t>(start);
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<Byte>(a >> shift) * static_cast<Byte>(b >> shift);
  return static_cast<Sum>(sum);
}

}  // namespace ws::dialect

#define WS_HINTED_LOAD(name)                                                                       \
  template <class T>                                                                               \
  WS_ACCESSOR T name(const T* from) {                                                              \
    static_assert(ws::dialect::kIsBuiltIn<T>, #name " takes a number, or a vector such as uint4"); \
    return *from;                                                                                  \
  }

#define WS_HINTED_STORE(name)                                                                      \
  template <class T>                                                                               \
  WS_ACCESSOR void name(T* to, ws::dialect::Given<T> value) {                                      \
    static_assert(ws::dialect::kIsBuiltIn<T>, #name " takes a number, or a vector such as uint4"); \
    *to = value;                                                                                   \
  }

// clang-format off
WS_HINTED_LOAD(__ldca) WS_HINTED_LOAD(__ldcg) WS_HINTED_LOAD(__ldcs) WS_HINTED_LOAD(__ldlu) WS_HINTED_LOAD(__ldcv)
WS_HINTED_STORE(__stwb) WS_HINTED_STORE(__stcg) WS_HINTED_STORE(__stcs) WS_HINTED_STORE(__stwt)

#define WS_DP4A(Vector, Sum, Byte) \
  template <class = void> WS_DEVICE Sum __dp4a(Vector a, Vector b, Sum sum) { \
    return ws::dialect::dot_of_bytes<Byte>(ws::bit_cast<uint32_t>(a), ws::bit_cast<uint32_t>(b), sum); \
  }
WS_DP4A(int, int, int8_t) WS_DP4A(unsigned, unsigned, uint8_t) WS_DP4A(char4, int, int8_t) WS_DP4A(uchar4, unsigned, uint8_t)
    // clang-format on

    template <class = void>
    WS_DEVICE void __nanosleep(unsigned, [[maybe_unused]] ws::Site site = {}) {
#ifdef WS_SIMULATOR
  ws::simulator::let_others_run(site);
#else
  __builtin_amdgcn_s_sleep(1);
#endif
}
