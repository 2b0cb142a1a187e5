// How an operator's host function starts kernels, and gets scratch memory for them.
#pragma once

#include "primitives/platform.h"

namespace ws {

// Mirrored by _runtime/kernel.py.
enum class Status : int { ok, launch_failed, out_of_shared_memory };

struct Device {
  int64_t smem_per_block;
  int64_t multiprocessors;
  backend::Stream stream;
};

// Launches on the caller's stream. After a failure it launches nothing more, and the binding raises.
class Launcher {
 public:
  explicit Launcher(Device device, bool sizing = false) : device_(device), sizing_(sizing) {}

  int64_t multiprocessors() const { return device_.multiprocessors; }
  Status status() const { return status_; }
  static const char* message() { return message_; }

  // The most that one launch can have. A larger grid is refused.
  static constexpr int64_t max_blocks(int threads) {
    const int64_t blocks = int64_t{WS_MAX_LAUNCH_THREADS} / threads;
    return blocks < INT32_MAX ? blocks : INT32_MAX;
  }

  // This is the pass that only measures an Arena: nothing is launched, and its pointers lead nowhere.
  bool is_sizing() const { return sizing_; }

  // An empty grid is no launch at all.
  template <auto kKernel, class Params>
  void launch(Grid grid, const Params& params) {
    if (sizing_ || status_ != Status::ok || grid.blocks == 0) return;
    static const int64_t static_smem = backend::static_smem_of(kKernel);
    const int64_t smem = static_smem + grid.dynamic_smem;
    if (smem > device_.smem_per_block) {
      status_ = Status::out_of_shared_memory;
      snprintf(message_, sizeof(message_),
               "needs %lld bytes of shared memory per block, and %lld are available",
               static_cast<long long>(smem), static_cast<long long>(device_.smem_per_block));
      return;
    }
    if (grid.threads < 1 || grid.threads > kMaxThreads) return refuse("a block must have 1 to 1024 threads");
    if (grid.blocks < 0 || grid.blocks > max_blocks(grid.threads)) {
      status_ = Status::launch_failed;
      snprintf(message_, sizeof(message_),
               "the grid has %lld blocks of %d threads, and this GPU takes 0 to %lld",
               static_cast<long long>(grid.blocks), grid.threads,
               static_cast<long long>(max_blocks(grid.threads)));
      return;
    }
    const char* error = nullptr;
    if (smem > kSmemWithoutOptIn) error = backend::allow_dynamic_smem<kKernel>();
    if (!error)
      error = batch_ ? batch_->add(kKernel, grid, params)
                     : backend::launch(kKernel, grid, params, device_.stream);
    if (error) refuse(error);
  }

  // The launches that enqueue() makes keep their order, and may reach the driver all at once.
  template <class Enqueue>
  void together(Enqueue enqueue) {
    backend::Batch batch(device_.stream);
    batch_ = &batch;
    enqueue();
    batch_ = nullptr;
    if (const char* const error = status_ == Status::ok ? batch.submit() : nullptr) refuse(error);
  }

  void refuse(const char* why) {
    if (status_ != Status::ok) return;
    status_ = Status::launch_failed;
    snprintf(message_, sizeof(message_), "%s", why);
  }

 private:
  static constexpr int64_t kSmemWithoutOptIn = 48 * 1024;
  static constexpr int kMaxThreads = 1024;

  Device device_;
  bool sizing_;
  backend::Batch* batch_ = nullptr;
  Status status_ = Status::ok;
  static inline thread_local char message_[512];
};

// Scratch memory for one call, carved from a single allocation of PyTorch's.
//
// A host function that takes an Arena runs twice, as in CUB: first to add up what it takes, and then with
// that much memory. It must take the same both times.
class Arena {
 public:
  static constexpr int64_t kAlignment = 256;

  // For the sizing pass.
  explicit Arena(Launcher& launcher) : Arena(launcher, kAlignment, kMostBytes) {}
  Arena(Launcher& launcher, uintptr_t base, int64_t capacity)
      : launcher_(launcher), base_(base), capacity_(capacity) {}

  // Uninitialised, and aligned to kAlignment. Null if `count` is 0.
  template <class T>
  T* take(int64_t count) {
    static_assert(alignof(T) <= kAlignment);
    if (count == 0) return nullptr;
    const int64_t begin = (used_ + kGap + kAlignment - 1) / kAlignment * kAlignment, size = sizeof(T);
    if (count < 0 || count > (capacity_ - begin) / size) {
      launcher_.refuse(launcher_.is_sizing()
                           ? "the host function takes a negative or impossible count of scratch"
                           : "the host function takes more scratch than in its sizing pass");
      return nullptr;
    }
    used_ = begin + count * size;
#ifdef WS_SIMULATOR
    if (!launcher_.is_sizing()) simulator::add_scratch({base_ + begin, static_cast<size_t>(count * size)});
#endif
    return reinterpret_cast<T*>(base_ + begin);
  }

  int64_t used() const { return used_; }

 private:
  static constexpr int64_t kMostBytes = int64_t{1} << 60;
#ifdef WS_SIMULATOR
  static constexpr int64_t kGap = 4096;  // so that the sanitizer sees one piece overrun into the next
#else
  static constexpr int64_t kGap = 0;
#endif

  Launcher& launcher_;
  uintptr_t base_;
  int64_t capacity_, used_ = 0;
};

}  // namespace ws
