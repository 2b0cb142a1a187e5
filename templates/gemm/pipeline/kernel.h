// The GEMM on Hopper: a persistent, warp-specialised kernel with as many blocks on each SM as its smem_tier
// leaves room for.
//
//   warps 0 to 2  the producers, which keep a ring of shared-memory stages filled by TMA, from tile to tile.
//                 Then one for each team, which stages the operands of its epilogue, and finds its next tile
//   warp 3        sets up the barriers, and clears idle rows
//   the others    one team of up to three consumer warpgroups, or two of one: multiply, and run the epilogue
//
// Loads run ahead of the tensor cores by the depth of the ring, and a tile's stores overlap the next tile's
// mainloop. With two teams, so does its whole epilogue. The kernel owns the roles, the barriers and the
// clusters, which are set at the launch. Three policies own the rest.
//
//   Scheduler   says which tile is next: see gemm/scheduler.h
//   Mainloop    has the types Tile, Stage and Accumulators, a team's kWarps, and a step's kDepth
//     describe(shape, arguments, launcher)            makes its Params, which have prefetch()
//     Loads(params, shape, work)                      a tile's copies: bytes() and start(stage, step, full)
//     is_idle(shape, work, warp)                      nothing of this warpgroup's would be kept
//     prepare(params, shape, work, warp), and then
//     multiply(consumer, steps, warp, accumulators)   of an object in each consumer warp
//   Epilogue    has the types Result and Buffers, and describe() as above
//     has_output(staged, shape, warp), write(staged, accumulators, warp), and at last drain()
#pragma once

#include "gemm/dependent_launch.h"
#include "gemm/epilogue/chain.h"
#include "gemm/pipeline/split_k.h"
#include "gemm/scheduler.h"

namespace ws::gemm::pipeline {

template <class Kernel>
WS_CLUSTER_KERNEL(Kernel::kThreads, Kernel::kResident) multiply_tiles(const __grid_constant__ typename Kernel::Params params) {
  dynamic_shared<Kernel>()->run(params);
}

// An object of this class is a block's shared memory.
template <class Scheduler, class Mainloop, class Epilogue>
class Kernel {
 public:
  using Tile = typename Mainloop::Tile;
  using Result = typename Epilogue::Result;
  static constexpr int kTeams = Tile::kTeams, kWarps = Mainloop::kWarps,
                       kThreads = kGroupThreads + kTeams * kWarps * kWarpSize;
  static constexpr int kResident = kSharedBytes / (Tile::kSmemTier + kReservedBytes);

  struct Params {
    Shape shape;
    typename Scheduler::Params schedule;
    typename Mainloop::Params mainloop;
    typename Epilogue::Params epilogue;
  };

  static void launch(const Shape& shape, const typename Scheduler::Groups& groups,
                     const typename Mainloop::Arguments& operands, const Result& result, Launcher& launcher) {
    static_assert(sizeof(Kernel) <= Tile::kSmemTier, "the tile does not fit its smem_tier");
    const int64_t units = Scheduler::most_units(shape, groups, launcher);
    const int size = shape.cluster.size(), splits = shape.cluster.splits;
    if (splits > 1 && Splits::count(kWarps, splits) * sizeof(Splits) > sizeof(stages_))
      return launcher.refuse("the ring cannot hold the accumulators of this many splits");
    if (units == 0 || launcher.is_sizing()) return;
    const Params params{shape, Scheduler::describe(shape, groups),
                        Mainloop::describe(shape, operands, launcher),
                        Epilogue::describe(shape, result, launcher)};
    const int64_t most = splits > 1 ? units
                                    : min(units, resident_clusters<multiply_tiles<Kernel>>(
                                                     launcher, size, kResident, kThreads, sizeof(Kernel)));
    // As few clusters as need no more rounds, if the count of units is known here.
    const int64_t clusters = groups.is_full() ? ceil_div(units, ceil_div(units, most)) : most;
    launch_clusters<multiply_tiles<Kernel>>(
        launcher, as_dependent({clusters * size, kThreads, sizeof(Kernel)}), size, params);
  }

  WS_DEVICE void run(const Params& params) {
    constexpr bool kShortOfRegisters = kFirstRegisters < 256;
    const Cluster& cluster = params.shape.cluster;
    const int warp = shuffle(warp_index(), 0);  // which tells the compiler that all lanes agree
    const int team = kTeams > 1 && (warp == kProducers + 1 || warp >= kGroupWarps + kWarps);
    if (shared_address(this) % kBoxAlignment) trap();
    if (warp == 1 && elected()) params.mainloop.prefetch(), params.epilogue.prefetch();
    if (warp == kGroupWarps - 1 && elected()) init(cluster);
    sync_warp();
    if (cluster.multicasting() > 1) arrive_at_cluster();
    // Each warp finds its first tile while the barriers are set up, with one copy of the code for all roles.
    if (!params.schedule.groups.is_full() || Scheduler::kHasDepths) await_earlier_kernels(false);
    Scheduler tiles(params.shape, params.schedule, team);
    Work work{};
    const bool has_work =
        warp != kGroupWarps - 1 && ballot(tiles.first(work, warp < kProducers ? 1 : kTeams));
    sync_block();
    if (cluster.multicasting() > 1) wait_for_cluster();
    // The blocks of another GEMM would crowd onto the SMs that have room first.
    await_earlier_kernels(kResident == 1 || params.shape.pass_follows);

    if (warp >= kGroupWarps) {
      if constexpr (kShortOfRegisters) claim_registers<kConsumerRegisters>();
      has_work ? consume(params, work, team, (warp - kGroupWarps) % kWarps) : pass_split_sums(cluster);
    } else {
      if constexpr (kShortOfRegisters) shed_registers<kHelperRegisters>();
      if (warp == kGroupWarps - 1) {
        clear_idle_rows(params, tiles);
      } else if (has_work) {
        warp < kProducers ? produce(params, tiles, work, warp) : stage_epilogues(params, tiles, work, team);
      }
      pass_split_sums(cluster);
    }
    // No block may leave while another can still arrive at its barriers.
    if (cluster.multicasting() > 1) sync_cluster();
  }

 private:
  using Stage = typename Mainloop::Stage;
  using Accumulators = typename Mainloop::Accumulators;
  static constexpr int kProducers = kGroupWarps - 1 - kTeams;
  using Splits = SplitSums<Accumulators>;

  // From the warp that stages to its team.
  struct Handover {
    typename Result::template Staged<Tile> staged;
    Work next;  // with no steps after the last tile
    Barrier full, empty;
  };

  static constexpr int kRoom =
      Tile::kSmemTier - kTeams * int{kWarps * sizeof(typename Epilogue::Buffers) + sizeof(Handover) +
                                     sizeof(Line) + kWarps * sizeof(Barrier)};
  static constexpr int kStages = min(Tile::kMostStages, kRoom / int{sizeof(Stage) + 2 * sizeof(Barrier)});
  // The warpgroups start with equal shares of the registers, in steps of 8, and the consumers then take more.
  static constexpr int kGroups = kThreads / kGroupThreads, kHelperRegisters = Mainloop::kHelperRegisters;
  static constexpr int kFirstRegisters = kRegisterFile / (kResident * kThreads) / 8 * 8;
  static constexpr int kConsumerRegisters =
      (kGroups * kFirstRegisters - kHelperRegisters) / (kGroups - 1) / 8 * 8;

  static_assert(kStages >= 2, "the smem_tier must hold two stages");
  static_assert(sizeof(Stage) % kBoxAlignment == 0,
                "each stage, and the epilogue after them, starts with a box");

  WS_DEVICE void init(const Cluster& cluster) {
    barriers_.init(kWarps, cluster.multicasting());
    WS_UNROLL
    for (Handover& each : handovers_) each.full.init(kWarpSize), each.empty.init(kWarps * kWarpSize);
    if (kTeams == 1 && cluster.splits > 1) {
      WS_UNROLL
      for (Barrier& each : split_sums_) each.init(1);
    }
    publish_barriers();
  }

  static WS_DEVICE void pass_split_sums(const Cluster& cluster) {
    if (kTeams == 1 && cluster.splits > 1) meet_before_sending();
  }

  // Producers take the steps in turn: one warp needs longer to start a step than a small tile to multiply it.
  WS_DEVICE void produce(const Params& params, Scheduler& tiles, Work& work, int index) {
    PipelineState<kStages> state{index};
    int step = index;  // counted from the tile's first
    do {
      const typename Mainloop::Loads loads(params.mainloop, params.shape, work);
      WS_UNROLL_BY(1)
      for (step += work.steps.begin; step < work.steps.end; step += kProducers, state.advance(kProducers)) {
        barriers_.empty[state.stage].wait(state.parity ^ 1);
        if (!elected()) continue;
        barriers_.full[state.stage].arrive_expecting(loads.bytes());
        loads.start(stages_[state.stage], step, barriers_.full[state.stage]);
      }
      step -= work.steps.end;
    } while (tiles.next(work));
  }

  WS_DEVICE void stage_epilogues(const Params& params, Scheduler& tiles, Work& work, int team) {
    Handover& handover = handovers_[team];
    for (uint32_t parity = 1, more = true; more; parity ^= 1) {
      handover.empty.wait(parity);
      params.epilogue.result.template stage<Tile>(handover.staged, params.shape, Window::of<Tile>(work),
                                                  Stagers<kWarpSize, kHelperRegisters / 5>{lane_index()});
      more = tiles.next(work, kTeams);
      if (!more) work.steps = {};
      if (lane_index() == 0) handover.next = work;
      handover.full.arrive();
    }
  }

  WS_DEVICE void clear_idle_rows(const Params& params, const Scheduler& tiles) {
    tiles.for_idle_rows(block_index(), block_count(), [&](int batch, Range rows) {
      params.epilogue.result.clear(params.shape, batch, rows);
    });
  }

  WS_DEVICE void consume(const Params& params, const Work& first, int team, int warp) {
    const Shape& shape = params.shape;
    Handover& handover = handovers_[team];
    Consumer<Stage, kStages, kTeams, Mainloop::kMulticasts> consumer(stages_, barriers_, team, shape.cluster);
    Epilogue epilogue(params.epilogue, shape, buffers_[team * kWarps + warp]);
    Mainloop mainloop;
    int steps;
    bool is_idle;
    // The shuffle and the ballot tell the compiler that all lanes agree.
    const auto prepare = [&](const Work& work) {
      steps = shuffle(work.steps.size(), 0), is_idle = ballot(Mainloop::is_idle(shape, work, warp));
      mainloop.prepare(params.mainloop, shape, work, warp);
    };
    uint32_t turn = 0;
    // The next tile's first loads are under way during this one's epilogue.
    const auto turn_to_next = [&] {
      handover.full.wait(turn & 1);
      ballot(handover.next.steps.size()) ? prepare(handover.next) : void(steps = 0);
    };
    for (prepare(first); steps; ++turn) {
      consumer.begin_turn(steps, turn);
      Accumulators accumulators;
      if (!is_idle) {
        mainloop.multiply(consumer, steps, warp, accumulators);
        turn_to_next();
        bool has_output = Epilogue::has_output(handover.staged, shape, warp);
        if (kTeams == 1 && shape.cluster.splits > 1) {
          has_output = has_output
                           ? Splits::add_up(accumulators, stages_, split_sums_[warp], shape.cluster, warp)
                           : (pass_split_sums(shape.cluster), false);
        }
        if (has_output) epilogue.write(handover.staged, accumulators, warp);
      } else {
        consumer.skip(steps);
        turn_to_next();
        pass_split_sums(shape.cluster);
      }
      handover.empty.arrive();
    }
    epilogue.drain();
  }

  Stage stages_[kStages];
  typename Epilogue::Buffers buffers_[kTeams * kWarps];
  Handover handovers_[kTeams];
  RingBarriers<kStages, kTeams> barriers_;
  Barrier split_sums_[kWarps];  // each counts the bytes of one warp's accumulators, from all splits
};

}  // namespace ws::gemm::pipeline
