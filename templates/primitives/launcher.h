// How an operator's host function starts kernels.
#pragma once

#include "primitives/platform.h"

namespace ws {

// Mirrored by _runtime/library.py.
enum class Status : int { ok, launch_failed, out_of_shared_memory };

struct Device {
  backend::Stream stream;
  int64_t smem_per_block;
  int64_t multiprocessors;
};

// Launches on the caller's stream. After a failure it launches nothing more, and the binding raises.
class Launcher {
 public:
  explicit Launcher(Device device) : device_(device) {}

  int64_t multiprocessors() const { return device_.multiprocessors; }
  Status status() const { return status_; }
  static const char* message() { return message_; }

  // An empty grid is no launch at all.
  template <auto kKernel, class Params>
  void launch(Grid grid, const Params& params) {
    if (status_ != Status::ok || grid.blocks == 0) return;
    static const int64_t static_smem = backend::static_smem_of(kKernel);
    const int64_t smem = static_smem + grid.dynamic_smem;
    if (smem > device_.smem_per_block) {
      status_ = Status::out_of_shared_memory;
      snprintf(message_, sizeof(message_),
               "needs %lld bytes of shared memory per block, and %lld are available",
               static_cast<long long>(smem), static_cast<long long>(device_.smem_per_block));
      return;
    }
    const char* error = grid.blocks > INT32_MAX ? "the grid has more than 2^31 - 1 blocks" : nullptr;
    if (!error && smem > kSmemWithoutOptIn) {
      // All that there is, so that no thread lowers the allowance under another's launch.
      error = backend::allow_dynamic_smem(kKernel, static_cast<int>(device_.smem_per_block - static_smem));
    }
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

  Device device_;
  backend::Batch* batch_ = nullptr;
  Status status_ = Status::ok;
  static inline thread_local char message_[512];
};

}  // namespace ws
