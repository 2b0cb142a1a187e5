// An epilogue is a loop over chunks of the accumulators. Unrolled, a chain with every activation would be
// most of a kernel's code, and of its time to build. So only a short chain (gemm/epilogue/chain.h) is.
#pragma once

#include "primitives/numeric.h"

namespace ws::gemm::pipeline {

// Registers have no index, so this branches to the moves of that chunk. source(chunk, i) names an
// accumulator.
template <int kEnd, int kCount, int kFirst = 0, class Source>
WS_DEVICE Array<float, kCount> chunk_at(int index, Source source) {
  if constexpr (constexpr int kMiddle = (kFirst + kEnd) / 2; kMiddle > kFirst) {
    if (index < kMiddle) return chunk_at<kMiddle, kCount, kFirst>(index, source);
    return chunk_at<kEnd, kCount, kMiddle>(index, source);
  } else {
    Array<float, kCount> chunk;
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
#ifdef WS_SIMULATOR
      chunk[i] = source(kFirst, i);
#else  // or the compiler would select among all chunks for every value
      asm volatile("mov.f32 %0, %1;" : "=f"(chunk[i]) : "f"(source(kFirst, i)));
#endif
    }
    return chunk;
  }
}

}  // namespace ws::gemm::pipeline
