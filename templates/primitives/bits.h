// Reinterpreting bits. A back end defines its macros before it includes this.
#pragma once

namespace ws {

// By value: given a reference to memory, nvcc would copy byte by byte.
/// The same bits as another type of that size.
template <class To, class From>
WS_HOST_DEVICE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

// Applies `change` to each 32-bit word of a value, or to all of a shorter one.
template <class T, class Change>
WS_DEVICE T by_words(T value, Change change) {
  if constexpr (sizeof(T) == 4) {
    return bit_cast<T>(change(bit_cast<uint32_t>(value)));
  } else {
    uint32_t words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    WS_UNROLL
    for (uint32_t& word : words) word = change(word);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
}

}  // namespace ws
