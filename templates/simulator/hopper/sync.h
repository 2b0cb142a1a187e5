// A model of hopper/sync.h, after the PTX ISA's "mbarrier". A phase ends when all arrivals have come and all
// expected bytes have landed. What the arriving warps did before is then in order for those that wait.
#pragma once

#include "hopper/layout.h"

#define WS_CLUSTER_KERNEL(threads, resident) void

namespace ws::simulator {

// A queue that needs no constructor, and no allocation once it has grown.
template <class T>
struct Backlog {
  T* items;
  int count, capacity;

  WS_UNWATCHED T& add() {
    if (count == capacity) items = static_cast<T*>(realloc(items, (capacity = 2 * count + 8) * sizeof(T)));
    return items[count++];
  }

  WS_UNWATCHED void drop_first(int dropped) {
    memmove(items, items + dropped, (count -= dropped) * sizeof(T));
  }
};

struct Mbarrier {
  const void* address;
  uint32_t parity;  // of the phase that is going on
  int arrivals, missing_arrivals, missing_bytes;
  WarpClocks arrived, released;

  WS_UNWATCHED void arrive() {
    if (--missing_arrivals < 0) fail("an mbarrier for %d arrivals gets more in one phase", arrivals);
    release(0);
  }

  // The thread's earlier accesses come before the phase's end, and so do this many bytes that it sent.
  WS_UNWATCHED void release(int bytes) {
    end_turn();
    const int warp = block.running->index / kWarpSize;
    merge(arrived, block.warps[warp].acquired);
    arrived.of[warp] = ++block.clock;
    expect(-bytes);
  }

  WS_UNWATCHED void expect(int bytes) {
    missing_bytes += bytes;
    if (missing_arrivals || missing_bytes) return;
    parity ^= 1;
    missing_arrivals = arrivals;
    released = arrived;
  }

  WS_UNWATCHED void wait(uint32_t awaited, Site site) {
    if (parity == awaited) poll(parity, awaited, site);
    end_turn();
    merge(block.warps[block.running->index / kWarpSize].acquired, released);
  }

  WS_UNWATCHED static void merge(WarpClocks& into, const WarpClocks& from) {
    for (int i = 0; i < kMaxThreads / kWarpSize; ++i)
      into.of[i] = into.of[i] < from.of[i] ? from.of[i] : into.of[i];
  }
};

// The mbarriers of the running cluster. Their eight bytes of shared memory only give them a name.
class Mbarriers {
 public:
  WS_UNWATCHED void init(const void* address, int arrivals) {
    if (count_ == kMost) fail("more than %d mbarriers", kMost);
    all_[count_++] = {address, 0, arrivals, arrivals, 0, {}, {}};
  }

  WS_UNWATCHED Mbarrier& at(const void* address) {
    int i = 0;
    while (i < count_ && all_[i].address != address) ++i;
    if (i == count_) fail("an mbarrier is used before it is initialised");
    return all_[i];
  }

  WS_UNWATCHED void clear() { count_ = 0; }

 private:
  static constexpr int kMost = 256;
  Mbarrier all_[kMost];
  int count_;
};

inline Mbarriers mbarriers;

// The same place in the shared memory of another block of the cluster.
WS_UNWATCHED inline uint8_t* in_block(int rank, const void* address) {
  if (rank >= block.cluster) fail("the cluster has no block %d", rank);
  const auto offset = static_cast<const uint8_t*>(address) - shared_memory.dynamic(rank_in_cluster()).bytes;
  return shared_memory.dynamic(rank).bytes + offset;
}

}  // namespace ws::simulator

namespace ws::hopper {

WS_UNWATCHED inline uint32_t shared_address(const void* pointer) {
  return simulator::in_block(0, pointer) - simulator::shared_memory.dynamic().bytes;
}

using simulator::rank_in_cluster;

inline bool elected(Site site = {}) {
  backend::exchange(0, site);
  return lane_index() == 0;
}

template <int kRegisters>
void shed_registers() {}

template <int kRegisters>
void claim_registers() {}

constexpr int most_cluster_blocks(int threads) {
  return min(simulator::kMaxCluster, simulator::kMaxThreads / threads);
}

template <auto kKernel>
int64_t resident_clusters(Launcher& launcher, int size, int resident, int, size_t) {
  return max<int64_t>(resident * launcher.multiprocessors() / size, 1);
}

inline void arrive_at_cluster() {}
inline void wait_for_cluster(Site site = {}) { sync_block(site); }
inline void sync_cluster(Site site = {}) { sync_block(site); }

inline void publish_barriers() {}

class Barrier {
 public:
  void init(int arrivals) { simulator::mbarriers.init(this, arrivals); }
  void arrive() { simulator::mbarriers.at(this).arrive(); }
  void arrive_in(int rank) {
    if (rank >= 0) simulator::mbarriers.at(simulator::in_block(rank, this)).arrive();
  }
  void wait(uint32_t parity, Site site = {}) { simulator::mbarriers.at(this).wait(parity, site); }

  void arrive_expecting(int bytes) {
    simulator::mbarriers.at(this).expect(bytes);
    arrive();
  }

 private:
  uint64_t state_;
};

inline void send_line(int rank, Line* line, Array<float, 4> values, Barrier& done) {
  *reinterpret_cast<Line*>(simulator::in_block(rank, line)) = pack<float>(values);
  simulator::mbarriers.at(simulator::in_block(rank, &done)).release(sizeof(Line));
}

}  // namespace ws::hopper
