// Row-wise FP8 quantisation in one pass over memory. A team of 8 to 1024 threads, sized to the row, loads it
// into registers, reduces its largest magnitude, and converts from those registers. A reciprocal and one
// fused correction stand in for each element's division, and give the same bits.
#pragma once

#include "primitives/launcher.h"
#include "primitives/warp.h"
#include "shared/fp8.h"

namespace ws::fp8 {

template <class Call>
constexpr int kThreads = max(Call::team, 256);

// A line of a row or, if rows do not start on lines, one element.
template <class T, bool kWhole>
struct Piece {
  static constexpr int kCount = kWhole ? kPerLine<T> : 1;
  Line line{};

  WS_DEVICE void load(const T* row, int64_t index) {
    if constexpr (kWhole) {
      line = load_once(reinterpret_cast<const Line*>(row) + index);
    } else {
      line.words[0] = bit_cast<uint32_t>(widen(row[index]));
    }
  }

  WS_DEVICE Array<float, kCount> values() const {
    if constexpr (kWhole) {
      return unpack<T>(line);
    } else {
      return {{bit_cast<float>(line.words[0])}};
    }
  }

  WS_DEVICE float max_with(float largest) const {
    const auto elements = values();
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) largest = max_magnitude(largest, elements[i]);
    return largest;
  }

  template <class Fp8>
  WS_DEVICE void store(Fp8* row, int64_t index, float scale, float reciprocal) const {
    auto elements = values();
    WS_UNROLL
    for (int i = 0; i < kCount; ++i) {
      // One correction makes this the rounded quotient. It fails only where the guess is infinite, or the
      // scale.
      const float guess = elements[i] * reciprocal;
      const float quotient = fmaf(-fmaf(guess, scale, -elements[i]), reciprocal, guess);
      elements[i] = quotient == quotient ? quotient : guess;
    }
    if constexpr (kWhole) {
      Words<kCount / 4> words{};
      WS_UNROLL
      for (int i = 0; i < kCount; i += 2)
        words[i / 4] |= saturate_pair(elements[i], elements[i + 1], Fp8{}) << i % 4 * 8;
      reinterpret_cast<decltype(words)*>(row)[index] = words;
    } else {
      row[index].bits = static_cast<uint8_t>(saturate_pair(elements[0], 0, Fp8{}));
    }
  }
};

// As integers, magnitudes keep their order and a NaN beats them all.
template <int kTeam>
WS_DEVICE float team_max(float magnitude) {
  constexpr int kWarps = kTeam / kWarpSize;
  uint32_t bits = max_over_lanes<min(kTeam, kWarpSize)>(bit_cast<uint32_t>(magnitude));
  if constexpr (kWarps > 1) {
    auto& of_warps = static_shared<Array<uint32_t, 32>>();
    if (lane_index() == 0) of_warps[warp_index()] = bits;
    sync_block();
    bits = max_over_lanes<kWarps>(of_warps[warp_index() / kWarps * kWarps + lane_index() % kWarps]);
  }
  return bit_cast<float>(bits);
}

template <class Call>
WS_KERNEL(kThreads<Call>) quantize_rows(Call call) {
  using Part = Piece<typename Call::dtype, Call::whole_lines>;
  constexpr int kTeam = Call::team;
  constexpr float kLargest = kSame<typename Call::fp8_dtype, float8_e4m3fnuz> ? 240 : 448;
  const int64_t row = block_index() * (kThreads<Call> / kTeam) + thread_index() / kTeam;
  const int member = thread_index() % kTeam;
  const int64_t pieces = row < call.rows ? call.K / Part::kCount : 0;
  const auto* const from = call.x + row * call.K;

  Part held[kHeldPieces], other;
  WS_UNROLL
  for (int i = 0; i < kHeldPieces; ++i) {
    if (member + i * kTeam < pieces) held[i].load(from, member + i * kTeam);
  }
  float largest = 0;
  for (int64_t index = member + kHeldPieces * kTeam; index < pieces; index += kTeam) {
    other.load(from, index);
    largest = other.max_with(largest);
  }
  WS_UNROLL
  for (int i = 0; i < kHeldPieces; ++i) largest = held[i].max_with(largest);
  largest = team_max<kTeam>(largest);

  if (call.scale_ub && largest == largest && !(largest <= *call.scale_ub)) largest = *call.scale_ub;
  const float scale = (largest < 1e-12f ? 1e-12f : largest) / kLargest, reciprocal = 1 / scale;
  if (member == 0 && row < call.rows) call.scale[row] = scale;

  auto* const to = call.xq + row * call.K;
  WS_UNROLL
  for (int i = 0; i < kHeldPieces; ++i) {
    if (member + i * kTeam < pieces) held[i].store(to, member + i * kTeam, scale, reciprocal);
  }
  for (int64_t index = member + kHeldPieces * kTeam; index < pieces; index += kTeam) {
    other.load(from, index);
    other.store(to, index, scale, reciprocal);
  }
}

template <class Call>
void quantize_per_row(const Call& call, Launcher& launcher) {
  static_assert(kOneOf<typename Call::dtype, double, float, float16, bfloat16>,
                "row quantisation takes a dtype of float64, float32, float16 or bfloat16");
  static_assert(kOneOf<typename Call::fp8_dtype, float8_e4m3fn, float8_e4m3fnuz>,
                "row quantisation takes an fp8_dtype of float8_e4m3fn or float8_e4m3fnuz");
  constexpr int kRowsPerBlock = kThreads<Call> / Call::team;
  constexpr int64_t kRowsPerLaunch = Launcher::max_blocks(kThreads<Call>) * kRowsPerBlock;
  for (int64_t first = 0; first < call.rows; first += kRowsPerLaunch) {
    Call part = call;
    part.rows = min(call.rows - first, kRowsPerLaunch);
    part.x += first * call.K;
    part.xq += first * call.K;
    part.scale += first;
    launcher.launch<quantize_rows<Call>>({ceil_div(part.rows, kRowsPerBlock), kThreads<Call>}, part);
  }
}

}  // namespace ws::fp8
