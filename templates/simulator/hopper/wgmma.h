// A model of hopper/wgmma.h. A product reads shared memory and writes its sums only when its thread waits for
// it, after the other warps have had a turn. So a stage that is released too early shows as poison.
// Sums keep all of float32's bits, where the real FP8 units keep about 14.
#pragma once

#include "simulator/hopper/tma.h"
#include "simulator/matrix_units.h"

namespace ws::simulator {

constexpr int kSliceBytes = hopper::kRowBytes / hopper::kSlices;

// One lane's part of an instruction, or with no `run` the end of a committed group.
struct Product {
  void (*run)(const Product&);
  float* sums;
  int sum_count;
  uint64_t a, b;
  float held_rows[2][kSliceBytes / 2];  // if A is in registers, and `a` therefore 0
  bool add;
};

inline Backlog<Product> products[kMaxThreads];

struct Fp8Values {
  float of[256];

  Fp8Values() {
    for (int code = 0; code < 256; ++code) of[code] = widen(float8_e4m3fn{static_cast<uint8_t>(code)});
  }
};

inline const Fp8Values kFp8Values;

// A descriptor is the address of a slice in the first row of a box. A transposed operand's rows run along k,
// and each 64 of its columns have a box.
template <class T, bool kTransposed>
WS_UNWATCHED void read_slice(uint64_t descriptor, int row, float* values) {
  constexpr int kAcross = hopper::kRowBytes / sizeof(T);
  const int first = descriptor % hopper::kRowBytes;
  const auto* const box = reinterpret_cast<const uint8_t*>(descriptor - first);
  for (size_t i = 0; i < kSliceBytes / sizeof(T); ++i) {
    const int byte = kTransposed ? swizzled_byte(row / kAcross * kAcross + i, row % kAcross * sizeof(T))
                                 : swizzled_byte(row, first + i * sizeof(T));
    const auto bits = reinterpret_cast<const T*>(box + byte)->bits;
    if constexpr (sizeof(T) == 1) {
      values[i] = kFp8Values.of[bits];
    } else if constexpr (sizeof(T) == 2) {
      values[i] = widen(T{bits});
    } else {
      values[i] = __builtin_bit_cast(float, bits >> 13 << 13);
    }
  }
}

template <class T, bool kATransposed, bool kBTransposed>
WS_UNWATCHED void run_product(const Product& product) {
  const int thread = flat_thread_index() % hopper::kGroupThreads, lane = thread % kWarpSize;
  float a[2][kSliceBytes], b[kSliceBytes];
  for (int half = 0; half < 2; ++half) {
    memcpy(a[half], product.held_rows[half], sizeof(product.held_rows[half]));
    if (product.a)
      read_slice<T, kATransposed>(product.a, thread / kWarpSize * hopper::kWarpRows + lane / 4 + 8 * half,
                                  a[half]);
  }
  for (int column = 0; column < product.sum_count / 2; ++column) {
    read_slice<T, kBTransposed>(product.b, column / 2 * 8 + lane % 4 * 2 + column % 2, b);
    for (int half = 0; half < 2; ++half) {
      float& sum = product.sums[column / 2 * 4 + half * 2 + column % 2];
      double exact = product.add ? sum : 0;
      for (size_t k = 0; k < kSliceBytes / sizeof(T); ++k) exact += double{a[half][k]} * b[k];
      sum = static_cast<float>(exact);
    }
  }
}

// Nothing asynchronous outlives a cluster.
WS_UNWATCHED inline void reset_hopper_units() {
  mbarriers.clear();
  box_loads.count = 0;
  for (int i = 0; i < kMaxThreads; ++i) box_stores[i].count = products[i].count = 0;
}

}  // namespace ws::simulator

namespace ws::hopper {

template <auto kKernel, class Params>
void launch_clusters(Launcher& launcher, Grid grid, int size, const Params& params) {
  using namespace simulator;
  if (grid.blocks % size || size > most_cluster_blocks(grid.threads))
    return launcher.refuse("the simulator takes whole clusters, of at most 4 blocks and 1024 threads");
  block.cluster = size;
  block.units = {reset_hopper_units, land_oldest_load};
  launcher.launch<kKernel>(grid, params);
  block.cluster = 1;
  block.units = {};
}

template <bool kTransposed = false>
uint64_t descriptor(const Line* box, int slice, Site site = {}) {
  if (shared_address(box) % kBoxAlignment) trap(site);
  return reinterpret_cast<uintptr_t>(box) + slice * (kTransposed ? 16 * kRowBytes : simulator::kSliceBytes);
}

inline void begin_products() {}
WS_UNWATCHED inline void commit_products() { simulator::products[flat_thread_index()].add() = {}; }

template <int kPending>
WS_UNWATCHED void wait_for_products(Site site = {}) {
  static const uint32_t kChanged = 1;
  simulator::poll(kChanged, 0, site);
  auto& queue = simulator::products[flat_thread_index()];
  int groups = 0, done = 0;
  for (int i = 0; i < queue.count; ++i) groups += !queue.items[i].run;
  for (; groups > kPending; ++done) {
    const simulator::Product& product = queue.items[done];
    product.run ? product.run(product) : void(--groups);
  }
  queue.drop_first(done);
  backend::exchange(0, site);
}

template <int kPending = 0, int kCount>
void finish_products(Array<float, kCount>&, Site site = {}) {
  wait_for_products<kPending>(site);
}

// These take only the widths and types that hopper/wgmma.h has an instruction for.
template <bool kATransposed = false, bool kBTransposed = false, int kCount, class T>
WS_UNWATCHED simulator::Product& add_product(Array<float, kCount>& sums, uint64_t a, uint64_t b, bool add,
                                             T) {
  static_assert(kCount % 8 == 0 && kCount <= 128, "a wgmma has a multiple of 16 columns, up to 256");
  return simulator::products[flat_thread_index()].add() = {
             simulator::run_product<T, kATransposed, kBTransposed>, sums.items, kCount, a, b, {}, add};
}

template <bool kATransposed = false, bool kBTransposed = false, int kCount, class T>
WS_UNWATCHED void multiply(Array<float, kCount>& sums, uint64_t a, uint64_t b, bool add, T type) {
  static_assert(
      kOneOf<T, bfloat16, float16> || (kOneOf<T, float8_e4m3fn, tfloat32> && !kATransposed && !kBTransposed),
      "with A in shared memory, a wgmma takes bfloat16 or float16, or untransposed float8_e4m3fn or "
      "tfloat32");
  add_product<kATransposed, kBTransposed>(sums, a, b, add, type);
}

// PTX ISA, "Register Fragments" of wgmma: each warp holds its rows as for mma.m16n8k8 and .m16n8k16.
template <int kCount, class T>
WS_UNWATCHED void multiply(Array<float, kCount>& sums, const Fragment& a, uint64_t b, bool add, T type,
                           Site site = {}) {
  static_assert(kOneOf<T, tfloat32, bfloat16, float16>,
                "with A in registers, a wgmma takes tfloat32, bfloat16 or float16");
  const int row = lane_index() / 4;
  simulator::Factors& factors = simulator::next_factors();
  for (int i = 0; i < 4; ++i)
    simulator::place<T>(factors.a[row + i % 2 * 8], lane_index() % 4 + i / 2 * 4, a.items[i]);
  backend::exchange(0, site);
  auto& held = add_product(sums, 0, b, add, type).held_rows;
  for (int half = 0; half < 2; ++half) memcpy(held[half], factors.a[row + 8 * half], sizeof(held[half]));
}

}  // namespace ws::hopper
