// FP8 quantisation with a scale for each block of 1 x 128 or 128 x 128 elements, in one pass over memory. A
// team of 8 or 512 threads takes a block. Neighbouring teams take neighbouring blocks, so that accesses
// coalesce.
#pragma once

#include "fp8/pieces.h"
#include "shared/gemm.h"

namespace ws::fp8 {

template <class Call>
struct BlockTeam {
  static constexpr int kSize = Call::block_rows == 1 ? 8 : 512, kThreads = max(kSize, 256),
                       kTeams = kThreads / kSize;
};

template <class Call>
WS_KERNEL(BlockTeam<Call>::kThreads) quantize_blocks(Call call) {
  using Part = Piece<typename Call::dtype, Call::whole_lines>;
  using Team = BlockTeam<Call>;
  constexpr int kAcross = gemm::kScaleBlock / Part::kCount, kHeld = Call::block_rows * kAcross / Team::kSize;
  // A thread's pieces lie side by side in a block of one row, and below each other in a square one.
  constexpr int kRowStep = Team::kSize / kAcross, kPieceStep = Team::kSize % kAcross;
  static_assert(Call::block_rows == 1 || (kPieceStep == 0 && Call::block_rows % kRowStep == 0),
                "a team shares a block evenly");

  // The spec's check lets blocks be counted in 32 bits, where division is quick.
  const auto across = static_cast<uint32_t>(call.across), down = static_cast<uint32_t>(call.down);
  const uint32_t block = static_cast<uint32_t>(block_index()) * Team::kTeams + thread_index() / Team::kSize,
                 band = block / across;
  const int member = thread_index() % Team::kSize;
  const int64_t batch = band / down, row = int64_t{band % down} * Call::block_rows + member / kAcross;
  const int64_t piece = int64_t{block % across} * kAcross + member % kAcross;
  const int64_t pieces = batch < call.batches ? call.K / Part::kCount : 0;
  const auto exists = [&](int i) { return row + i * kRowStep < call.R && piece + i * kPieceStep < pieces; };

  Part held[kHeld];
  WS_UNROLL
  for (int i = 0; i < kHeld; ++i) {
    if (exists(i))
      held[i].load(call.x + batch * call.x_strides[0] + (row + i * kRowStep) * call.x_strides[1],
                   piece + i * kPieceStep);
  }
  float largest = 0;
  WS_UNROLL
  for (int i = 0; i < kHeld; ++i) largest = held[i].max_with(largest);
  const float scale = scale_for<typename Call::fp8_dtype>(team_max<Team::kSize>(largest)),
              reciprocal = 1 / scale;
  if (member == 0 && batch < call.batches) call.scale[block] = scale;
  WS_UNROLL
  for (int i = 0; i < kHeld; ++i) {
    if (exists(i))
      held[i].store(call.xq + (batch * call.R + row + i * kRowStep) * call.K, piece + i * kPieceStep, scale,
                    reciprocal);
  }
}

template <class Call>
void quantize_in_blocks(const Call& call, Launcher& launcher) {
  check_dtypes<Call>();
  using Team = BlockTeam<Call>;
  launcher.launch<quantize_blocks<Call>>(
      {ceil_div(call.batches * call.down * call.across, Team::kTeams), Team::kThreads}, call);
}

}  // namespace ws::fp8
