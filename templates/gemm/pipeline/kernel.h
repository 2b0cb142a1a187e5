// The matrix product on Hopper: a persistent, warp-specialised kernel with as many blocks on each
// multiprocessor as its smem_tier leaves room for.
//
//   warp 0           the producer: keeps a ring of shared-memory stages filled by TMA, from tile to tile
//   warp 1           fetches what the next tile's epilogue needs, and finds the tile after that
//   warps 2 and 3    clear idle rows
//   the others       one or two consumer warpgroups: multiply with wgmma, and run the epilogue
//
// Loads run ahead of the tensor cores by the depth of the ring, and a tile's stores overlap the next tile's
// products. The kernel owns the roles and the barriers, and three policies own the rest.
//
//   Scheduler   says which tile is next: see gemm/scheduler.h
//   Mainloop    has the types Tile, Stage and Sums, and the depth of a step, kDepth
//               describe(shape, arguments, launcher)            makes its Params on the host
//               prefetch(params)                                one thread, at the start
//               load(params, shape, work, producer)             warp 0
//               is_idle(shape, work, warp)                      nothing of this warpgroup's would be kept
//               prepare(params, shape, work, warp), and then
//               multiply(consumer, steps, warp, sums)           an object in each consumer warp
//   Epilogue    has the type Shared, and describe() as above
//               load(params, shape, work, shared)               warp 1
//               clear(params, shape, batch, rows)               warps 2 and 3
//               prepare(work), write(sums) and at last drain()  an object in each consumer warp
#pragma once

#include "gemm/early.h"
#include "gemm/pipeline/ring.h"
#include "gemm/scheduler.h"

namespace ws::gemm::pipeline {

template <class Kernel>
WS_CLUSTER_KERNEL(Kernel::kThreads, Kernel::kResident, Kernel::Tile::kCluster)
multiply_tiles(const __grid_constant__ typename Kernel::Params params) {
  dynamic_shared<Kernel>()->run(params);
}

// An object of this class is a block's shared memory.
template <class Scheduler, class Mainloop, class Epilogue>
class Kernel {
 public:
  using Tile = typename Mainloop::Tile;
  static constexpr int kConsumers = kConsumerWarps<Tile>, kThreads = kGroupThreads + kConsumers * kWarpSize;
  static constexpr int kResident = kSharedBytes / (Tile::kSmemTier + kReservedBytes);

  struct Params {
    typename Mainloop::Params mainloop;
    typename Epilogue::Params epilogue;
    Shape shape;
    typename Scheduler::Params groups;
  };

  static void launch(const Shape& shape, const typename Scheduler::Params& groups,
                     const typename Mainloop::Arguments& operands, const typename Epilogue::Arguments& result,
                     Launcher& launcher) {
    static_assert(sizeof(Kernel) <= Tile::kSmemTier);
    const int64_t units = Scheduler::most_units(shape, groups);
    if (units == 0 || launcher.is_sizing()) return;
    const Params params{Mainloop::describe(shape, operands, launcher),
                        Epilogue::describe(shape, result, launcher), shape, groups};
    // As few clusters as need no more rounds, if the count of units is known here.
    const int64_t most = min(units, kResident * launcher.multiprocessors() / Tile::kCluster);
    const int64_t clusters = groups.is_full() ? ceil_div(units, ceil_div(units, most)) : most;
    launch_clusters<multiply_tiles<Kernel>, Tile::kCluster>(
        launcher, early({clusters * Tile::kCluster, kThreads, sizeof(Kernel)}), params);
  }

  WS_DEVICE void run(const Params& params) {
    constexpr int kHelpers = kGroupThreads / kWarpSize;
    constexpr bool kShortOfRegisters = kFirstRegisters < 256;
    const int warp = shuffle(warp_index(), 0);  // which tells the compiler that all lanes agree
    if (thread_index() == 0) {
      Mainloop::prefetch(params.mainloop);
      init();
    }
    sync_block();
    if (Tile::kCluster > 1) sync_cluster();
    // The blocks of another product would crowd onto the multiprocessors that have room first.
    await_earlier_kernels(kResident == 1 || params.shape.pass_follows);

    if (warp < kHelpers) {
      if constexpr (kShortOfRegisters) shed_registers<kHelperRegisters>();
      if (warp == 0) {
        produce(params);
      } else if (warp == 1) {
        load_for_epilogue(params);
      } else {
        clear_idle_rows(params, warp - 2);
      }
    } else {
      if constexpr (kShortOfRegisters) claim_registers<kConsumerRegisters>();
      consume(params, warp - kHelpers);
    }
    // No block may leave while another can still arrive at its barriers.
    if (Tile::kCluster > 1) sync_cluster();
  }

 private:
  using Stage = typename Mainloop::Stage;
  static constexpr int kBarrierPair = 2 * sizeof(Barrier);
  static constexpr int kRoom =
      Tile::kSmemTier - int{sizeof(typename Epilogue::Shared) + sizeof(Work)} - 2 * kBarrierPair;
  static constexpr int kStages = min(Tile::kMostStages, kRoom / int{sizeof(Stage) + kBarrierPair});
  // The warpgroups start with equal shares of the registers, in steps of 8, and the consumers then take more.
  static constexpr int kGroups = kThreads / kGroupThreads, kHelperRegisters = 40;
  static constexpr int kFirstRegisters = kRegisterFile / (kResident * kThreads) / 8 * 8;
  static constexpr int kConsumerRegisters =
      (kGroups * kFirstRegisters - kHelperRegisters) / (kGroups - 1) / 8 * 8;

  static_assert(kStages >= 2, "the smem_tier must hold two stages");
  static_assert(sizeof(Stage) % kBoxAlignment == 0,
                "each stage, and the epilogue after them, starts with a box");
  static_assert(Tile::kM == kGroupRows || Tile::kM == 2 * kGroupRows, "one or two warpgroups multiply");
  static_assert(Tile::kCluster <= 2);

  WS_DEVICE void init() {
    if (shared_address(this) % kBoxAlignment) trap();
    barriers_.init(kConsumers * Tile::kCluster);
    epilogue_full_.init(kWarpSize);
    epilogue_empty_.init(kConsumers * kWarpSize);
    publish_barriers();
  }

  WS_DEVICE void produce(const Params& params) {
    Producer<Stage, kStages> producer(stages_, barriers_);
    Scheduler tiles(params.shape, params.groups);
    for (Work work; tiles.next(work);) Mainloop::load(params.mainloop, params.shape, work, producer);
  }

  WS_DEVICE void load_for_epilogue(const Params& params) {
    Scheduler tiles(params.shape, params.groups);
    Work work;
    for (uint32_t parity = 1, more = tiles.next(work); more; parity ^= 1) {
      epilogue_empty_.wait(parity);
      Epilogue::load(params.epilogue, params.shape, work, epilogue_);
      more = tiles.next(work);
      if (lane_index() == 0) next_ = more ? work : Work{};
      epilogue_full_.arrive();
    }
  }

  WS_DEVICE void clear_idle_rows(const Params& params, int index) {
    const Scheduler tiles(params.shape, params.groups);
    tiles.for_idle_rows(2 * block_index() + index, 2 * block_count(), [&](int batch, Range rows) {
      Epilogue::clear(params.epilogue, params.shape, batch, rows);
    });
  }

  WS_DEVICE void consume(const Params& params, int warp) {
    Consumer<Stage, kStages, Tile::kCluster> consumer(stages_, barriers_);
    Epilogue epilogue(params.epilogue, params.shape, epilogue_, warp);
    Mainloop mainloop;
    Work work;
    if (!Scheduler(params.shape, params.groups).next(work)) return;
    mainloop.prepare(params.mainloop, params.shape, work, warp);
    uint32_t parity = 0;
    // The next tile's first loads are under way during this one's epilogue.
    const auto turn_to_next = [&] {
      epilogue_full_.wait(parity);
      work = next_;
      if (work.steps.size()) mainloop.prepare(params.mainloop, params.shape, work, warp);
    };
    // The shuffle and the ballot tell the compiler that all lanes agree.
    for (int steps; (steps = shuffle(work.steps.size(), 0)); parity ^= 1) {
      if (ballot(Mainloop::is_idle(params.shape, work, warp))) {
        consumer.skip(steps);
        turn_to_next();
      } else {
        typename Mainloop::Sums sums;
        epilogue.prepare(work);
        mainloop.multiply(consumer, steps, warp, sums);
        turn_to_next();
        epilogue.write(sums);
      }
      epilogue_empty_.arrive();
    }
    epilogue.drain();
  }

  Stage stages_[kStages];
  typename Epilogue::Shared epilogue_;
  Work next_;  // with no steps after the last tile
  StageBarriers<kStages> barriers_;
  Barrier epilogue_full_, epilogue_empty_;
};

}  // namespace ws::gemm::pipeline
