// The C interface of every generated library. _runtime/library.py is its only caller.
#pragma once

#include "primitives/launcher.h"

namespace ws {

struct Entry {
  const char* name;
  void (*run)(const void* arguments, Launcher& launcher);
};

// The generated source defines this table, and ends it with an empty entry.
const Entry* entries();

template <class Call>
Call read_call(const void* arguments) {
  Call call;
  memcpy(&call, arguments, sizeof(Call));
  return call;
}

}  // namespace ws

WS_EXPORT int ws_warp_size() { return ws::kWarpSize; }

WS_EXPORT const ws::Entry* ws_find(const char* name) {
  for (const ws::Entry* entry = ws::entries(); entry->name; ++entry) {
    if (strcmp(entry->name, name) == 0) return entry;
  }
  return nullptr;
}

// One packed buffer, because ctypes is slow to convert arguments one by one.
WS_EXPORT ws::Status ws_launch(const char* packed) {
  struct Header {
    const ws::Entry* entry;
    ws::Device device;
  };
  const auto header = ws::read_call<Header>(packed);
  ws::Launcher launcher(header.device);
  header.entry->run(packed + sizeof(Header), launcher);
  return launcher.status();
}

WS_EXPORT const char* ws_error() { return ws::Launcher::message(); }
