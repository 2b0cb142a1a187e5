// Row-wise FP8 quantisation in one pass over memory, by teams of 8 to 1024 threads that are sized to the row.
#pragma once

#include "fp8/pieces.h"
#include "shared/fp8.h"

namespace ws::fp8 {

template <class Call>
constexpr int kThreads = max(Call::team, 256);

// Of x, in elements. A Call that takes strided rows overloads this.
template <class Call>
WS_HOST_DEVICE int64_t row_pitch(const Call& call) {
  return call.K;
}

template <class Call>
WS_KERNEL(kThreads<Call>) quantize_rows(Call call) {
  using Part = Piece<typename Call::dtype, Call::whole_lines>;
  constexpr int kTeam = Call::team;
  const int64_t row = block_index() * (kThreads<Call> / kTeam) + thread_index() / kTeam;
  const int member = thread_index() % kTeam;
  const int64_t pieces = row < call.rows ? call.K / Part::kCount : 0;
  const auto* const from = call.x + row * row_pitch(call);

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
  const float scale = scale_for<typename Call::fp8_dtype>(largest), reciprocal = 1 / scale;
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
  check_dtypes<Call>();
  constexpr int kRowsPerBlock = kThreads<Call> / Call::team;
  constexpr int64_t kRowsPerLaunch = Launcher::max_blocks(kThreads<Call>) * kRowsPerBlock;
  for (int64_t first = 0; first < call.rows; first += kRowsPerLaunch) {
    Call part = call;
    part.rows = min(call.rows - first, kRowsPerLaunch);
    part.x += first * row_pitch(call);
    part.xq += first * call.K;
    part.scale += first;
    launcher.launch<quantize_rows<Call>>({ceil_div(part.rows, kRowsPerBlock), kThreads<Call>}, part);
  }
}

}  // namespace ws::fp8
