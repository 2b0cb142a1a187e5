// MX4 dequantisation. Writing the values is most of the traffic, so each thread produces whole 16-byte lines,
// and the small packed side is read bytewise through the L1 cache, at any alignment. A code becomes a float
// by a shift, a mask and two multiplications, with no table.
#pragma once

#include "mx4/format.h"
#include "mx4/layout.h"
#include "mx4/tile.h"
#include "primitives/launcher.h"

namespace ws::mx4 {

template <class T, class Layout>
struct DequantizeParams {
  Layout input;
  PaddedRows<T> values;
};

template <class T, class Layout>
WS_KERNEL((Tile<T, Layout::kGroupSize>::kThreads)) dequantize_kernel(DequantizeParams<T, Layout> params) {
  using Shape = Tile<T, Layout::kGroupSize>;
  constexpr int kCount = Shape::kLinesPerThread;
  const int64_t first_line = block_index() * Shape::kLines;
  const Layout input = params.input.from(block_index() * Shape::kGroups);

  const auto decode_line = [&](uint32_t line) {
    const uint32_t group = line / Shape::kLinesPerGroup;
    const uint8_t* from = input.data(group) + line % Shape::kLinesPerGroup * Shape::kBytesPerLine;
    return pack<T>(
        decode<kPerLine<T>>(Nibbles<Layout, Shape::kBytesPerLine>::load(from), *input.scale(group)));
  };

  if (first_line + Shape::kLines <= params.values.plain_lines) {
    Line lines[kCount];
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) lines[i] = decode_line(Shape::line(i));
    Line* target = reinterpret_cast<Line*>(params.values.data) + first_line + Shape::line(0);
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) store_once(target + i * kWarpSize, lines[i]);
  } else {
    WS_UNROLL_BY(1)
    for (int i = 0; i < kCount && first_line + Shape::line(i) < params.values.lines; ++i) {
      store_padded(params.values, first_line + Shape::line(i), decode_line(Shape::line(i)));
    }
  }
}

template <class Call, class Layout>
void dequantize(const Call& call, Layout input, Launcher& launcher) {
  static_assert(kOneOf<typename Call::dtype, double, float, float16, bfloat16>,
                "MX4 takes a dtype of float64, float32, float16 or bfloat16");
  using T = typename Call::dtype;
  const PaddedRows<T> values(call.values, call.rows, call.K, call.groups * Layout::kGroupSize);
  launcher.launch<dequantize_kernel<T, Layout>>(Tile<T, Layout::kGroupSize>::grid(call.rows * call.groups),
                                                DequantizeParams<T, Layout>{input, values});
}

template <class Call>
void dequantize_interleaved(const Call& call, Launcher& launcher) {
  dequantize(call, Interleaved<Call::group_size, const uint8_t>{call.packed}, launcher);
}

template <class Call>
void dequantize_planar(const Call& call, Launcher& launcher) {
  dequantize(call, Planar<const uint8_t>{call.data, call.scales}, launcher);
}

}  // namespace ws::mx4
