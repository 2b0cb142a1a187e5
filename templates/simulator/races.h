// Finds two accesses to one byte, at least one of them a write, that nothing puts in order.
//
// A block barrier orders a block's accesses, a warp barrier a warp's, and an mbarrier those of the warps that
// arrive before those of the warps that wait. Between blocks only a handshake
// does: the earlier block follows its access with a fence and then an atomic, and the later one makes an
// atomic access before its own.
#pragma once

#include "simulator/scheduler.h"

namespace ws::simulator {

enum class Access { read, write, atomic };

struct Touch {
  uint64_t time : 30;  // 0 for none
  uint64_t thread : 10;
  uint64_t code : 24;

  WS_UNWATCHED bool operator==(Touch other) const {
    return __builtin_bit_cast(uint64_t, *this) == __builtin_bit_cast(uint64_t, other);
  }
};

// For each byte. Two readers, so that a thread's own read cannot hide another's.
struct History {
  Touch write, atomic, read, other_read;

  WS_UNWATCHED bool operator==(const History& other) const {
    return write == other.write && atomic == other.atomic && read == other.read &&
           other_read == other.other_read;
  }
};

// Memory that the launch may write: a tensor, or a shared object.
struct Region {
  const char* name;
  uintptr_t begin;
  size_t size, element_size;
  bool is_shared;
  History* history;
};

class RaceDetector {
 public:
  WS_UNWATCHED void end_launch() {
    for (int i = 0; i < region_count_; ++i) munmap(regions_[i].history, regions_[i].size * sizeof(History));
    region_count_ = fence_count_ = acquired_at_ = fenced_at_ = overwrite_.size = read_.size = 0;
  }

  WS_UNWATCHED void fence() {
    settle();
    fenced_at_ = block.clock++;
  }

  // An atomic access to global memory: it publishes what its block has fenced, and takes what others have.
  WS_UNWATCHED void shake_hands() {
    acquired_at_ = block.clock;
    if (fenced_at_ < block.started_at) return;
    if (!fence_count_ || fences_[fence_count_ - 1].first != block.started_at) {
      fences_ = static_cast<Fenced*>(realloc(fences_, ++fence_count_ * sizeof(Fenced)));
    }
    fences_[fence_count_ - 1] = {block.started_at, fenced_at_};
  }

  // A read waits for the thread's next access. If that is a compare-and-swap there, the read was only its
  // guess.
  WS_UNWATCHED void note(const Region& where, uintptr_t address, size_t size, Access access, uint32_t code) {
    if (access == Access::read) {
      read_ = {where, address, size, code};
    } else {
      check(where, address, size, access, code);
    }
  }

  WS_UNWATCHED void forgive_guess(const volatile void* address) {
    if (read_.address == reinterpret_cast<uintptr_t>(address)) read_.size = 0;
  }

  // Finishes with the thread's last access.
  WS_UNWATCHED void settle() {
    settle_overwrite();
    if (const size_t size = read_.size) {
      read_.size = 0;
      check(read_.region, read_.address, size, Access::read, read_.code);
    }
  }

 private:
  WS_UNWATCHED void check(const Region& where, uintptr_t address, size_t size, Access access, uint32_t code) {
    const Region& region = watched(where);
    const Touch now{block.clock, static_cast<uint64_t>(block.running->index), code};
    for (size_t at = address - region.begin, end = at + size; at < end;) {
      History& first = region.history[at];
      const History past = first;
      check_byte(region, at, end, now, access);
      // Bytes with the same past get the same verdict. That of an atomic also depends on their values.
      for (++at; at < end && access != Access::atomic && region.history[at] == past; ++at)
        region.history[at] = first;
    }
  }

  WS_UNWATCHED void check_byte(const Region& region, size_t at, size_t end, Touch now, Access access) {
    History& byte = region.history[at];
    const bool is_unset = byte.write.time < block.started_at && byte.atomic.time < block.started_at;
    if (access == Access::atomic && region.is_shared && is_unset &&
        *reinterpret_cast<uint8_t*>(region.begin + at) == kPoison) {
      fail("uninitialised shared memory: an atomic update of byte %zu of %s at @0x%x, which nothing has set",
           at, region.name, static_cast<unsigned>(now.code));
    }
    if (races_with(byte.write, region, false)) {
      if (access != Access::write) report(region, at, now, access, byte.write, "wrote");
      if (!overwrite_.size) suspect_overwrite(region, at, end - at, now, byte.write);
    }
    if (access != Access::atomic && races_with(byte.atomic, region, false))
      report(region, at, now, access, byte.atomic, "updated");
    if (access == Access::read) {
      // Of two readers that still race, one from an earlier block is kept: no barrier can order it.
      const bool keeps_other =
          byte.other_read.time < block.started_at && races_with(byte.other_read, region, true);
      if (!keeps_other && races_with(byte.read, region, true)) byte.other_read = byte.read;
      byte.read = now;
    } else {
      if (races_with(byte.read, region, true)) report(region, at, now, access, byte.read, "read");
      if (races_with(byte.other_read, region, true)) report(region, at, now, access, byte.other_read, "read");
      (access == Access::write ? byte.write : byte.atomic) = now;
    }
  }

  // A write is reported before it happens. So whether it changed what another thread wrote shows only later:
  // many threads may well store one value, such as a flag.
  WS_UNWATCHED void settle_overwrite() {
    const size_t size = overwrite_.size;
    overwrite_.size = 0;
    const auto* const bytes = reinterpret_cast<const void*>(overwrite_.region.begin + overwrite_.at);
    if (size && memcmp(bytes, overwrite_.before, size) != 0)
      report(overwrite_.region, overwrite_.at, overwrite_.now, Access::write, overwrite_.earlier, "wrote");
  }

  struct Fenced {
    uint32_t first, last;  // the times of one block's accesses before its last fence
  };

  struct Read {
    Region region;
    uintptr_t address;
    size_t size;
    uint32_t code;
  };

  struct Overwrite {
    Region region;
    size_t at, size;
    Touch now, earlier;
    uint8_t before[64];
  };

  WS_UNWATCHED const Region& watched(const Region& where) {
    for (int i = 0; i < region_count_; ++i) {
      if (regions_[i].begin == where.begin && regions_[i].size == where.size) return regions_[i];
    }
    void* const zeros = mmap(nullptr, where.size * sizeof(History), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeros == MAP_FAILED) fail("no memory to look for races in %s", where.name);
    regions_ = static_cast<Region*>(realloc(regions_, ++region_count_ * sizeof(Region)));
    regions_[region_count_ - 1] = where;
    regions_[region_count_ - 1].history = static_cast<History*>(zeros);
    return regions_[region_count_ - 1];
  }

  WS_UNWATCHED bool races_with(Touch earlier, const Region& region, bool was_read) const {
    if (earlier.time < block.started_at)
      return earlier.time && !region.is_shared && !was_handed_over(earlier);
    const int thread = block.running->index, other = earlier.thread;
    if (other == thread || earlier.time < block.synchronised_at) return false;
    const Warp& warp = block.warps[thread / kWarpSize];
    if (earlier.time < warp.acquired.of[other / kWarpSize]) return false;
    if (other / kWarpSize != thread / kWarpSize) return true;
    // A lane has its value before it can pass it on, so an exchange ends a read from global memory.
    return earlier.time >= (was_read && !region.is_shared ? warp.exchanged_at : warp.synchronised_at);
  }

  WS_UNWATCHED bool was_handed_over(Touch earlier) const {
    if (acquired_at_ < block.started_at) return false;
    int low = 0, high = fence_count_;
    while (low < high) {
      const int middle = (low + high) / 2;
      fences_[middle].last < earlier.time ? low = middle + 1 : high = middle;
    }
    return low < fence_count_ && fences_[low].first <= earlier.time;
  }

  WS_UNWATCHED void suspect_overwrite(const Region& region, size_t at, size_t size, Touch now,
                                      Touch earlier) {
    if (size > sizeof(overwrite_.before)) report(region, at, now, Access::write, earlier, "wrote");
    overwrite_ = {region, at, size, now, earlier, {}};
    memcpy(overwrite_.before, reinterpret_cast<const void*>(region.begin + at), size);
  }

  WS_UNWATCHED static void report(const Region& region, size_t at, Touch now, Access access, Touch earlier,
                                  const char* verb) {
    const bool same_block = earlier.time >= block.started_at;
    fail(
        "race in %s memory: %s of %s %zu of %s at @0x%x, and thread %d%s %s it at @0x%x, with no %s between "
        "them",
        region.is_shared ? "shared" : "global",
        access == Access::read    ? "a read"
        : access == Access::write ? "a write"
                                  : "an atomic update",
        region.element_size > 1 ? "element" : "byte", at / region.element_size, region.name,
        static_cast<unsigned>(now.code), static_cast<int>(earlier.thread),
        same_block ? "" : " of another block", verb, static_cast<unsigned>(earlier.code),
        same_block ? "barrier" : "fence and atomic");
  }

  Region* regions_;
  Fenced* fences_;
  int region_count_, fence_count_;
  uint32_t acquired_at_, fenced_at_;
  Read read_;
  Overwrite overwrite_;
};

inline RaceDetector races;

WS_UNWATCHED inline void end_turn() { races.settle(); }

}  // namespace ws::simulator
