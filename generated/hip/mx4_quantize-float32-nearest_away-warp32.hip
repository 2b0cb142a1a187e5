// Generated from specs/mx4_quantize.yaml by build.py. Do not edit.
// mx4_quantize: Quantise to MX4 in FBGEMM's wire format: each group's data bytes, then its scale byte.
// Targets: gfx1100.

#define WS_WARP_SIZE 32

#include "mx4/quantize.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::mx4;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <int kGroupSize, ScaleRule kScaleRule, int kSmemTier>
struct Call {
  using dtype = float;
  static constexpr Rounding rounding = Rounding::nearest_away;
  static constexpr int warp_size = 32;
  static constexpr int group_size = kGroupSize;
  static constexpr ScaleRule scale_rule = kScaleRule;
  static constexpr int smem_tier = kSmemTier;

  const dtype* x;  // [rows..., K]
  const int64_t* generator;  // one seed, or null
  uint8_t* packed;  // [rows..., groups * (group_size // 2 + 1)]
  int64_t rows;
  int64_t K;
  int64_t groups;
};

WS_HOST_FUNCTION(ws::mx4::quantize_interleaved);

const ws::Entry kEntries[] = {
    {"8 floor 16KiB", ws::run_variant<HostFunction, Call<8, ScaleRule::floor, 16384>>},
    {"8 even 16KiB", ws::run_variant<HostFunction, Call<8, ScaleRule::even, 16384>>},
    {"8 nearest 16KiB", ws::run_variant<HostFunction, Call<8, ScaleRule::nearest, 16384>>},
    {"8 ceil 16KiB", ws::run_variant<HostFunction, Call<8, ScaleRule::ceil, 16384>>},
    {"8 rceil 16KiB", ws::run_variant<HostFunction, Call<8, ScaleRule::rceil, 16384>>},
    {"16 floor 16KiB", ws::run_variant<HostFunction, Call<16, ScaleRule::floor, 16384>>},
    {"16 even 16KiB", ws::run_variant<HostFunction, Call<16, ScaleRule::even, 16384>>},
    {"16 nearest 16KiB", ws::run_variant<HostFunction, Call<16, ScaleRule::nearest, 16384>>},
    {"16 ceil 16KiB", ws::run_variant<HostFunction, Call<16, ScaleRule::ceil, 16384>>},
    {"16 rceil 16KiB", ws::run_variant<HostFunction, Call<16, ScaleRule::rceil, 16384>>},
    {"32 floor 16KiB", ws::run_variant<HostFunction, Call<32, ScaleRule::floor, 16384>>},
    {"32 even 16KiB", ws::run_variant<HostFunction, Call<32, ScaleRule::even, 16384>>},
    {"32 nearest 16KiB", ws::run_variant<HostFunction, Call<32, ScaleRule::nearest, 16384>>},
    {"32 ceil 16KiB", ws::run_variant<HostFunction, Call<32, ScaleRule::ceil, 16384>>},
    {"32 rceil 16KiB", ws::run_variant<HostFunction, Call<32, ScaleRule::rceil, 16384>>},
    {"64 floor 16KiB", ws::run_variant<HostFunction, Call<64, ScaleRule::floor, 16384>>},
    {"64 even 16KiB", ws::run_variant<HostFunction, Call<64, ScaleRule::even, 16384>>},
    {"64 nearest 16KiB", ws::run_variant<HostFunction, Call<64, ScaleRule::nearest, 16384>>},
    {"64 ceil 16KiB", ws::run_variant<HostFunction, Call<64, ScaleRule::ceil, 16384>>},
    {"64 rceil 16KiB", ws::run_variant<HostFunction, Call<64, ScaleRule::rceil, 16384>>},
    {"128 floor 16KiB", ws::run_variant<HostFunction, Call<128, ScaleRule::floor, 16384>>},
    {"128 even 16KiB", ws::run_variant<HostFunction, Call<128, ScaleRule::even, 16384>>},
    {"128 nearest 16KiB", ws::run_variant<HostFunction, Call<128, ScaleRule::nearest, 16384>>},
    {"128 ceil 16KiB", ws::run_variant<HostFunction, Call<128, ScaleRule::ceil, 16384>>},
    {"128 rceil 16KiB", ws::run_variant<HostFunction, Call<128, ScaleRule::rceil, 16384>>},
    {"256 floor 16KiB", ws::run_variant<HostFunction, Call<256, ScaleRule::floor, 16384>>},
    {"256 even 16KiB", ws::run_variant<HostFunction, Call<256, ScaleRule::even, 16384>>},
    {"256 nearest 16KiB", ws::run_variant<HostFunction, Call<256, ScaleRule::nearest, 16384>>},
    {"256 ceil 16KiB", ws::run_variant<HostFunction, Call<256, ScaleRule::ceil, 16384>>},
    {"256 rceil 16KiB", ws::run_variant<HostFunction, Call<256, ScaleRule::rceil, 16384>>},
    {"512 floor 16KiB", ws::run_variant<HostFunction, Call<512, ScaleRule::floor, 16384>>},
    {"512 even 16KiB", ws::run_variant<HostFunction, Call<512, ScaleRule::even, 16384>>},
    {"512 nearest 16KiB", ws::run_variant<HostFunction, Call<512, ScaleRule::nearest, 16384>>},
    {"512 ceil 16KiB", ws::run_variant<HostFunction, Call<512, ScaleRule::ceil, 16384>>},
    {"512 rceil 16KiB", ws::run_variant<HostFunction, Call<512, ScaleRule::rceil, 16384>>},
    {"1024 floor 16KiB", ws::run_variant<HostFunction, Call<1024, ScaleRule::floor, 16384>>},
    {"1024 even 16KiB", ws::run_variant<HostFunction, Call<1024, ScaleRule::even, 16384>>},
    {"1024 nearest 16KiB", ws::run_variant<HostFunction, Call<1024, ScaleRule::nearest, 16384>>},
    {"1024 ceil 16KiB", ws::run_variant<HostFunction, Call<1024, ScaleRule::ceil, 16384>>},
    {"1024 rceil 16KiB", ws::run_variant<HostFunction, Call<1024, ScaleRule::rceil, 16384>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
