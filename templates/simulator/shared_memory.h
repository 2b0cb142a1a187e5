// A block's shared memory: poisoned when it starts, with a guard zone around every object.
//
// An object keeps its address for good, so that a `__shared__` variable can be a static reference to it. It
// counts against the limits of each block that reaches its declaration.
#pragma once

#include <stdlib.h>

#include "simulator/state.h"

namespace ws::simulator {

class SharedMemory {
 public:
  struct Object {
    const char* name;
    uint8_t* bytes;
    size_t size;
  };

  struct Limits {
    int64_t device, static_objects, tier;  // a tier of 0 is none
  };

  static constexpr size_t kGuardBytes = 2048, kMaxDynamicBytes = 256 * 1024;

  WS_UNWATCHED void start_launch(Limits limits) { limits_ = limits; }

  WS_UNWATCHED void start_block(Site launch) {
    count_ = static_bytes_ = 0;
    for (int rank = 0; rank < block.cluster; ++rank) {
      dynamic(rank).size = block.dims.dynamic_smem;
      use(dynamic(rank), launch);
    }
    for (int i = 0; i < global_count_; ++i) use(*globals_[i], launch);
  }

  // Each block of a cluster has its own.
  WS_UNWATCHED Object& dynamic(int rank = 0) {
    if (!dynamic_[rank]) dynamic_[rank] = &declare("the dynamic shared memory", kMaxDynamicBytes);
    return *dynamic_[rank];
  }

  WS_UNWATCHED Object& declare(const char* name, size_t size) {
    const size_t padded = (size + 2 * kGuardBytes + 1023) / 1024 * 1024;
    return *new Object{name, static_cast<uint8_t*>(aligned_alloc(1024, padded)) + kGuardBytes, size};
  }

  // Adds the object to the running block, if this is its first use there.
  WS_UNWATCHED void* use(Object& object, Site site) {
    for (int i = 0; i < count_; ++i) {
      if (used_[i] == &object) return object.bytes;
    }
    if (count_ == kMaxObjects) fail("more than %d shared objects", kMaxObjects);
    used_[count_++] = &object;
    static_bytes_ += count_ <= block.cluster ? 0 : object.size;  // the dynamic ones come first
    check_limits(site);
    memset(object.bytes - kGuardBytes, kGuard, object.size + 2 * kGuardBytes);
    memset(object.bytes, kPoison, object.size);
    return object.bytes;
  }

  // A declaration outside any function is reached once, as the library loads, and counts for every block.
  WS_UNWATCHED bool reach(Object& object, Site site) {
    if (block.running) return use(object, site);
    if (global_count_ < kMaxObjects - 1) globals_[global_count_++] = &object;
    return true;
  }

  WS_UNWATCHED void check_guards() const {
    for (int i = 0; i < count_; ++i) {
      const Object& object = *used_[i];
      uint8_t changed = 0;
      for (size_t at = 0; at < kGuardBytes; ++at)
        changed |= (object.bytes[object.size + at] ^ kGuard) | (*(object.bytes - 1 - at) ^ kGuard);
      if (changed) return fail("shared memory overrun: a write fell outside %s", object.name);
    }
  }

  // The block's object that the address is in or beside, or null.
  WS_UNWATCHED const Object* near(uintptr_t address) const {
    for (int i = 0; i < count_; ++i) {
      const uintptr_t first = reinterpret_cast<uintptr_t>(used_[i]->bytes) - kGuardBytes;
      if (address - first < used_[i]->size + 2 * kGuardBytes) return used_[i];
    }
    return nullptr;
  }

 private:
  static constexpr int kMaxObjects = 66;
  static constexpr uint8_t kGuard = 0xFB;

  WS_UNWATCHED void check_limits(Site site) const {
    const long long total = static_bytes_ + dynamic_[0]->size;
    if (total > limits_.device) {
      fail("needs %lld bytes of shared memory per block at %s:%d, and %lld are available", total, site.file,
           site.line, static_cast<long long>(limits_.device));
    } else if (static_bytes_ > limits_.static_objects) {
      fail("has %lld bytes of static shared memory at %s:%d, and the compiler allows %lld: make it dynamic",
           static_cast<long long>(static_bytes_), site.file, site.line,
           static_cast<long long>(limits_.static_objects));
    } else if (limits_.tier && total > limits_.tier) {
      fail("uses %lld bytes of shared memory per block at %s:%d, and its smem_tier is %lld", total, site.file,
           site.line, static_cast<long long>(limits_.tier));
    }
  }

  Object *dynamic_[kMaxCluster], *used_[kMaxObjects], *globals_[kMaxObjects];
  int count_, global_count_;
  int64_t static_bytes_;
  Limits limits_;
};

inline SharedMemory shared_memory;

}  // namespace ws::simulator
