// The MoE layer on FP8 weights. Gathering and the activation quantise what they write, by row or by 1 x 128,
// with the bytes that quantize_fp8_per_row and quantize_fp8_blocks would give.
#pragma once

#include "fp8/matmul.h"
#include "fp8/pieces.h"
#include "moe/layer.h"

namespace ws::moe {

using fp8::Accumulation;
using gemm::Engine;

// They are padded with zeros, so that each starts on 16 bytes.
template <class T, class Fp8, bool kBlocks>
struct Fp8Rows {
  int pitch, blocks;
  Fp8* data;
  float* scales;

  Fp8Rows(Arena& arena, int64_t count, int columns)
      : pitch(ceil_div(columns, sizeof(Line)) * sizeof(Line)),
        blocks(kBlocks ? ceil_div(columns, gemm::kScaleBlock) : 1),
        data(arena.take<Fp8>(count * pitch)),
        scales(arena.take<float>(count * blocks)) {}

  template <int kCopies, class LineAt>
  WS_DEVICE void write(Copies<kCopies> copies, LineAt line_at) const {
    using Piece = fp8::Piece<T, true>;
    constexpr int kBlockLines = gemm::kScaleBlock / kWidth;
    const int lines = pitch / kWidth;
    const auto store = [&](const Piece& piece, int line, float scale) {
      copies.store(data, pitch, line, piece.template quantized<Fp8>(scale, 1 / scale));
    };
    if constexpr (kBlocks) {
      for (int first = 0; first < lines; first += kRowThreads) {
        const int line = first + thread_index();
        const Piece piece{line_at(line)};
        const float scale = fp8::scale_for<Fp8>(fp8::team_max<kBlockLines>(piece.max_with(0)));
        if (line >= lines) continue;
        if (line % kBlockLines == 0) copies.store(scales, blocks, line / kBlockLines, scale);
        store(piece, line, scale);
      }
    } else {
      float largest = 0;
      for (int line = thread_index(); line < lines; line += kRowThreads)
        largest = Piece{line_at(line)}.max_with(largest);
      const float scale = fp8::scale_for<Fp8>(fp8::team_max<kRowThreads>(largest));
      if (thread_index() == 0) copies.store(scales, 1, 0, scale);
      for (int line = thread_index(); line < lines; line += kRowThreads) store({line_at(line)}, line, scale);
    }
  }
};

template <class Call>
struct Fp8Experts {
  using T = typename Call::dtype;
  using Fp8 = typename Call::fp8_dtype;
  static constexpr bool kBlocks = Call::accumulation == Accumulation::block_scaled, kActivates = false;
  using Rows = Fp8Rows<T, Fp8, kBlocks>;

  const Fp8* weights;
  const float* scales;
  int64_t scale_count;

  void multiply(const gemm::Shape& shape, ExpertGroups groups, const Rows& rows,
                gemm::Result<Intermediate<T>> result, Launcher& launcher) const {
    using Mainloop =
        typename fp8::MainloopOf<Call::engine, gemm::TileOf<Call>, Fp8, Call::accumulation>::Type;
    const gemm::Operands<Fp8> operands{{rows.data, rows.pitch}, {weights, shape.k}};
    const gemm::Scales of_rows{rows.scales, 0, rows.blocks, 1};
    const gemm::Scales of_weights = fp8::weight_scales(scales, scale_count, shape.groups, shape.k, kBlocks);
    if constexpr (kBlocks) {
      gemm::launch_tiles<Call::engine, Mainloop>(shape, groups, {operands, of_rows, of_weights}, result,
                                                 launcher);
    } else {
      result.row_scales = of_rows, result.column_scales = of_weights;
      gemm::launch_tiles<Call::engine, Mainloop>(shape, groups, operands, result, launcher);
    }
  }
};

template <class Call>
void fp8_layer(const Call& call, Launcher& launcher, Arena& arena) {
  static_assert(kOneOf<typename Call::fp8_dtype, float8_e4m3fn, float8_e4m3fnuz>,
                "an FP8 layer takes an fp8_dtype of float8_e4m3fn or float8_e4m3fnuz");
  run_layer(call, Fp8Experts<Call>{call.up, call.up_scale, call.up_scales},
            Fp8Experts<Call>{call.down, call.down_scale, call.down_scales}, launcher, arena);
}

}  // namespace ws::moe
