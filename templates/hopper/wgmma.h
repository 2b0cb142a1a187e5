// A warpgroup's asynchronous matrix product: 64 rows of A times 16 to 256 rows of B, each 32 bytes deep.
//
// Warp w gets rows 16w to 16w + 15. Sum i of a lane lies in row lane / 4 + 8 * (i / 2 % 2) of those, and in
// column 8 * (i / 4) + 2 * (lane % 4) + i % 2.
#pragma once

#include "hopper/tma.h"

namespace ws::hopper {

// One slice of a box in shared memory.
WS_DEVICE uint64_t descriptor(const Line* box, int slice) {
  constexpr uint64_t kSwizzle128 = uint64_t{1} << 62, kStride = uint64_t{kBoxAlignment / sizeof(Line)} << 32;
  return kSwizzle128 | kStride | (shared_address(box) % (1 << 18) / sizeof(Line) + 2 * slice);
}

WS_DEVICE void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
WS_DEVICE void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

template <int kPending>
WS_DEVICE void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
}

// Waits for all but the last kPending groups, and keeps the compiler from reading the sums any earlier.
template <int kPending = 0, int kCount>
WS_DEVICE void finish_products(Array<float, kCount>& sums) {
  wait_for_products<kPending>();
  WS_UNROLL
  for (int i = 0; i < kCount; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

// clang-format off
#define WS_NAMES_8 "%0,%1,%2,%3,%4,%5,%6,%7"
#define WS_NAMES_16 WS_NAMES_8 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define WS_NAMES_24 WS_NAMES_16 ",%16,%17,%18,%19,%20,%21,%22,%23"
#define WS_NAMES_32 WS_NAMES_24 ",%24,%25,%26,%27,%28,%29,%30,%31"
#define WS_NAMES_48 WS_NAMES_32 ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47"
#define WS_NAMES_64 WS_NAMES_48 ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define WS_NAMES_96 WS_NAMES_64 ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79" \
                                ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define WS_NAMES_128 WS_NAMES_96 ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111" \
                                 ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define WS_SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define WS_SUMS_8(i) WS_SUMS_4(i), WS_SUMS_4(i + 4)
#define WS_SUMS_16(i) WS_SUMS_8(i), WS_SUMS_8(i + 8)
#define WS_SUMS_24(i) WS_SUMS_16(i), WS_SUMS_8(i + 16)
#define WS_SUMS_32(i) WS_SUMS_16(i), WS_SUMS_16(i + 16)
#define WS_SUMS_48(i) WS_SUMS_32(i), WS_SUMS_16(i + 32)
#define WS_SUMS_64(i) WS_SUMS_32(i), WS_SUMS_32(i + 32)
#define WS_SUMS_96(i) WS_SUMS_64(i), WS_SUMS_32(i + 64)
#define WS_SUMS_128(i) WS_SUMS_64(i), WS_SUMS_64(i + 64)

// Only the types of 16 bits have `layouts`, in which 0 says that B's rows run along k.
#define WS_WGMMA(shape, layouts, count, add_name, b_name, a_names, ...)                                      \
  asm volatile("{.reg .pred add; setp.ne.b32 add, " add_name ", 0; wgmma.mma_async.sync.aligned." shape      \
               " {" WS_NAMES_##count "}, " a_names ", " b_name ", add, 1, 1" layouts ";}"                    \
               : WS_SUMS_##count(0) : "r"(int{add}), "l"(b), __VA_ARGS__)

#define WS_FROM_SHARED(Type, shape, columns, count, add_name, b_name, a_name, more_a_names)                  \
  WS_DEVICE void multiply(Sums<columns>& sums, uint64_t a, uint64_t b, bool add, Type) {                     \
    WS_WGMMA("m64n" #columns shape, "", count, add_name, b_name, a_name, "l"(a));                            \
  }

#define WS_FROM_REGISTERS(Type, shape, layouts, columns, count, add_name, b_name, a_name, more_a_names)      \
  WS_DEVICE void multiply(Sums<columns>& sums, const Fragment& a, uint64_t b, bool add, Type) {              \
    WS_WGMMA("m64n" #columns shape, layouts, count, add_name, b_name, "{" a_name "," more_a_names "}",       \
             "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]));                                                    \
  }

// sums = a * b, plus their old value if `add`. A is a descriptor or a Fragment.
#define WS_DEFINE_PRODUCTS(...)                                         \
  WS_FROM_SHARED(float8_e4m3fn, "k32.f32.e4m3.e4m3", __VA_ARGS__)       \
  WS_FROM_SHARED(tfloat32, "k8.f32.tf32.tf32", __VA_ARGS__)             \
  WS_FROM_REGISTERS(tfloat32, "k8.f32.tf32.tf32", "", __VA_ARGS__)      \
  WS_FROM_REGISTERS(bfloat16, "k16.f32.bf16.bf16", ", 0", __VA_ARGS__)  \
  WS_FROM_REGISTERS(float16, "k16.f32.f16.f16", ", 0", __VA_ARGS__)

WS_DEFINE_PRODUCTS(16, 8, "%8", "%9", "%10", "%11,%12,%13")
WS_DEFINE_PRODUCTS(32, 16, "%16", "%17", "%18", "%19,%20,%21")
WS_DEFINE_PRODUCTS(48, 24, "%24", "%25", "%26", "%27,%28,%29")
WS_DEFINE_PRODUCTS(64, 32, "%32", "%33", "%34", "%35,%36,%37")
WS_DEFINE_PRODUCTS(96, 48, "%48", "%49", "%50", "%51,%52,%53")
WS_DEFINE_PRODUCTS(128, 64, "%64", "%65", "%66", "%67,%68,%69")
WS_DEFINE_PRODUCTS(192, 96, "%96", "%97", "%98", "%99,%100,%101")
WS_DEFINE_PRODUCTS(256, 128, "%128", "%129", "%130", "%131,%132,%133")
// clang-format on

}  // namespace ws::hopper
