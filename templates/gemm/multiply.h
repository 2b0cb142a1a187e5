// Runs a GEMM on the kernel that its variant names. docs/gemm.md is the manual.
//
// Split-K fills the GPU when the output has few tiles. On Hopper, a cluster adds the splits up in shared
// memory. Elsewhere, each split writes partial sums for a second pass.
#pragma once

#include "gemm/epilogue/functors.h"
#include "gemm/second_pass.h"
#include "gemm/tiled/epilogue.h"
#include "gemm/tiled/kernel.h"
#include "gemm/tiled/mainloop.h"
#ifdef WS_TARGET_SM_90A
#include "gemm/pipeline/epilogue.h"
#include "gemm/pipeline/kernel.h"
#include "gemm/pipeline/mainloop.h"
#include "gemm/pipeline/swapped.h"
#endif

namespace ws::gemm {

// A pipeline gets as many stages as fit the variant's smem_tier, up to its `stages`, if it has that axis.
template <class Call, class = void>
constexpr int kMostStages = 16;
template <class Call>
constexpr int kMostStages<Call, std::void_t<decltype(Call::stages)>> = Call::stages;

template <class Call, bool kPaired>
using TileOf = Tile<Call::tile_m, Call::tile_n, Call::smem_tier, kMostStages<Call>,
                    Call::engine == Engine::wgmma_pingpong ? 2 : 1, kPaired>;

template <class Call, class Operands, bool kPaired>
using MainloopFor = typename MainloopOf<Call::engine, TileOf<Call, kPaired>, Operands>::Type;

template <Engine kEngine, class Mainloop, class Groups, class Result, class = void>
struct KernelOf {
  using Type =
      tiled::Kernel<Scheduler<Groups, Mainloop>, Mainloop, tiled::Epilogue<typename Mainloop::Tile, Result>>;
};

#ifdef WS_TARGET_SM_90A
template <Engine kEngine, class Mainloop, class Groups, class Result>
struct KernelOf<kEngine, Mainloop, Groups, Result, IfUnswapped<kEngine>> {
  using Type = pipeline::Kernel<Scheduler<Groups, Mainloop>, Mainloop, pipeline::Epilogue<Mainloop, Result>>;
};

template <class Mainloop, class Groups, class Result>
struct KernelOf<Engine::wgmma_swapped, Mainloop, Groups, Result> {
  using Type =
      pipeline::Kernel<Scheduler<Groups, Mainloop>, Mainloop, pipeline::SwappedEpilogue<Mainloop, Result>>;
};
#endif

// The cluster that the variant asks for, or as much of it as the platform has.
template <class Call, class Mainloop>
constexpr Cluster cluster_of() {
  constexpr int kMost = Mainloop::kMostClusterBlocks, kMulticasting = Call::cluster_m * Call::cluster_n;
  static_assert(kMulticasting == 1 || (Mainloop::kMulticasts && Call::cluster_m <= 2 && Call::cluster_n <= 2),
                "only the unswapped wgmma engines multicast, to at most two blocks each way");
  static_assert(Call::splits == 1 || Mainloop::Tile::kTeams == 1, "ping-pong has no split-K");
  if (kMulticasting > 1) return {Call::cluster_m, kMulticasting <= kMost ? Call::cluster_n : 1, 1};
  return {1, 1, Call::splits <= kMost ? Call::splits : 1};
}

template <class Call, class Operands, bool kPaired, class Unpaired = MainloopFor<Call, Operands, false>>
constexpr bool kTakesOnePass = cluster_of<Call, Unpaired>().splits == Call::splits &&
                               (!kPaired || Call::tile_n % Unpaired::kPairedMultiple == 0);

// Whether one kernel can compute a GEMM of this shape with its columns paired.
template <class Call, class Operands>
constexpr bool pairs_in_kernel(const Shape& shape) {
  return kTakesOnePass<Call, Operands, true> && MainloopFor<Call, Operands, false>::can_pair(shape);
}

template <class Call, class Operands, class Groups, class Result>
void launch_tiles(Shape shape, const Groups& groups, const Operands& operands, const Result& result,
                  Launcher& launcher) {
  using Mainloop = MainloopFor<Call, Operands, Result::Epilogue::kPaired>;
  static_assert(!kSame<Groups, DepthGroups> || (Call::splits == 1 && Mainloop::Tile::kTeams == 1),
                "split-K and ping-pong need one depth for all tiles");
  shape.splits = Call::splits, shape.cluster = cluster_of<Call, Mainloop>();
  KernelOf<Call::engine, Mainloop, Groups, Result>::Type::launch(shape, groups, operands, result, launcher);
}

template <class Call, class Operands, class Groups, class Result>
void multiply_in_two_passes(Shape shape, const Groups& groups, const Operands& operands, const Result& result,
                            Launcher& launcher, Arena& arena) {
  constexpr bool kClusterAdds = cluster_of<Call, MainloopFor<Call, Operands, false>>().splits > 1;
  const int slabs = kClusterAdds ? 1 : Call::splits;
  float* const sums = arena.take<float>(int64_t{slabs} * shape.batches * shape.m * shape.n);
  Shape unpaired = shape;
  unpaired.pairing = Pairing::none, unpaired.pass_follows = true, shape.splits = slabs;
  launch_tiles<Call>(unpaired, groups, operands, accumulators().into(sums), launcher);
  using Pass = SecondPass<Groups, Result>;
  const Pass pass{shape, groups, sums, result};
  launcher.launch<finish_rows<Pass>>(as_dependent({pass.blocks(), Pass::kThreads}), pass);
}

// For a host function that runs several GEMMs with the tile of its Call.
template <class Call, class Operands, class Groups, class Result>
void multiply(Shape shape, const Groups& groups, const Operands& operands, const Result& result,
              Launcher& launcher, Arena& arena) {
  using Unpaired = MainloopFor<Call, Operands, false>;
  static_assert(!kSame<Unpaired, void>,
                "this engine has no mainloop for these operands: take their own tile set");
  if constexpr (!kSame<Unpaired, void> && !kSame<Result, Refused>) {
    constexpr bool kPaired = Result::Epilogue::kPaired;
    constexpr bool kOnePass = kTakesOnePass<Call, Operands, kPaired>;
    shape.pairing = result.epilogue.pairing();
    if (kPaired && (shape.n % 2 || shape.pairing == Pairing::none))
      return launcher.refuse("paired columns need an even N, and halves or neighbours");
    if constexpr (kOnePass) {
      if (!kPaired || Unpaired::can_pair(shape))
        return launch_tiles<Call>(shape, groups, operands, result, launcher);
    }
    if constexpr (!kOnePass || (kPaired && !Unpaired::kAlwaysPairs))
      multiply_in_two_passes<Call>(shape, groups, operands, result, launcher, arena);
  }
}

/// Multiplies each group's rows of A by its B. The call has a GEMM tile set, and the sizes M, N and K.
template <class Call, class Operands, class Groups, class Result>
void multiply(const Call& call, const Groups& groups, const Operands& operands, const Result& result,
              Launcher& launcher, Arena& arena) {
  const Shape shape{Groups::kOwnBatches ? groups.count : 1, groups.count, static_cast<int>(call.M),
                    static_cast<int>(call.N), static_cast<int>(call.K)};
  multiply<Call>(shape, groups, operands, result, launcher, arena);
}

/// The same for one A and one B.
template <class Call, class Operands, class Result>
void multiply(const Call& call, const Operands& operands, const Result& result, Launcher& launcher,
              Arena& arena) {
  multiply(call, batched(1), operands, result, launcher, arena);
}

}  // namespace ws::gemm
