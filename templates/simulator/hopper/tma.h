// A model of hopper/tma.h, in which every copy is as late as the PTX ISA allows. A load poisons its box at
// once, and lands only when no thread can go on without it. A store reads its box when its thread waits for
// it.
#pragma once

#include "simulator/hopper/sync.h"

namespace ws::hopper {

struct TensorMap {
  uint8_t* data;
  TensorExtent extent;
  int element_bytes, box_rows;
  bool rounds_to_tf32;
};

// Refuses what cuTensorMapEncodeTiled would.
template <class T>
TensorMap map_of(const void* data, TensorExtent extent, int box_rows, Launcher& launcher) {
  const bool aligned = is_line_aligned(data) && extent.pitch * sizeof(T) % sizeof(Line) == 0;
  if (!data || !aligned || min(min(extent.columns, extent.rows), extent.slabs) < 1 || box_rows < 1 ||
      box_rows > 256)
    launcher.refuse("the driver cannot describe a tensor to TMA");
  return {static_cast<uint8_t*>(const_cast<void*>(data)), extent, sizeof(T), box_rows, kSame<T, tfloat32>};
}

}  // namespace ws::hopper

namespace ws::simulator {

// Where the swizzle puts a byte of a box.
WS_UNWATCHED inline int swizzled_byte(int row, int byte) {
  return row * hopper::kRowBytes + (byte ^ row % hopper::kRowLines * sizeof(Line));
}

struct BoxCopy {
  hopper::TensorMap map;
  hopper::Corner corner;
  uint8_t* box;
  Mbarrier* done;  // or null, for a store
  bool is_swizzled = true;

  WS_UNWATCHED int box_bytes() const { return map.box_rows * hopper::kRowBytes; }

  // How much of a row of the box lies inside the tensor.
  WS_UNWATCHED int bytes_inside(int row) const {
    const int64_t left = (map.extent.columns - corner.column) * map.element_bytes;
    const int own = corner.row + row;
    if (own < 0 || own >= map.extent.rows || corner.slab >= map.extent.slabs || left < 0) return 0;
    return left < hopper::kRowBytes ? static_cast<int>(left) : hopper::kRowBytes;
  }

  WS_UNWATCHED uint8_t* in_tensor(int row) const {
    const int64_t rows = corner.slab * map.extent.slab_stride + corner.row + row;
    return map.data + (rows * map.extent.pitch + corner.column) * map.element_bytes;
  }

  WS_UNWATCHED void check(uint32_t code) const {
    if (is_swizzled && reinterpret_cast<uintptr_t>(box) % hopper::kBoxAlignment)
      fail("a swizzled box at @0x%x is misaligned", code);
#ifdef WS_SANITIZE
    for (int row = max(-corner.row, 0); row < map.box_rows && bytes_inside(row); ++row)
      check_access(in_tensor(row), bytes_inside(row), done ? Access::read : Access::write, code);
    if (!done) check_access(box, box_bytes(), Access::read, code);
#endif
  }

  WS_UNWATCHED void begin_load(uint32_t code) const {
    check(code);
    memset(box, kPoison, box_bytes());
  }

  WS_UNWATCHED void load() const {
    memset(box, 0, box_bytes());
    for (int row = 0; row < map.box_rows; ++row) {
      const uint8_t* const from = in_tensor(row);
      for (int byte = 0, end = bytes_inside(row); byte < end; ++byte)
        box[is_swizzled ? swizzled_byte(row, byte) : row * hopper::kRowBytes + byte] = from[byte];
    }
    auto* const words = reinterpret_cast<uint32_t*>(box);
    for (int i = 0; i < box_bytes() / 4 && map.rounds_to_tf32; ++i) {
      const bool is_nan = words[i] << 1 > 0xFF000000;
      words[i] = (is_nan ? ~0u >> 1 : words[i] + 0xFFF + (words[i] >> 13 & 1)) >> 13 << 13;
    }
    done->expect(-box_bytes());
  }

  WS_UNWATCHED void store() const {
    for (int row = 0; row < map.box_rows; ++row) {
      uint8_t* const to = in_tensor(row);
      for (int byte = 0, end = bytes_inside(row); byte < end; ++byte)
        to[byte] = box[swizzled_byte(row, byte)];
    }
  }
};

inline Backlog<BoxCopy> box_loads, box_stores[kMaxThreads];

WS_UNWATCHED inline bool land_oldest_load() {
  if (!box_loads.count) return false;
  box_loads.items[0].load();
  box_loads.drop_first(1);
  return true;
}

}  // namespace ws::simulator

namespace ws::hopper {

inline void prefetch_map(const TensorMap&) {}
inline uint64_t cache_policy(bool) { return 0; }
inline void publish_box() {}

template <bool kMulticast>
WS_REPORTS_ACCESS void load_box(Line* to, const TensorMap& map, Corner corner, Barrier& done, uint64_t,
                                uint16_t ranks) {
  using namespace simulator;
  for (int rank = 0; rank < block.cluster; ++rank) {
    if (kMulticast ? !(ranks >> rank & 1) : rank != rank_in_cluster()) continue;
    BoxCopy& copy = box_loads.add() = {map, corner, in_block(rank, to), &mbarriers.at(in_block(rank, &done))};
    copy.begin_load(WS_CALLER);
  }
}

template <class T>
WS_REPORTS_ACCESS void load_bulk(T& to, const T* from, Barrier& done, uint64_t) {
  using namespace simulator;
  static_assert(sizeof(T) % kRowBytes == 0, "the model copies whole rows");
  if (!is_line_aligned(&to) || !is_line_aligned(from)) fail("a bulk copy at @0x%x is misaligned", WS_CALLER);
  constexpr int kRows = sizeof(T) / kRowBytes;
  const TensorMap map{
      reinterpret_cast<uint8_t*>(const_cast<T*>(from)), {kRowBytes, kRowBytes, kRows, 1}, 1, kRows, false};
  (box_loads.add() = {map, {}, reinterpret_cast<uint8_t*>(&to), &mbarriers.at(&done), false})
      .begin_load(WS_CALLER);
}

WS_REPORTS_ACCESS inline void store_box(const TensorMap& map, Corner corner, const Line* from) {
  auto* const box = reinterpret_cast<uint8_t*>(const_cast<Line*>(from));
  (simulator::box_stores[flat_thread_index()].add() = {map, corner, box, nullptr}).check(WS_CALLER);
}

template <int kPending>
WS_UNWATCHED void wait_for_stores() {
  auto& stores = simulator::box_stores[flat_thread_index()];
  for (; stores.count > kPending; stores.drop_first(1)) stores.items[0].store();
}

inline void store_line(Line* to, Line line) { *to = line; }

// PTX ISA, "ldmatrix" and "stmatrix".
inline uint32_t* word_of_matrix(const Line* line, int matrix, Site site) {
  return const_cast<Line*>(shuffle(line, matrix * 8 + lane_index() / 4, site))->words + lane_index() % 4;
}

inline Array<uint32_t, 4> load_matrices(const Line* line, Site site = {}) {
  Array<uint32_t, 4> words;
  for (int i = 0; i < 4; ++i) words[i] = *word_of_matrix(line, i, site);
  return words;
}

inline void store_matrices(Line* line, const Array<uint32_t, 4>& words, Site site = {}) {
  for (int i = 0; i < 4; ++i) *word_of_matrix(line, i, site) = words[i];
}

}  // namespace ws::hopper
