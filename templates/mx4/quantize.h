// MX4 quantisation in one pass: every value is read once, and every output byte is written once.
//
// Each thread loads 16-byte lines, and the lanes of a group reduce its largest magnitude with shuffles. The
// scale and the 4-bit codes come from integer operations on the floats' bits. FBGEMM's groups of G/2 + 1
// bytes are not aligned, so a block gathers them in shared memory and writes whole lines.
#pragma once

#include "mx4/format.h"
#include "mx4/layout.h"
#include "mx4/tile.h"
#include "primitives/launcher.h"
#include "primitives/philox.h"

namespace ws::mx4 {

template <class T, class Layout, int kThreads>
struct QuantizeParams {
  PaddedRows<const T> values;
  Layout output;
  ScaleRule scale_rule;
  const int64_t* seed;
};

// Element e of the padded rows takes the 16-bit word e % 8 of Philox block e / 8, whatever its type.
template <class T>
WS_DEVICE Line noise_for_line(int64_t seed, int64_t line) {
  constexpr int kLinesPerBlock = 8 / kPerLine<T>, kWords = 4 / kLinesPerBlock;
  Line noise = philox(seed, line / kLinesPerBlock);
  WS_UNROLL
  for (int part = 1; part < kLinesPerBlock; ++part) {
    WS_UNROLL
    for (int i = 0; i < kWords; ++i) {
      if (line % kLinesPerBlock == part) noise.words[i] = noise.words[part * kWords + i];
    }
  }
  return noise;
}

// Quantises the first `groups` groups of this block's tile into `output`.
template <Rounding kRounding, class T, class Layout, int kThreads>
WS_DEVICE void quantize_tile(const QuantizeParams<T, Layout, kThreads>& params, Layout output,
                             uint32_t groups) {
  using Shape = Tile<T, Layout::kGroupSize, kThreads>;
  constexpr int kCount = Shape::kLinesPerThread;
  constexpr int kLanesPerGroup = min(Shape::kLinesPerGroup, kWarpSize);
  constexpr int kLinesPerLane = Shape::kLinesPerGroup / kLanesPerGroup;
  const int64_t first_line = block_index() * Shape::kLines;

  Line lines[kCount];
  if (first_line + Shape::kLines <= params.values.plain_lines) {
    const Line* source = reinterpret_cast<const Line*>(params.values.data) + first_line + Shape::line(0);
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) lines[i] = load_once(source + i * kWarpSize);
  } else {
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) lines[i] = load_padded(params.values, first_line + Shape::line(i));
  }

  WS_UNROLL
  for (int first = 0; first < kCount; first += kLinesPerLane) {
    float largest = 0;
    WS_UNROLL
    for (int i = first; i < first + kLinesPerLane; ++i) {
      const auto values = unpack<T>(lines[i]);
      WS_UNROLL
      for (int j = 0; j < kPerLine<T>; ++j) largest = max_magnitude(largest, values[j]);
    }
    const uint32_t scale =
        scale_byte(max_over_lanes<kLanesPerGroup>(bit_cast<uint32_t>(largest)), params.scale_rule);
    const uint32_t group = Shape::line(first) / Shape::kLinesPerGroup;
    if (group >= groups) continue;
    if (lane_index() % kLanesPerGroup == 0) *output.scale(group) = static_cast<uint8_t>(scale);
    WS_UNROLL
    for (int i = first; i < first + kLinesPerLane; ++i) {
      Line noise{};
      if constexpr (kRounding == Rounding::stochastic) {
        noise = noise_for_line<T>(*params.seed, first_line + Shape::line(i));
      }
      uint8_t* to = output.data(group) + Shape::line(i) % Shape::kLinesPerGroup * Shape::kBytesPerLine;
      Nibbles<Layout, Shape::kBytesPerLine>::store(to, encode<T, kRounding>(lines[i], scale, noise));
    }
  }
}

// The whole block copies bytes between two places that are equally far from a line boundary.
template <int kThreads>
WS_DEVICE void copy_bytes(uint8_t* to, const uint8_t* from, int count) {
  constexpr int kLine = sizeof(Line);
  const int head = min(count, static_cast<int>(-reinterpret_cast<uintptr_t>(to) % kLine));
  const int tail = head + (count - head) / kLine * kLine;
  const int thread = thread_index();
  if (thread < head) to[thread] = from[thread];
  if (tail + thread < count) to[tail + thread] = from[tail + thread];
  WS_UNROLL_BY(1)
  for (int at = head + thread * kLine; at < tail; at += kThreads * kLine) {
    store_once(reinterpret_cast<Line*>(to + at), *reinterpret_cast<const Line*>(from + at));
  }
}

template <class T, class Layout, int kThreads>
using Staging =
    Array<Line, Tile<T, Layout::kGroupSize, kThreads>::kGroups * Layout::kGroupBytes / sizeof(Line) + 2>;

template <class T, class Layout, Rounding kRounding, int kThreads>
WS_KERNEL(kThreads) quantize_kernel(QuantizeParams<T, Layout, kThreads> params) {
  using Shape = Tile<T, Layout::kGroupSize, kThreads>;
  const int64_t first_group = block_index() * Shape::kGroups;
  const auto groups = static_cast<uint32_t>(
      min<int64_t>(params.values.lines / Shape::kLinesPerGroup - first_group, Shape::kGroups));
  const Layout output = params.output.from(first_group);
  if constexpr (Layout::kInterleaved) {
    // Groups have an odd number of bytes. Assembled in shared memory, they leave as whole lines.
    uint8_t* staged = reinterpret_cast<uint8_t*>(&static_shared<Staging<T, Layout, kThreads>>()) +
                      reinterpret_cast<uintptr_t>(output.bytes) % sizeof(Line);
    quantize_tile<kRounding>(params, Layout{staged}, Shape::kGroups);
    sync_block();
    copy_bytes<Shape::kThreads>(output.bytes, staged, groups * Layout::kGroupBytes);
  } else {
    quantize_tile<kRounding>(params, output, groups);
  }
}

template <int kThreads, class Call, class Layout>
void quantize(const Call& call, Layout output, Launcher& launcher) {
  using T = typename Call::dtype;
  const PaddedRows<const T> values(call.x, call.rows, call.K, call.groups * Layout::kGroupSize);
  launcher.launch<quantize_kernel<T, Layout, Call::rounding, kThreads>>(
      Tile<T, Layout::kGroupSize, kThreads>::grid(call.rows * call.groups),
      QuantizeParams<T, Layout, kThreads>{values, output, Call::scale_rule, call.generator});
}

template <class Call>
void quantize_interleaved(const Call& call, Launcher& launcher) {
  static_assert(kOneOf<typename Call::dtype, double, float, float16, bfloat16>,
                "MX4 takes a dtype of float64, float32, float16 or bfloat16");
  using Layout = Interleaved<Call::group_size, uint8_t>;
  // The tier sizes the tile: 16KiB gives the usual threads, in whole warps of either width.
  constexpr int kThreads = min(max(Call::smem_tier / 4096, 1), 16) * 64;
  static_assert(sizeof(Staging<typename Call::dtype, Layout, kThreads>) <= Call::smem_tier,
                "the tile does not fit its smem_tier");
  quantize<kThreads>(call, Layout{call.packed}, launcher);
}

template <class Call>
void quantize_planar(const Call& call, Launcher& launcher) {
  static_assert(kOneOf<typename Call::dtype, double, float, float16, bfloat16>,
                "MX4 takes a dtype of float64, float32, float16 or bfloat16");
  quantize<kUsualThreads>(call, Planar<uint8_t>{call.data, call.scales}, launcher);
}

}  // namespace ws::mx4
