// The matrix product on Hopper: a persistent, warp-specialised kernel with one block on each multiprocessor.
//
//   warp 0           the producer: keeps a ring of shared-memory stages filled by TMA, from tile to tile
//   warp 1           fetches the next tile's column scales and bias
//   warps 2 and 3    clear idle rows
//   the others       one or two consumer warpgroups: multiply with wgmma, and run the epilogue
//
// Loads run ahead of the tensor cores by the depth of the ring, and a tile's stores overlap the next tile's
// products. Two blocks of a cluster can multicast the operand that they share, which halves its traffic from
// the L2 cache.
//
// A Math is the mainloop. It has the type Loaded of the operands, the count kPlanes of B's parts, and
// multiply(consumer, steps, sums).
#pragma once

#include "gemm/epilogue.h"

namespace ws::gemm::pipeline {

template <class Out>
struct Params {
  TensorMap a, b, out;
  Shape shape;
  Result<Out> result;
  int a_rows;  // that a stage receives
};

template <class Tile, class Math, class Out>
struct Block {
  static constexpr int kDepth = kStepBytes / sizeof(typename Math::Loaded);
  using Tiles = Schedule<Tile, kDepth>;

  Stage<Tile, Math::kPlanes> stages[Tile::kStages];
  StoreBuffer store_buffers[Tile::kConsumerWarps];
  Column columns[Tile::kN];
  StageBarriers<Tile> barriers;
  Barrier columns_full, columns_empty;

  WS_DEVICE void init() {
    if (shared_address(this) % kBoxAlignment) trap();
    barriers.init();
    columns_full.init(kWarpSize);
    columns_empty.init(Tile::kConsumerWarps * kWarpSize);
    publish_barriers();
  }

  WS_DEVICE void produce(const Params<Out>& params) {
    constexpr uint16_t kAll = (1 << Tile::kCluster) - 1;
    const int a_first = Tiles::cluster_rank().column * (Tile::kM / Tile::kClusterN);
    const int b_first = Tiles::cluster_rank().row * (Tile::kN / Tile::kClusterM);
    const int bytes = params.a_rows * kRowBytes + sizeof(stages[0].b);
    PipelineState<Tile::kStages> state;
    Tiles tiles(params.shape);
    for (Work work; tiles.next(work);) {
      const uint64_t a_policy = cache_policy(false),
                     b_policy = cache_policy(work.rows <= Tile::kM * Tile::kClusterM);
      for (int step = work.steps.begin; step < work.steps.end; ++step, state.advance()) {
        barriers.empty[state.stage].wait(state.parity ^ 1);
        if (!elected()) continue;
        auto& stage = stages[state.stage];
        Barrier& full = barriers.full[state.stage];
        full.arrive_expecting(bytes);
        WS_UNROLL
        for (int plane = 0; plane < Math::kPlanes; ++plane) {
          const Corner corner{step * kDepth, work.left + b_first, work.batch * Math::kPlanes + plane};
          load_box<(Tile::kClusterM > 1)>(stage.b[plane] + b_first * kRowLines, params.b, corner, full,
                                          b_policy, kAll);
        }
        const Corner corner{step * kDepth, work.top + a_first, work.batch};
        load_box<(Tile::kClusterN > 1)>(stage.a + a_first * kRowLines, params.a, corner, full, a_policy,
                                        kAll);
      }
    }
  }

  WS_DEVICE void load_columns(const Params<Out>& params) {
    uint32_t parity = 1;
    Tiles tiles(params.shape);
    for (Work work; tiles.next(work); parity ^= 1) {
      columns_empty.wait(parity);
      WS_UNROLL_BY(2)
      for (int i = 0; i < Tile::kN; i += kWarpSize) {
        columns[i + lane_index()] =
            params.result.column(params.shape, work.batch, work.left + i + lane_index());
      }
      columns_full.arrive();
    }
  }

  WS_DEVICE void consume(const Params<Out>& params, int warp) {
    Consumer<Tile, Math::kPlanes> consumer(stages, barriers, warp / (kGroupThreads / kWarpSize));
    Epilogue<Out> epilogue(params.shape, params.result, params.out, store_buffers[warp]);
    uint32_t parity = 0;
    Tiles tiles(params.shape);
    for (Work work; tiles.next(work); parity ^= 1) {
      epilogue.prepare(work, warp);
      Sums<Tile::kN> sums;
      Math::multiply(consumer, work.steps.end - work.steps.begin, sums);
      columns_full.wait(parity);
      epilogue.write(sums, columns);
      columns_empty.arrive();
    }
    epilogue.drain();
  }
};

template <class Tile, class Math, class Out>
WS_CLUSTER_KERNEL(Tile::kThreads, Tile::kCluster) multiply_tiles(const __grid_constant__ Params<Out> params) {
  constexpr int kHelpers = kGroupThreads / kWarpSize;
  constexpr bool kShortOfRegisters = Tile::kThreads > 256;
  auto& block = *dynamic_shared<Block<Tile, Math, Out>>();
  const int warp = shuffle(warp_index(), 0);  // which tells the compiler that all lanes agree
  if (thread_index() == 0) {
    prefetch_map(params.a);
    prefetch_map(params.b);
    block.init();
  }
  sync_block();
  if (Tile::kCluster > 1) sync_cluster();

  if (warp < kHelpers) {
    if constexpr (kShortOfRegisters) shed_registers<40>();
    if (warp == 0) {
      block.produce(params);
    } else if (warp == 1) {
      block.load_columns(params);
    } else {
      clear_idle_rows(params.shape, params.result, 2 * block_index() + warp - 2, 2 * block_count());
    }
  } else {
    if constexpr (kShortOfRegisters) claim_registers<232>();
    block.consume(params, warp - kHelpers);
  }
  // No block may leave while another can still arrive at its barriers.
  if (Tile::kCluster > 1) sync_cluster();
}

// The operands' rows start on lines, and are not transposed. B has Math::kPlanes slabs for each batch.
template <class Call, class Math, class Element, class Out>
void multiply(Shape shape, Operand<Element> a, Operand<Element> b, Result<Out> result, Launcher& launcher) {
  using Tile = pipeline::Tile<Call::tile_m, Call::tile_n, Call::stages, Call::cluster_m, Call::cluster_n>;
  using Loaded = typename Math::Loaded;
  constexpr int kBytes = sizeof(Block<Tile, Math, Out>);
  static_assert(kBytes <= Call::smem_tier, "the stages do not fit their smem_tier");
  const int64_t slabs = int64_t{shape.batches} * shape.splits;
  const int64_t units =
      slabs * ceil_div(shape.m, Tile::kM * Tile::kClusterM) * ceil_div(shape.n, Tile::kN * Tile::kClusterN);
  if (units == 0 || launcher.is_sizing()) return;

  // The rows that a short A leaves out keep whatever shared memory held. They reach only rows that are
  // dropped.
  const int a_rows = Tile::kClusterN > 1 ? Tile::kM : min(Tile::kM, shape.m);
  const Params<Out> params{
      map_of<Loaded>(a.data, {shape.k, a.pitch, shape.m, shape.batches}, a_rows / Tile::kClusterN, launcher),
      map_of<Loaded>(b.data, {shape.k, b.pitch, shape.n, shape.batches * Math::kPlanes},
                     Tile::kN / Tile::kClusterM, launcher),
      has_whole_lines<Out>(shape)
          ? map_of<Out>(result.data, {shape.n, shape.n, shape.m, slabs}, kWarpRows, launcher)
          : TensorMap{},
      shape,
      result,
      a_rows};
  // As few clusters as need no more rounds, if the count of units is known here.
  const int64_t most = min(units, launcher.multiprocessors() / Tile::kCluster);
  const int64_t clusters = shape.valid_rows ? most : ceil_div(units, ceil_div(units, most));
  launch_clusters<multiply_tiles<Tile, Math, Out>, Tile::kCluster>(
      launcher, {clusters * Tile::kCluster, Tile::kThreads, kBytes}, params);
}

}  // namespace ws::gemm::pipeline
