// Cooperative groups, for HIP and the simulator: blocks, and tiles of up to a warp. A grid has no sync().
#pragma once

#include "dialect/sub_warp.h"

namespace cooperative_groups {

struct thread_block {
  WS_DEVICE static void sync(ws::Site site = {}) { ws::backend::sync_block(site); }
  WS_DEVICE static unsigned thread_rank() { return ws::flat_thread_index(); }
  WS_DEVICE static unsigned num_threads() { return ws::thread_count(); }
  WS_DEVICE static unsigned size() { return num_threads(); }
  WS_DEVICE static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  WS_DEVICE static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  WS_DEVICE static dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  WS_DEVICE static dim3 group_dim() { return dim_threads(); }
};

struct grid_group {
  using Count = unsigned long long;

  WS_DEVICE static Count block_rank() {
    return (Count{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  WS_DEVICE static Count num_blocks() { return Count{gridDim.x} * gridDim.y * gridDim.z; }
  WS_DEVICE static Count thread_rank() { return block_rank() * ws::thread_count() + ws::flat_thread_index(); }
  WS_DEVICE static Count num_threads() { return num_blocks() * ws::thread_count(); }
  WS_DEVICE static Count size() { return num_threads(); }
  WS_DEVICE static dim3 block_index() { return thread_block::group_index(); }
  WS_DEVICE static dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  WS_DEVICE static dim3 group_dim() { return dim_blocks(); }
};

WS_DEVICE thread_block this_thread_block() { return {}; }
WS_DEVICE grid_group this_grid() { return {}; }

template <unsigned kSize, class Parent = void>
class thread_block_tile {
  static_assert((kSize & (kSize - 1)) == 0, "a tile's size is a power of two");
  using Lanes = ws::dialect::SubWarp<kSize>;
  template <unsigned, class>
  friend class thread_block_tile;

 public:
  WS_DEVICE thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : meta_rank_(parent_rank / kSize), meta_size_((parent_size + kSize - 1) / kSize) {}

  template <class Other>
  WS_DEVICE thread_block_tile(const thread_block_tile<kSize, Other>& other)
      : meta_rank_(other.meta_rank_), meta_size_(other.meta_size_) {}

  WS_DEVICE static void sync(ws::Site site = {}) { Lanes::sync(site); }
  WS_DEVICE static unsigned thread_rank() { return Lanes::rank(); }
  WS_DEVICE static constexpr unsigned num_threads() { return kSize; }
  WS_DEVICE static constexpr unsigned size() { return kSize; }
  WS_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WS_DEVICE unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  WS_DEVICE T shfl(T value, unsigned rank, ws::Site site = {}) const {
    return Lanes::value_of(rank % kSize, value, site);
  }

  template <class T>
  WS_DEVICE T shfl_up(T value, unsigned delta, ws::Site site = {}) const {
    return Lanes::value_of(thread_rank() - delta, value, site);
  }

  template <class T>
  WS_DEVICE T shfl_down(T value, unsigned delta, ws::Site site = {}) const {
    return Lanes::value_of(thread_rank() + delta, value, site);
  }

  template <class T>
  WS_DEVICE T shfl_xor(T value, unsigned bits, ws::Site site = {}) const {
    return Lanes::value_of(thread_rank() ^ bits, value, site);
  }

  WS_DEVICE unsigned ballot(int vote, ws::Site site = {}) const { return Lanes::ballot(vote, site); }
  WS_DEVICE int any(int vote, ws::Site site = {}) const { return ballot(vote, site) != 0; }
  WS_DEVICE int all(int vote, ws::Site site = {}) const { return ballot(!vote, site) == 0; }

  template <class T>
  WS_DEVICE unsigned match_any(T value, ws::Site site = {}) const {
    const ws::LaneMask in_warp = Lanes::lanes() >> ws::dialect::first_lane();
    return static_cast<unsigned>(ws::dialect::match_any(in_warp, value, site) >>
                                 (ws::dialect::lane() - Lanes::rank()));
  }

 private:
  unsigned meta_rank_, meta_size_;
};

template <unsigned kSize, class Parent>
WS_DEVICE thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  return {parent.thread_rank(), parent.num_threads()};
}

// A block or a tile, whose size is known only at run time.
class thread_group {
 public:
  WS_DEVICE thread_group(thread_block) : size_(ws::thread_count()), is_block_(true) {}
  template <unsigned kSize, class Parent>
  WS_DEVICE thread_group(thread_block_tile<kSize, Parent>) : thread_group(kSize) {}
  WS_DEVICE explicit thread_group(unsigned tile_size) : size_(tile_size), is_block_(false) {
    if (size_ - 1 >= 32 || (size_ & (size_ - 1))) ws::trap();
  }

  WS_DEVICE unsigned thread_rank() const { return ws::flat_thread_index() % size_; }
  WS_DEVICE unsigned num_threads() const { return size_; }
  WS_DEVICE unsigned size() const { return size_; }

  WS_DEVICE void sync(ws::Site site = {}) const {
    if (is_block_) return thread_block::sync(site);
    ws::dialect::sync(((uint64_t{1} << size_) - 1) << (ws::dialect::lane() - thread_rank()), site);
  }

 private:
  unsigned size_;
  bool is_block_;
};

WS_DEVICE thread_group tiled_partition(const thread_group&, unsigned size) { return thread_group(size); }

template <class Group>
WS_DEVICE void sync(const Group& group, ws::Site site = {}) {
  group.sync(site);
}

// `less` and `greater` give a value, where the standard library's give a verdict.
#define WS_OPERATION(name, result)                            \
  template <class T>                                          \
  struct name {                                               \
    WS_DEVICE T operator()(T a, T b) const { return result; } \
  };
WS_OPERATION(plus, a + b)
WS_OPERATION(less, b < a ? b : a)
WS_OPERATION(greater, a < b ? b : a)
WS_OPERATION(bit_and, (a & b))
WS_OPERATION(bit_or, a | b)
WS_OPERATION(bit_xor, a ^ b)
#undef WS_OPERATION

template <unsigned kSize, class Parent, class T, class Combine>
WS_DEVICE T reduce(const thread_block_tile<kSize, Parent>& tile, T value, Combine combine,
                   ws::Site site = {}) {
  for (unsigned bits = kSize / 2; bits; bits /= 2) value = combine(value, tile.shfl_xor(value, bits, site));
  return value;
}

template <unsigned kSize, class Parent, class T, class Combine = plus<T>>
WS_DEVICE T inclusive_scan(const thread_block_tile<kSize, Parent>&, T value, Combine combine = {},
                           ws::Site site = {}) {
  return ws::dialect::SubWarp<kSize>::inclusive_scan(value, combine, site);
}

template <unsigned kSize, class Parent, class T, class Combine = plus<T>>
WS_DEVICE T exclusive_scan(const thread_block_tile<kSize, Parent>& tile, T value, Combine combine = {},
                           ws::Site site = {}) {
  const T before = tile.shfl_up(inclusive_scan(tile, value, combine, site), 1, site);
  return tile.thread_rank() ? before : T{};
}

}  // namespace cooperative_groups
