// The FP8 batched product with row-wise scales: a mainloop for each engine, on the kernels of gemm/.
//
// Row and column scales factor out of the sum, so the mainloop multiplies raw bytes and the epilogue scales
// once. Hopper's FP8 units keep about 14 bits of a sum: unless the caller accepts that, each step is promoted
// to float32. A GPU without FP8 units widens the bytes to float16 with a few bit operations, on their way
// into shared memory.
#pragma once

#include "gemm/multiply.h"

namespace ws::fp8 {

using gemm::Engine;
using gemm::tiled::kPitch;

template <Engine kEngine, class T, bool kFast>
struct Math;

// FP8 units keep about 14 bits of a sum, so each instruction's result is added outside them.
template <class T, bool kFast>
struct Math<Engine::mma, T, kFast> {
  using Element = T;
  using Stored = T;
  using Sums = mma::Sums;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<4> words) { return bit_cast<Line>(words); }

  static WS_DEVICE void multiply(Sums& sums, const uint32_t* a, const uint32_t* b) {
    Sums part{};
    mma::multiply_add<T>(part, mma::load(a, kPitch), mma::load(b, kPitch));
    sums += part;
  }
};

// An FP8 byte's bits, moved under float16's sign, are its value over a power of two, denormals included.
template <class T, bool kFast>
struct Math<Engine::mma16, T, kFast> {
  using Element = T;
  using Stored = float16;
  using Sums = mma::Sums;
  static constexpr bool kFnuz = kSame<T, float8_e4m3fnuz>;
  static constexpr float kUnit = kFnuz ? 0x1p14f : 0x1p16f;

  // From the high byte of each half of the word.
  static WS_DEVICE uint32_t widen_pair(uint32_t word) {
    const uint32_t signs = word & 0x80008000, magnitudes = (word & 0x7F007F00) >> 1;
    const uint32_t nans =
        kFnuz ? (signs & ~(magnitudes + 0x7FFF7FFF)) / 0x8000 * 0x7E00 : (magnitudes + 0x800080) & 0x40004000;
    return signs | magnitudes | nans;
  }

  static WS_DEVICE Line store(Words<2> words) {
    return {
        {widen_pair(words[0] << 8), widen_pair(words[0]), widen_pair(words[1] << 8), widen_pair(words[1])}};
  }

  static WS_DEVICE void multiply(Sums& sums, const uint32_t* a, const uint32_t* b) {
    mma::multiply_add<float16>(sums, mma::load(a, kPitch), mma::load(b, kPitch));
  }
};

template <class T, bool kFast>
struct Math<Engine::plain, T, kFast> : gemm::tiled::Plain<T, float> {};

#ifdef WS_TARGET_SM_90A
template <class T>
struct Math<Engine::wgmma, T, true> : gemm::pipeline::FastAccumulation<T> {};

// Adds each step's products to FP32 registers. One warpgroup does so while the other has the tensor cores.
template <class T>
struct Math<Engine::wgmma, T, false> {
  using Loaded = T;
  static constexpr int kPlanes = 1;

  template <class Consumer, int kCount>
  static WS_DEVICE void multiply(Consumer& consumer, int steps, Array<float, kCount>& sums) {
    using namespace hopper;
    constexpr int kPart = min(kCount, 64);  // as many as the registers leave room for
    sums = {};
    for (int step = 0; step < steps; ++step) {
      const auto [a, b] = consumer.wait();
      WS_UNROLL
      for (int first = 0; first < kCount; first += kPart) {
        Array<float, kPart> part;
        begin_products();
        WS_UNROLL
        for (int slice = 0; slice < kSlices; ++slice) {
          hopper::multiply(part, descriptor(a, slice), descriptor(b[0] + 2 * first * kRowLines, slice), slice,
                           T{});
        }
        commit_products();
        finish_products(part);
        if (first + kPart == kCount) consumer.release();
        WS_UNROLL
        for (int i = 0; i < kPart; ++i) sums[first + i] += part[i];
      }
    }
  }
};
#endif

template <class Call>
void rowwise_batched(const Call& call, Launcher& launcher, Arena& arena) {
  static_assert(kOneOf<typename Call::dtype, float8_e4m3fn, float8_e4m3fnuz>,
                "the FP8 product takes a dtype of float8_e4m3fn or float8_e4m3fnuz");
  static_assert(kOneOf<typename Call::bias_dtype, float, bfloat16>,
                "the FP8 product takes a bias_dtype of float32 or bfloat16");
  using T = typename Call::dtype;
  constexpr bool kFast = Call::use_fast_accum && Call::engine == Engine::wgmma;
  const gemm::Bias bias{call.bias, call.bias_rank == 2 ? call.N : 0,
                        kSame<typename Call::bias_dtype, bfloat16>};
  gemm::multiply<Math<Call::engine, T, kFast>>(
      call, call.B, call.valid_rows, gemm::Operand<T>{call.xq, call.K}, {call.wq, call.K},
      gemm::Result<bfloat16>{call.y, call.x_scale, call.w_scale, bias}, launcher, arena);
}

}  // namespace ws::fp8
