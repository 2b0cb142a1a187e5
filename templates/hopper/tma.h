// TMA, Hopper's tensor memory accelerator. It moves boxes of rows of 128 bytes, swizzled in shared memory.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include "hopper/sync.h"

namespace ws::hopper {

using TensorMap = CUtensorMap;

// Loads fill what lies outside with zeros, and stores drop it. Loading as tfloat32 rounds to nearest even.
template <class T>
TensorMap map_of(const void* data, TensorExtent extent, int box_rows, Launcher& launcher) {
  // Found at run time, so that a machine without a driver can link the library.
  static const auto encode = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(
      dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuTensorMapEncodeTiled"));
  constexpr auto kType = kSame<T, tfloat32> ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                         : sizeof(T) == 4   ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                         : sizeof(T) == 2   ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                            : CU_TENSOR_MAP_DATA_TYPE_UINT8;
  const cuuint64_t sizes[] = {cuuint64_t(extent.columns), cuuint64_t(extent.rows), cuuint64_t(extent.slabs)};
  const cuuint64_t strides[] = {extent.pitch * sizeof(T), extent.slab_stride * extent.pitch * sizeof(T)};
  const cuuint32_t box[] = {kRowBytes / sizeof(T), cuuint32_t(box_rows), 1}, steps[] = {1, 1, 1};
  TensorMap map{};
  const auto attempt = [&] {
    return encode(&map, kType, 3, const_cast<void*>(data), sizes, strides, box, steps,
                  CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                  CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  };
  CUresult status = encode ? attempt() : CUDA_ERROR_NOT_FOUND;
  // A thread has no context until it first uses the runtime.
  int device;
  if (status == CUDA_ERROR_INVALID_CONTEXT && !cudaGetDevice(&device) && !cudaSetDevice(device))
    status = attempt();
  if (status != CUDA_SUCCESS) launcher.refuse("the driver cannot describe a tensor to TMA");
  return map;
}

WS_DEVICE void prefetch_map(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

// Data that is read once should leave the L2 cache first.
WS_DEVICE uint64_t cache_policy(bool read_once) {
  uint64_t policy;
  if (read_once) {
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
  } else {
    asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(policy));
  }
  return policy;
}

// With kMulticast, to the same place and barrier in each block of the cluster that `ranks` has a bit for.
template <bool kMulticast>
WS_DEVICE void load_box(Line* to, const TensorMap& map, Corner corner, Barrier& done, uint64_t policy,
                        uint16_t ranks) {
#define WS_LOAD_BOX(multicast, mask)                                                                         \
  asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes" multicast       \
               ".L2::cache_hint [%0], [%1, {%2, %3, %4}], [%5]," mask " %7;" ::"r"(shared_address(to)),      \
               "l"(&map), "r"(corner.column), "r"(corner.row), "r"(corner.slab), "r"(shared_address(&done)), \
               "h"(ranks), "l"(policy)                                                                       \
               : "memory")
  if constexpr (kMulticast) {
    WS_LOAD_BOX(".multicast::cluster", " %6,");
  } else {
    WS_LOAD_BOX("", "");
  }
#undef WS_LOAD_BOX
}

// A plain copy, with no tensor map and no swizzle.
template <class T>
WS_DEVICE void load_bulk(T& to, const T* from, Barrier& done, uint64_t policy) {
  static_assert(alignof(T) >= sizeof(Line));
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint "
      "[%0], [%1], %2, [%3], %4;" ::"r"(shared_address(&to)),
      "l"(__cvta_generic_to_global(from)), "n"(sizeof(T)), "r"(shared_address(&done)), "l"(policy)
      : "memory");
}

// Each thread that wrote a box calls this before another thread stores it.
WS_DEVICE void publish_box() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

WS_DEVICE void store_box(const TensorMap& map, Corner corner, const Line* from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(corner.column), "r"(corner.row), "r"(corner.slab), "r"(shared_address(from))
      : "memory");
}

// Until all but this thread's last kPending stores have left shared memory.
template <int kPending>
WS_DEVICE void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

// To global memory. The compiler splits a plain assignment under a condition into four stores.
WS_DEVICE void store_line(Line* to, Line line) {
  asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(line.words[0]), "r"(line.words[1]),
               "r"(line.words[2]), "r"(line.words[3]));
}

// Four matrices of 8 lines each. Lane i names the i-th line, and holds a word of line i / 4 of every matrix.
WS_DEVICE Array<uint32_t, 4> load_matrices(const Line* line) {
  Array<uint32_t, 4> words;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(shared_address(line))
               : "memory");
  return words;
}

WS_DEVICE void store_matrices(Line* line, const Array<uint32_t, 4>& words) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(line)),
               "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
               : "memory");
}

}  // namespace ws::hopper
