// The matrix product for any GPU, sizes and layout. A block owns a tile, and fetches the next step of k into
// registers while its warps multiply this one from shared memory.
//
// A Math says how. It has the types Element (in memory), Stored (in shared memory) and Sums (a lane's), and
//   static Line store(Words)                    converts the elements of one line
//   static void multiply(Sums&, a, b)           adds one product of primitives/mma.h, from rows kPitch apart
//   static constexpr float kUnit                what a sum of 1 is worth
#pragma once

#include "gemm/problem.h"
#include "primitives/launcher.h"
#include "primitives/mma.h"

namespace ws::gemm::tiled {

constexpr int kThreads = 256, kRowLines = kStepBytes / sizeof(Line);
constexpr int kPitch =
    kStepBytes / 4 + mma::kWords;  // in words, padded so that mma::load has no bank conflict

// The Math that needs no matrix instruction.
template <class T, class Sum>
struct Plain {
  using Element = T;
  using Stored = float;
  using Sums = Array<Sum, mma::kSumCount>;
  static constexpr float kUnit = 1;

  static WS_DEVICE Line store(Words<sizeof(T)> words) {
    Array<float, 4> values;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) values[i] = widen(bit_cast<Array<T, 4>>(words)[i]);
    return bit_cast<Line>(values);
  }

  static WS_DEVICE void multiply(Sums& sums, const uint32_t* a, const uint32_t* b) {
    WS_UNROLL
    for (int i = 0; i < mma::kSumCount; ++i) {
      const uint32_t *const left = a + mma::row_of(i) * kPitch, *const right = b + mma::column_of(i) * kPitch;
      float part = 0;  // a long sum keeps more bits in two levels
      WS_UNROLL
      for (int k = 0; k < mma::kWords; ++k)
        part = fmaf(bit_cast<float>(left[k]), bit_cast<float>(right[k]), part);
      sums[i] += part;
    }
  }
};

// One operand's way from memory, through registers, into shared memory.
template <class Math, int kRows>
class TileLoader {
 public:
  using Element = typename Math::Element;
  static constexpr int kPer = kPerLine<typename Math::Stored>, kDepth = kPer * kRowLines;

  WS_DEVICE TileLoader(Operand<Element> operand, int64_t first_row, int rows, int k)
      : transposed_(sizeof(Element) == 4 && operand.transposed),
        whole_(!transposed_ && operand.pitch % kPer == 0),
        data_(operand.data + (transposed_ ? first_row : first_row * operand.pitch)),
        pitch_(operand.pitch),
        rows_(min(rows, kRows)),
        k_(k) {}

  // Rows past the end repeat the last one, and reach only sums that are dropped.
  WS_DEVICE void fetch(int step) {
    const auto fetch_with = [&](auto read) {
      WS_UNROLL
      for (int i = 0; i < kHeld; ++i) {
        const Cell cell = cell_of(i);
        held_[i] = read(min(cell.row, rows_ - 1), step * kDepth + min(cell.column, kRowLines - 1) * kPer);
      }
    };
    if (whole_ && (step + 1) * kDepth <= k_) {
      fetch_with([&](int row, int k) { return *reinterpret_cast<const Held*>(data_ + row * pitch_ + k); });
    } else if (transposed_ && (step + 1) * kDepth <= k_) {
      fetch_with([&](int row, int k) { return read_elements(data_ + k * pitch_ + row, pitch_, kPer); });
    } else {
      fetch_with([&](int row, int k) {
        return transposed_ ? read_elements(data_ + k * pitch_ + row, pitch_, k_ - k)
                           : read_elements(data_ + row * pitch_ + k, 1, k_ - k);
      });
    }
  }

  WS_DEVICE void store(Line* tile) const {
    WS_UNROLL
    for (int i = 0; i < kHeld; ++i) {
      const Cell cell = cell_of(i);
      if (kRows * kRowLines % kThreads == 0 || (cell.row < kRows && cell.column < kRowLines))
        tile[cell.row * (kPitch / 4) + cell.column] = Math::store(held_[i]);
    }
  }

 private:
  static constexpr int kHeld = ceil_div(kRows * kRowLines, kThreads), kPerWord = 4 / sizeof(Element);
  using Held = Words<kPer / kPerWord>;

  // Neighbouring threads read neighbouring addresses.
  WS_DEVICE Cell cell_of(int i) const {
    const int line = i * kThreads + thread_index() % kThreads;
    return transposed_ ? Cell{line % kRows, line / kRows} : Cell{line / kRowLines, line % kRowLines};
  }

  // Those past `count` are zeros.
  static WS_DEVICE Held read_elements(const Element* from, int64_t stride, int count) {
    Held held{};
    WS_UNROLL
    for (int i = 0; i < kPer; ++i) {
      if constexpr (kPerWord == 1) {
        if (i < count) held[i] = bit_cast<uint32_t>(from[i * stride]);
      } else {
        if (i < count) held[i / 4] |= uint32_t{from[i * stride].bits} << i % 4 * 8;
      }
    }
    return held;
  }

  bool transposed_, whole_;
  const Element* data_;
  int64_t pitch_;
  int rows_, k_;
  Held held_[kHeld];
};

template <int kM, int kN>
struct Shared {
  Line a[kM * kPitch / 4], b[kN * kPitch / 4];
  float row_scales[kM];
  Column columns[kN];
};

template <class Element, class Out>
struct Params {
  Shape shape;
  Operand<Element> a, b;
  Result<Out> result;
};

template <class Math, int kM, int kN, class Out>
WS_KERNEL(kThreads) multiply_tiles(Params<typename Math::Element, Out> params) {
  constexpr int kWarpsDown = kM > mma::kRows ? 2 : 1, kWarpsAcross = kThreads / kWarpSize / kWarpsDown;
  constexpr int kDown = kM / mma::kRows / kWarpsDown, kAcross = kN / mma::kRows / kWarpsAcross;
  static_assert(kDown * kWarpsDown * mma::kRows == kM && kAcross * kWarpsAcross * mma::kRows == kN,
                "warps share a tile evenly");
  static_assert(kM <= kThreads && kN <= kThreads, "a thread fetches one row's scale and one column's");
  constexpr bool kShortOfRegisters =
      kSame<typename Math::Stored, float> || kSame<typename Math::Stored, float16>;
  const auto& [shape, a, b, result] = params;
  Shared<kM, kN>& shared = static_shared<Shared<kM, kN>>();

  const uint32_t tiles_down = (shape.m + kM - 1) / kM, tiles_across = (shape.n + kN - 1) / kN;
  const auto block = static_cast<uint32_t>(block_index());
  const int slab = block / (tiles_down * tiles_across), batch = slab % shape.batches;
  const Cell cell = cell_at<16>(block % (tiles_down * tiles_across), tiles_down, tiles_across);
  const int top = cell.row * kM, left = cell.column * kN, rows = shape.rows_of(batch) - top;
  const int warp_top = warp_index() / kWarpsAcross * kDown * mma::kRows;
  const int warp_left = warp_index() % kWarpsAcross * kAcross * mma::kRows;

  if (thread_index() < kM)
    shared.row_scales[thread_index()] = result.row_scale(shape, batch, top + thread_index());
  if (thread_index() < kN)
    shared.columns[thread_index()] = result.column(shape, batch, left + thread_index());

  TileLoader<Math, kM> from_a(a, int64_t{batch} * shape.m + top, rows, shape.k);
  TileLoader<Math, kN> from_b(b, int64_t{batch} * shape.n + left, shape.n - left, shape.k);
  const Range steps =
      rows > 0 ? shape.template steps_of<TileLoader<Math, kM>::kDepth>(slab / shape.batches) : Range{0, 0};
  typename Math::Sums sums[kDown][kAcross] = {};
  for (int step = steps.begin - 1; step < steps.end; ++step) {
    if (step + 1 < steps.end) {
      from_a.fetch(step + 1);
      from_b.fetch(step + 1);
    }
    WS_UNROLL_BY((kShortOfRegisters ? 1 : 2))
    for (int word = 0; word < kStepBytes / 4 && step >= steps.begin; word += mma::kWords) {
      WS_UNROLL
      for (int i = 0; i < kDown * kAcross; ++i) {
        Math::multiply(
            sums[i / kAcross][i % kAcross],
            reinterpret_cast<uint32_t*>(shared.a) + (warp_top + i / kAcross * mma::kRows) * kPitch + word,
            reinterpret_cast<uint32_t*>(shared.b) + (warp_left + i % kAcross * mma::kRows) * kPitch + word);
      }
    }
    sync_block();
    if (step + 1 == steps.end) break;
    from_a.store(shared.a);
    from_b.store(shared.b);
    sync_block();
  }

  WS_UNROLL
  for (int i = 0; i < kDown * kAcross; ++i) {
    WS_UNROLL
    for (int j = 0; j < mma::kSumCount; ++j) {
      const int row = warp_top + i / kAcross * mma::kRows + mma::row_of(j);
      const int column = warp_left + i % kAcross * mma::kRows + mma::column_of(j);
      const float sum = static_cast<float>(sums[i / kAcross][i % kAcross][j]) * Math::kUnit;
      const float value = row < rows ? shared.columns[column].finish(sum, shared.row_scales[row]) : 0;
      if (top + row < shape.m && left + column < shape.n)
        result.row(shape, slab, top + row)[left + column] = narrow<Out>(value);
    }
  }
}

template <class Call, class Math, class Element, class Out>
void multiply(Shape shape, Operand<Element> a, Operand<Element> b, Result<Out> result, Launcher& launcher) {
  constexpr int kM = Call::tile_m, kN = Call::tile_n;
  static_assert(sizeof(Shared<kM, kN>) <= Call::smem_tier, "the tile does not fit its smem_tier");
  static_assert(Call::stages == 1 && Call::cluster_m * Call::cluster_n == 1,
                "only wgmma has stages and clusters");
  const int64_t tiles = int64_t{shape.batches} * shape.splits * ceil_div(shape.m, kM) * ceil_div(shape.n, kN);
  launcher.launch<multiply_tiles<Math, kM, kN, Out>>({tiles, kThreads},
                                                     Params<Element, Out>{shape, a, b, result});
}

}  // namespace ws::gemm::tiled
