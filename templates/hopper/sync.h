// Hopper's barriers in shared memory, and the clusters whose blocks can reach each other's.
#pragma once

#include "hopper/layout.h"

namespace ws::hopper {

#define WS_CLUSTER_KERNEL(threads, resident, cluster) \
  __global__ __launch_bounds__(threads, resident) __cluster_dims__(cluster, 1, 1) void

// For a WS_CLUSTER_KERNEL, which tells the GPU itself how large its clusters are.
template <auto kKernel, int kCluster, class Params>
void launch_clusters(Launcher& launcher, Grid grid, const Params& params) {
  launcher.launch<kKernel>(grid, params);
}

WS_DEVICE uint32_t shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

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

// Orders nothing but the barriers' initialisation.
WS_DEVICE void sync_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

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

  // At the same barrier of that block of the cluster.
  WS_DEVICE void arrive_in(int rank) {
    asm volatile(
        "{.reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
        "mbarrier.arrive.shared::cluster.b64 _, [there];}" ::"r"(shared_address(this)),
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

}  // namespace ws::hopper
