// The arithmetic of FP8 quantisation, which the quantisers and the GEMM's epilogue share bit for bit.
#pragma once

#include "primitives/numeric.h"

namespace ws::fp8 {

// Takes this magnitude to the format's largest. A NaN stays one.
template <class Fp8>
WS_DEVICE float scale_for(float largest, float least = 1e-12f) {
  return (largest < least ? least : largest) / (kSame<Fp8, float8_e4m3fnuz> ? 240 : 448);
}

// One fused correction makes this the rounded quotient. It fails only where the guess or the scale is
// infinite.
WS_DEVICE float quotient(float value, float scale, float reciprocal) {
  const float guess = value * reciprocal, corrected = fmaf(-fmaf(guess, scale, -value), reciprocal, guess);
  return corrected == corrected ? corrected : guess;
}

}  // namespace ws::fp8
