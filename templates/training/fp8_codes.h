// An FP8 weight's rows as they lie, as the Codes of gemm/decoding/transposed.h. On Hopper, a panel is a box.
#pragma once

#include "gemm/decoding/transposed.h"
#include "primitives/warp.h"
#include "weight_only/pairs.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/decoding/transposed_hopper.h"
#endif

namespace ws::training {

template <class Fp8>
struct Fp8Codes {
  struct Decoder {
    template <class>
    using Stored = float;

    struct Panel {
      Line lines[gemm::kPanelRows * gemm::kPanelSlices];
    };

    struct Share {
      uint16_t twos[4]{};

      Share() = default;
      WS_DEVICE Share(const Panel& panel, int pair, int slice, int thread) {
        WS_UNROLL
        for (int i = 0; i < 4; ++i) {
          const uint32_t row = 2 * pair + i % 2;
          const Line& line = panel.lines[row * gemm::kPanelSlices + (slice ^ row % gemm::kPanelSlices)];
          twos[i] = reinterpret_cast<const uint16_t*>(&line)[thread + i / 2 * 4];
        }
      }

      template <class, bool>
      WS_DEVICE Words<2> word(int i) const {
        const auto bits_of = [&](int byte) {
          return bit_cast<uint32_t>(kSame<Fp8, float8_e4m3fn>
                                        ? weight_only::e4m3_of(twos[i], byte)
                                        : widen(Fp8{static_cast<uint8_t>(twos[i] >> 8 * byte)}));
        };
        return {{{bits_of(0), bits_of(1)}}};
      }
    };

    struct Held {
      WS_DEVICE Held(const Panel&, int) {}
      // Never, but the branch keeps ptxas from decoding between two wgmma instructions, which serialises
      // them.
      WS_DEVICE bool is_unusual() const { return ballot(false); }
    };
  };

  const uint8_t* data;
  int rows, columns;

  static Fp8Codes of(const uint8_t* bytes, int64_t rows, int64_t columns) {
    return {bytes, static_cast<int>(rows), static_cast<int>(columns)};
  }

  // What lies past an edge takes the last codes, and meets zeros or reaches only dropped accumulators.
  WS_DEVICE typename Decoder::Share share_at(int group, int row, int left, int thread) const {
    typename Decoder::Share share;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const uint8_t* const own = data + (int64_t{group} * rows + min(row + i % 2, rows - 1)) * columns;
      const int column = left + 2 * thread + i / 2 * 8;
      share.twos[i] = columns % 2 ? own[min(column, columns - 1)] | own[min(column + 1, columns - 1)] << 8
                                  : *reinterpret_cast<const uint16_t*>(own + min(column, columns - 2));
    }
    return share;
  }
};

}  // namespace ws::training

#ifdef WS_TARGET_SM_90A
namespace ws::gemm::pipeline {

template <class Fp8>
struct PanelLoader<training::Fp8Codes<Fp8>> {
  TensorMap map;

  static PanelLoader describe(const training::Fp8Codes<Fp8>& codes, const Shape& shape, Launcher& launcher) {
    return {map_of<Fp8>(codes.data, {codes.columns, codes.columns, codes.rows, shape.groups}, kPanelRows,
                        launcher)};
  }

  template <class Panel>
  WS_DEVICE void load(Panel& to, int group, int step, int column, Barrier& full, uint64_t policy) const {
    load_box<false>(to.lines, map, {column, step * kPanelRows, group}, full, policy, 0);
  }
};

}  // namespace ws::gemm::pipeline
#endif
