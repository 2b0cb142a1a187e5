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

// A descriptor is the address of a slice in the first row of a box.
template <class T>
WS_UNWATCHED void read_slice(uint64_t descriptor, int row, float* values) {
  const int first = descriptor % hopper::kRowBytes;
  const auto* const box = reinterpret_cast<const uint8_t*>(descriptor - first);
  for (size_t i = 0; i < kSliceBytes / sizeof(T); ++i) {
    const auto bits = reinterpret_cast<const T*>(box + swizzled_byte(row, first + i * sizeof(T)))->bits;
    if constexpr (sizeof(T) == 1) {
      values[i] = kFp8Values.of[bits];
    } else if constexpr (sizeof(T) == 2) {
      values[i] = widen(T{bits});
    } else {
      values[i] = __builtin_bit_cast(float, bits >> 13 << 13);
    }
  }
}

template <class T>
WS_UNWATCHED void run_product(const Product& product) {
  const int thread = flat_thread_index() % hopper::kGroupThreads, lane = thread % kWarpSize;
  float a[2][kSliceBytes], b[kSliceBytes];
  for (int half = 0; half < 2; ++half) {
    memcpy(a[half], product.held_rows[half], sizeof(product.held_rows[half]));
    if (product.a)
      read_slice<T>(product.a, thread / kWarpSize * hopper::kWarpRows + lane / 4 + 8 * half, a[half]);
  }
  for (int column = 0; column < product.sum_count / 2; ++column) {
    read_slice<T>(product.b, column / 2 * 8 + lane % 4 * 2 + column % 2, b);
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

template <auto kKernel, int kCluster, class Params>
void launch_clusters(Launcher& launcher, Grid grid, const Params& params) {
  using namespace simulator;
  static_assert(kCluster <= kMaxCluster);
  if (grid.blocks % kCluster || grid.threads * kCluster > kMaxThreads)
    return launcher.refuse("the simulator takes whole clusters, of at most 1024 threads");
  block.cluster = kCluster;
  block.units = {reset_hopper_units, land_oldest_load};
  launcher.launch<kKernel>(grid, params);
  block.cluster = 1;
  block.units = {};
}

inline uint64_t descriptor(const Line* box, int slice, Site site = {}) {
  if (shared_address(box) % kBoxAlignment) trap(site);
  return reinterpret_cast<uintptr_t>(box) + slice * simulator::kSliceBytes;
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
template <int kCount, class T>
WS_UNWATCHED simulator::Product& add_product(Array<float, kCount>& sums, uint64_t a, uint64_t b, bool add,
                                             T) {
  static_assert(kOneOf<Constant<2 * kCount>, Constant<16>, Constant<32>, Constant<48>, Constant<64>,
                       Constant<96>, Constant<128>, Constant<192>, Constant<256>>,
                "a wgmma has 16, 32, 48, 64, 96, 128, 192 or 256 columns");
  return simulator::products[flat_thread_index()].add() = {
             simulator::run_product<T>, sums.items, kCount, a, b, {}, add};
}

template <int kCount, class T>
WS_UNWATCHED void multiply(Array<float, kCount>& sums, uint64_t a, uint64_t b, bool add, T type) {
  static_assert(kOneOf<T, float8_e4m3fn, tfloat32>,
                "with A in shared memory, a wgmma takes float8_e4m3fn or tfloat32");
  add_product(sums, a, b, add, type);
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
