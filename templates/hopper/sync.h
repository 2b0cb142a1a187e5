// Hopper's barriers in shared memory, and the clusters whose blocks can reach each other's.
#pragma once

#include "hopper/layout.h"

namespace ws::hopper {

#define WS_CLUSTER_KERNEL(threads, resident) __global__ __launch_bounds__(threads, resident) void

constexpr int most_cluster_blocks(int) { return 8; }

// How many clusters run at once. A cluster lies in one GPC, so large ones leave some SMs unused.
template <auto kKernel>
int64_t resident_clusters(Launcher& launcher, int size, int resident, int threads, size_t smem) {
  const int64_t sms = launcher.multiprocessors();
  if (size <= 2) return resident * sms / size;
  thread_local int counts[most_cluster_blocks(0) + 1], known_for = 0;
  if (known_for != sms) known_for = static_cast<int>(sms), memset(counts, 0, sizeof(counts));
  if (!counts[size] && !backend::allow_dynamic_smem<kKernel>()) {
    cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {unsigned(size), 1, 1};
    const cudaLaunchConfig_t config{dim3(size), dim3(threads), smem, nullptr, &cluster, 1};
    cudaOccupancyMaxActiveClusters(counts + size, reinterpret_cast<const void*>(kKernel), &config);
  }
  return max(counts[size], 1);
}

template <auto kKernel, class Params>
void launch_clusters(Launcher& launcher, Grid grid, int size, const Params& params) {
  grid.cluster = size;
  launcher.launch<kKernel>(grid, params);
}

WS_DEVICE uint32_t shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

WS_DEVICE int rank_in_cluster() {
  int rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

// True in one lane. Unlike a test of the lane's index, it lets the compiler keep operands in uniform
// registers.
WS_DEVICE bool elected() {
  uint32_t chosen;
  asm volatile("{.reg .pred p; elect.sync _|p, 0xFFFFFFFF; selp.u32 %0, 1, 0, p;}" : "=r"(chosen));
  return chosen;
}

template <int kRegisters>
WS_DEVICE void shed_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

template <int kRegisters>
WS_DEVICE void claim_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

// The halves of a barrier for the whole cluster. It orders nothing but the mbarriers' initialisation.
WS_DEVICE void arrive_at_cluster() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
WS_DEVICE void wait_for_cluster() { asm volatile("barrier.cluster.wait;" ::: "memory"); }
WS_DEVICE void sync_cluster() { arrive_at_cluster(), wait_for_cluster(); }

WS_DEVICE void publish_barriers() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }

class Barrier {
 public:
  WS_DEVICE void init(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals)
                 : "memory");
  }

  WS_DEVICE void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  // At the same barrier of that block of the cluster. A negative rank does nothing, without a branch.
  WS_DEVICE void arrive_in(int rank) {
    asm volatile(
        "{.reg .pred p; .reg .b32 there; setp.ge.s32 p, %1, 0; @p mapa.shared::cluster.u32 there, %0, %1;"
        "@p mbarrier.arrive.shared::cluster.b64 _, [there];}" ::"r"(shared_address(this)),
        "r"(rank)
        : "memory");
  }

  // The phase then also waits for copies of this many bytes.
  WS_DEVICE void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }

  // For the end of the phase of this parity. A new barrier lets parity 1 through.
  WS_DEVICE void wait(uint32_t parity) {
    asm volatile(
        "{.reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
        "@!done bra again;}" ::"r"(shared_address(this)),
        "r"(parity)
        : "memory");
  }

 private:
  uint64_t state_;
};

// To the same place in the shared memory of that block of the cluster, where the same barrier counts its
// bytes.
WS_DEVICE void send_line(int rank, Line* line, Array<float, 4> values, Barrier& done) {
  asm volatile(
      "{.reg .b32 to, done; mapa.shared::cluster.u32 to, %0, %2; mapa.shared::cluster.u32 done, %1, %2;"
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [to], {%3, %4, %5, %6}, [done];}" ::
          "r"(shared_address(line)),
      "r"(shared_address(&done)), "r"(rank), "f"(values[0]), "f"(values[1]), "f"(values[2]), "f"(values[3])
      : "memory");
}

}  // namespace ws::hopper
