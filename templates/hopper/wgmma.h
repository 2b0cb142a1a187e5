// A warpgroup's asynchronous matrix product: 64 rows of A times 16 to 256 rows of B, each 32 bytes deep.
//
// Warp w gets rows 16w to 16w + 15. Sum i of a lane lies in row lane / 4 + 8 * (i / 2 % 2) of those, and in
// column 8 * (i / 4) + 2 * (lane % 4) + i % 2.
#pragma once

#include "hopper/tma.h"

namespace ws::hopper {

// One slice of a box in shared memory. A transposed operand's rows run along k, and each 64 of its columns
// have a box.
template <bool kTransposed = false>
WS_DEVICE uint64_t descriptor(const Line* box, int slice) {
  constexpr uint64_t kSwizzle128 = uint64_t{1} << 62, kStride = uint64_t{kBoxAlignment / sizeof(Line)} << 32;
  constexpr uint64_t kNextBox = kTransposed ? 64 * kRowLines << 16 : 0;
  return kSwizzle128 | kStride | kNextBox |
         (shared_address(box) % (1 << 18) / sizeof(Line) + (kTransposed ? 16 * kRowLines : 2) * slice);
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
#define WS_NAMES_40 WS_NAMES_32 ",%32,%33,%34,%35,%36,%37,%38,%39"
#define WS_NAMES_48 WS_NAMES_40 ",%40,%41,%42,%43,%44,%45,%46,%47"
#define WS_NAMES_56 WS_NAMES_48 ",%48,%49,%50,%51,%52,%53,%54,%55"
#define WS_NAMES_64 WS_NAMES_56 ",%56,%57,%58,%59,%60,%61,%62,%63"
#define WS_NAMES_72 WS_NAMES_64 ",%64,%65,%66,%67,%68,%69,%70,%71"
#define WS_NAMES_80 WS_NAMES_72 ",%72,%73,%74,%75,%76,%77,%78,%79"
#define WS_NAMES_88 WS_NAMES_80 ",%80,%81,%82,%83,%84,%85,%86,%87"
#define WS_NAMES_96 WS_NAMES_88 ",%88,%89,%90,%91,%92,%93,%94,%95"
#define WS_NAMES_104 WS_NAMES_96 ",%96,%97,%98,%99,%100,%101,%102,%103"
#define WS_NAMES_112 WS_NAMES_104 ",%104,%105,%106,%107,%108,%109,%110,%111"
#define WS_NAMES_120 WS_NAMES_112 ",%112,%113,%114,%115,%116,%117,%118,%119"
#define WS_NAMES_128 WS_NAMES_120 ",%120,%121,%122,%123,%124,%125,%126,%127"
#define WS_SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define WS_SUMS_TO_8 WS_SUMS_4(0), WS_SUMS_4(4)
#define WS_SUMS_TO_16 WS_SUMS_TO_8, WS_SUMS_4(8), WS_SUMS_4(12)
#define WS_SUMS_TO_24 WS_SUMS_TO_16, WS_SUMS_4(16), WS_SUMS_4(20)
#define WS_SUMS_TO_32 WS_SUMS_TO_24, WS_SUMS_4(24), WS_SUMS_4(28)
#define WS_SUMS_TO_40 WS_SUMS_TO_32, WS_SUMS_4(32), WS_SUMS_4(36)
#define WS_SUMS_TO_48 WS_SUMS_TO_40, WS_SUMS_4(40), WS_SUMS_4(44)
#define WS_SUMS_TO_56 WS_SUMS_TO_48, WS_SUMS_4(48), WS_SUMS_4(52)
#define WS_SUMS_TO_64 WS_SUMS_TO_56, WS_SUMS_4(56), WS_SUMS_4(60)
#define WS_SUMS_TO_72 WS_SUMS_TO_64, WS_SUMS_4(64), WS_SUMS_4(68)
#define WS_SUMS_TO_80 WS_SUMS_TO_72, WS_SUMS_4(72), WS_SUMS_4(76)
#define WS_SUMS_TO_88 WS_SUMS_TO_80, WS_SUMS_4(80), WS_SUMS_4(84)
#define WS_SUMS_TO_96 WS_SUMS_TO_88, WS_SUMS_4(88), WS_SUMS_4(92)
#define WS_SUMS_TO_104 WS_SUMS_TO_96, WS_SUMS_4(96), WS_SUMS_4(100)
#define WS_SUMS_TO_112 WS_SUMS_TO_104, WS_SUMS_4(104), WS_SUMS_4(108)
#define WS_SUMS_TO_120 WS_SUMS_TO_112, WS_SUMS_4(112), WS_SUMS_4(116)
#define WS_SUMS_TO_128 WS_SUMS_TO_120, WS_SUMS_4(120), WS_SUMS_4(124)

// The macros below name the operands that follow the accumulators. Only the types of 16 bits have `layouts`.
#define WS_WGMMA(shape, layouts, count, add_name, b_name, a_names, ...)                                      \
  asm volatile("{.reg .pred add; setp.ne.b32 add, " add_name ", 0; wgmma.mma_async.sync.aligned." shape      \
               " {" WS_NAMES_##count "}, " a_names ", " b_name ", add, 1, 1" layouts ";}"                    \
               : WS_SUMS_TO_##count : "r"(int{add}), "l"(b), __VA_ARGS__)

#define WS_FROM_REGISTERS(shape, layouts, count, add_name, b_name, a_name, next_two, last)                   \
  WS_WGMMA(shape, layouts, count, add_name, b_name, "{" a_name "," next_two "," last "}",                    \
           "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]))

// sums = a * b, plus their old value if `add`. A is a descriptor or a Fragment.
#define WS_DEFINE_PRODUCTS(columns, count, add_name, b_name, a_name, next_two, last)                         \
  template <bool kATransposed = false, bool kBTransposed = false, class T>                                   \
  WS_DEVICE void multiply(Sums<columns>& sums, uint64_t a, uint64_t b, bool add, T) {                        \
    static_assert(kOneOf<T, bfloat16, float16> || (kOneOf<T, float8_e4m3fn, tfloat32> &&                     \
                  !kATransposed && !kBTransposed), "wgmma has no such operands in shared memory");           \
    if constexpr (kSame<T, float8_e4m3fn>) {                                                                 \
      WS_WGMMA("m64n" #columns "k32.f32.e4m3.e4m3", "", count, add_name, b_name, a_name, "l"(a));            \
    } else if constexpr (kSame<T, tfloat32>) {                                                               \
      WS_WGMMA("m64n" #columns "k8.f32.tf32.tf32", "", count, add_name, b_name, a_name, "l"(a));             \
    } else if constexpr (kSame<T, bfloat16>) {                                                               \
      WS_WGMMA("m64n" #columns "k16.f32.bf16.bf16", ", " next_two, count, add_name, b_name, a_name, "l"(a),  \
               "n"(int{kATransposed}), "n"(int{kBTransposed}));                                              \
    } else {                                                                                                 \
      WS_WGMMA("m64n" #columns "k16.f32.f16.f16", ", " next_two, count, add_name, b_name, a_name, "l"(a),    \
               "n"(int{kATransposed}), "n"(int{kBTransposed}));                                              \
    }                                                                                                        \
  }                                                                                                          \
  template <class T>                                                                                         \
  WS_DEVICE void multiply(Sums<columns>& sums, const Fragment& a, uint64_t b, bool add, T) {                 \
    static_assert(kOneOf<T, tfloat32, bfloat16, float16>, "wgmma has no such operands in registers");        \
    if constexpr (kSame<T, tfloat32>) {                                                                      \
      WS_FROM_REGISTERS("m64n" #columns "k8.f32.tf32.tf32", "", count, add_name, b_name, a_name, next_two, last); \
    } else if constexpr (kSame<T, bfloat16>) {                                                               \
      WS_FROM_REGISTERS("m64n" #columns "k16.f32.bf16.bf16", ", 0", count, add_name, b_name, a_name, next_two, last); \
    } else {                                                                                                 \
      WS_FROM_REGISTERS("m64n" #columns "k16.f32.f16.f16", ", 0", count, add_name, b_name, a_name, next_two, last); \
    }                                                                                                        \
  }

WS_DEFINE_PRODUCTS(16, 8, "%8", "%9", "%10", "%11,%12", "%13")
WS_DEFINE_PRODUCTS(32, 16, "%16", "%17", "%18", "%19,%20", "%21")
WS_DEFINE_PRODUCTS(48, 24, "%24", "%25", "%26", "%27,%28", "%29")
WS_DEFINE_PRODUCTS(64, 32, "%32", "%33", "%34", "%35,%36", "%37")
WS_DEFINE_PRODUCTS(80, 40, "%40", "%41", "%42", "%43,%44", "%45")
WS_DEFINE_PRODUCTS(96, 48, "%48", "%49", "%50", "%51,%52", "%53")
WS_DEFINE_PRODUCTS(112, 56, "%56", "%57", "%58", "%59,%60", "%61")
WS_DEFINE_PRODUCTS(128, 64, "%64", "%65", "%66", "%67,%68", "%69")
WS_DEFINE_PRODUCTS(144, 72, "%72", "%73", "%74", "%75,%76", "%77")
WS_DEFINE_PRODUCTS(160, 80, "%80", "%81", "%82", "%83,%84", "%85")
WS_DEFINE_PRODUCTS(176, 88, "%88", "%89", "%90", "%91,%92", "%93")
WS_DEFINE_PRODUCTS(192, 96, "%96", "%97", "%98", "%99,%100", "%101")
WS_DEFINE_PRODUCTS(208, 104, "%104", "%105", "%106", "%107,%108", "%109")
WS_DEFINE_PRODUCTS(224, 112, "%112", "%113", "%114", "%115,%116", "%117")
WS_DEFINE_PRODUCTS(240, 120, "%120", "%121", "%122", "%123,%124", "%125")
WS_DEFINE_PRODUCTS(256, 128, "%128", "%129", "%130", "%131,%132", "%133")
// clang-format on

}  // namespace ws::hopper
