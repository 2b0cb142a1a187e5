// Under -fsanitize the compiler reports each undefined operation to a runtime, and this is that runtime. A
// division by zero is checked in every mode, since it would end the whole process.
#pragma once

#include "simulator/state.h"

#define WS_HOOK extern "C" __attribute__((visibility("hidden"), used)) WS_UNWATCHED
// The data of each of these checks starts with its place in the source.
#define WS_UNDEFINED_HOOK(name, report, what)                                                \
  WS_HOOK void ws_##name(const ws::Site* site) __asm__("__ubsan_handle_" #name);             \
  void ws_##name(const ws::Site* site) {                                                     \
    ws::simulator::report("undefined behaviour at %s:%d: %s", site->file, site->line, what); \
  }

// clang-format off
WS_UNDEFINED_HOOK(divrem_overflow, abandon, "a division by zero, or one that overflows")
#ifdef WS_SANITIZE
WS_UNDEFINED_HOOK(shift_out_of_bounds, fail, "a shift by the type's width or more")
WS_UNDEFINED_HOOK(add_overflow, fail, "signed overflow")
WS_UNDEFINED_HOOK(sub_overflow, fail, "signed overflow")
WS_UNDEFINED_HOOK(mul_overflow, fail, "signed overflow")
WS_UNDEFINED_HOOK(negate_overflow, fail, "signed overflow")
WS_UNDEFINED_HOOK(out_of_bounds, fail, "an array index out of bounds")
WS_UNDEFINED_HOOK(type_mismatch_v1, fail, "a misaligned access")
#endif
// clang-format on
