// The MoE layer on FP8 weights. Gathering and the activation quantise what they write, by row or by 1 x 128,
// with the bytes that quantize_fp8_per_row and quantize_fp8_blocks would give.
#pragma once

#include "fp8/matmul.h"
#include "fp8/pieces.h"
#include "moe/layer.h"

namespace ws::moe {

using fp8::Accumulation;
using gemm::Engine;

template <class T>
struct RoundTo {
  WS_DEVICE float operator()(float value, gemm::Place) const { return widen(narrow<T>(value)); }

  WS_DEVICE gemm::Pair operator()(gemm::Pair value, gemm::Place) const {
    const uint32_t both = backend::narrow_pair(value.first, value.second, T{});
    return {widen(T{static_cast<uint16_t>(both)}), widen(T{static_cast<uint16_t>(both >> 16)})};
  }
};

// They are padded with zeros, so that each starts on 16 bytes.
template <class T, class Fp8, bool kBlocks>
struct Fp8Rows {
  int columns, pitch, blocks;
  Fp8* data;
  float* scales;

  Fp8Rows(Arena& arena, int64_t count, int columns)
      : columns(columns),
        pitch(ceil_div(columns, sizeof(Line)) * sizeof(Line)),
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

  // A tile that is one block wide knows its rows' scales.
  template <class Call, class Operands>
  static constexpr bool kTakesTilesOf =
      kBlocks && Call::engine == Engine::wgmma && Call::tile_n == gemm::kScaleBlock << Call::gated &&
      gemm::kTakesOnePass<Call, Operands, Call::gated>;
  bool takes_tiles() const { return columns % gemm::kScaleBlock == 0; }

  // As a separate pass would find the values, so that the codes do not depend on the tile.
  template <class Chain>
  static auto rounded(const Chain& chain) {
    if constexpr (kHasNarrowRange<T>) {
      return chain;
    } else {
      return chain.then(RoundTo<T>{});
    }
  }

  template <class Chain>
  auto filled_by(const Chain& chain) const {
    return gemm::Result<decltype(rounded(chain)), Fp8, 1, true>{rounded(chain), {data}, scales};
  }
};

template <class T, class Fp8, Accumulation kAccumulation>
struct Fp8Experts {
  static constexpr bool kBlocks = kAccumulation == Accumulation::block_scaled;
  using Rows = Fp8Rows<T, Fp8, kBlocks>;

  const Fp8* weights;
  const float* scales;
  int64_t scale_count;

  auto operands(const Rows& rows, const gemm::Shape& shape) const {
    return fp8::operands_of<kAccumulation>(left(rows), right(shape));
  }

  template <class Chain>
  auto start(const Chain& chain, const Rows& rows, const gemm::Shape& shape, gemm::PerColumn bias) const {
    return fp8::layer_start<kAccumulation>(chain, left(rows), right(shape), bias);
  }

  static fp8::Scaled<Fp8> left(const Rows& rows) {
    return {{rows.data, rows.pitch}, {rows.scales, 0, rows.blocks, 1}, kBlocks};
  }

  fp8::Scaled<Fp8> right(const gemm::Shape& shape) const {
    return {
        {weights, shape.k}, fp8::weight_scales(scales, scale_count, shape.groups, shape.k, kBlocks), kBlocks};
  }
};

template <class Call>
void fp8_layer(const Call& call, Launcher& launcher, Arena& arena) {
  using Experts = Fp8Experts<typename Call::out_dtype, typename Call::dtype, Call::accumulation>;
  run_layer(call, Experts{call.up, call.up_scale, call.up_scales},
            Experts{call.down, call.down_scale, call.down_scales}, launcher, arena);
}

}  // namespace ws::moe
