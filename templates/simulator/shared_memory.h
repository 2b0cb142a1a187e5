// A block's shared memory: poisoned when it starts, with a guard zone around every object.
#pragma once

#include "simulator/state.h"

namespace ws::simulator {

class SharedMemory {
 public:
  static constexpr size_t kBytes = 512 * 1024, kGuardBytes = 2048;
  static constexpr uint8_t kPoison = 0xFF, kGuard = 0xFB;

  WS_UNWATCHED void start_launch(int64_t limit) { limit_ = limit; }

  WS_UNWATCHED void start_block() {
    count_ = allocated_ = 0;
    end_ = kGuardBytes;
    memset(bytes_, kGuard, kGuardBytes);
  }

  // The object that `tag` stands for, created at its first use.
  WS_UNWATCHED void* object(const void* tag, size_t size) {
    for (int i = 0; i < count_; ++i) {
      if (objects_[i].tag == tag) return bytes_ + objects_[i].begin;
    }
    allocated_ += size;
    if (allocated_ > limit_ || count_ == kMaxObjects) {
      fail("needs %lld bytes of shared memory per block in %d objects, and %lld are available",
           static_cast<long long>(allocated_), count_ + 1, static_cast<long long>(limit_));
    }
    const size_t begin = end_;
    end_ = (begin + size + kGuardBytes + 127) / 128 * 128;
    memset(bytes_ + begin, kPoison, size);
    memset(bytes_ + begin + size, kGuard, end_ - begin - size);
    objects_[count_++] = {tag, begin, size};
    return bytes_ + begin;
  }

  WS_UNWATCHED void check_guards() const {
    size_t at = 0;
    for (int i = 0; i <= count_; ++i) {
      for (; at < (i < count_ ? objects_[i].begin : end_); ++at) {
        if (bytes_[at] != kGuard) return fail("shared memory overrun: a write fell outside every object");
      }
      if (i < count_) at += objects_[i].size;
    }
  }

  // At least kBytes if the address lies elsewhere.
  WS_UNWATCHED size_t offset_of(uintptr_t address) const {
    return address - reinterpret_cast<uintptr_t>(bytes_);
  }

  WS_UNWATCHED bool in_an_object(size_t offset, size_t size) const {
    for (int i = 0; i < count_; ++i) {
      if (offset >= objects_[i].begin && offset + size <= objects_[i].begin + objects_[i].size) return true;
    }
    return false;
  }

 private:
  static constexpr int kMaxObjects = 64;

  struct Object {
    const void* tag;
    size_t begin, size;
  };

  alignas(128) uint8_t bytes_[kBytes];
  Object objects_[kMaxObjects];
  int count_;
  size_t end_;
  int64_t allocated_, limit_;
};

inline SharedMemory shared_memory;

}  // namespace ws::simulator
