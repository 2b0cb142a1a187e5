// The C interface of every generated library. Bindings (binding/frame.h) and the interpreter call it.
#pragma once

#include "primitives/launcher.h"

// Wraps an operator's host function, which may be a template, in a type that tells which arguments it takes.
#define WS_HOST_FUNCTION(function)                                      \
  struct HostFunction {                                                 \
    template <class... Arguments>                                       \
    auto operator()(Arguments&&... arguments) const                     \
        -> decltype(function(static_cast<Arguments&&>(arguments)...)) { \
      return function(static_cast<Arguments&&>(arguments)...);          \
    }                                                                   \
  }

// A line of a source's table. Only the variants that WS_SELECTION matches are compiled.
#define WS_VARIANT(name, ...) {name, ws::runner<ws::is_selected(name), __LINE__, HostFunction, __VA_ARGS__>()}

namespace ws {

struct Scratch {
  void* memory;  // null until the sizing pass has said how much
  int64_t bytes;
};

struct Entry {
  const char* name;
  int64_t (*run)(const void* arguments, Device device, Scratch scratch);  // returns as ws_launch does
};

// The generated source defines this table, and ends it with an empty entry.
const Entry* entries();

template <class Call>
Call read_call(const void* arguments) {
  Call call;
  memcpy(&call, arguments, sizeof(Call));
  return call;
}

// A Call has this method if its spec lists workspaces.
template <class Call, class = void>
constexpr bool kHasWorkspaces = false;
template <class Call>
constexpr bool kHasWorkspaces<Call, std::void_t<decltype(&Call::_take_workspaces)>> = true;

template <class HostFunction, class Call>
int64_t run_variant(const void* arguments, Device device, Scratch scratch) {
  constexpr bool kTakesArena = std::is_invocable_v<HostFunction, Call, Launcher&, Arena&>;
  // A call that needs no scratch memory goes straight on to its second pass.
  for (bool sizing = (kTakesArena || kHasWorkspaces<Call>) && !scratch.memory;; sizing = false) {
    Launcher launcher(device, sizing);
    Arena arena = sizing ? Arena(launcher)
                         : Arena(launcher, reinterpret_cast<uintptr_t>(scratch.memory), scratch.bytes);
    Call call = read_call<Call>(arguments);
    if constexpr (kHasWorkspaces<Call>) call._take_workspaces(arena);
    if constexpr (kTakesArena) {
      HostFunction{}(static_cast<Call&&>(call), launcher, arena);
    } else if (!sizing) {
      HostFunction{}(static_cast<Call&&>(call), launcher);
    }
    if (!sizing || launcher.status() != Status::ok) return -static_cast<int>(launcher.status());
    if (arena.used() > 0) return arena.used();
  }
}

// `warpsmith inspect` reads a variant's line in the table off this function's symbol.
template <int kLine, class HostFunction, class Call>
int64_t run_from_line(const void* arguments, Device device, Scratch scratch) {
  return run_variant<HostFunction, Call>(arguments, device, scratch);
}

template <bool kSelected, int kLine, class HostFunction, class Call>
constexpr decltype(Entry::run) runner() {
  if constexpr (kSelected) {
#ifdef WS_INSPECT
    return run_from_line<kLine, HostFunction, Call>;
#else
    return run_variant<HostFunction, Call>;
#endif
  } else {
    return nullptr;
  }
}

// In a pattern, * stands for one word.
constexpr bool matches(const char* name, const char* pattern) {
  for (; *pattern; ++pattern) {
    if (*pattern != '*' && *pattern != *name++) return false;
    while (*pattern == '*' && *name && *name != ' ') ++name;
  }
  return !*name;
}

constexpr bool is_selected(const char* name) {
  const char* const patterns[] = {WS_SELECTION};
  for (const char* pattern : patterns) {
    if (matches(name, pattern)) return true;
  }
  return false;
}

}  // namespace ws

WS_EXPORT int ws_warp_size() { return ws::kWarpSize; }

WS_EXPORT const ws::Entry* ws_find(const char* name) {
  for (const ws::Entry* entry = ws::entries(); entry->name; ++entry) {
    if (entry->run && strcmp(entry->name, name) == 0) return entry;
  }
  return nullptr;
}

// Returns 0 once the kernels are launched, minus a Status if that failed, or else the bytes of scratch memory
// to come back with.
WS_EXPORT int64_t ws_launch(const char* packed, void* memory, int64_t bytes) {
  struct Header {
    const ws::Entry* entry;
    ws::Device device;
  };
  const auto header = ws::read_call<Header>(packed);
#ifdef WS_SIMULATOR
  if (_setjmp(ws::simulator::abandoned)) {
    ws::Launcher(header.device).refuse(ws::simulator::block.error);
    return -static_cast<int>(ws::Status::launch_failed);
  }
#endif
  return header.entry->run(packed + sizeof(Header), header.device, {memory, bytes});
}

WS_EXPORT const char* ws_error() { return ws::Launcher::message(); }
