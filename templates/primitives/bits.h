// Reinterpreting bits. A back end defines WS_HOST_DEVICE before it includes this.
#pragma once

namespace ws {

// By value: given a reference to memory, nvcc would copy byte by byte.
template <class To, class From>
WS_HOST_DEVICE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

}  // namespace ws
