// How an operator's host function starts kernels, and gets scratch memory for them.
#pragma once

#include "primitives/platform.h"

struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

namespace ws {

// Mirrored by _core/runtime/kernel.py.
enum class Status : int { ok, launch_failed, out_of_shared_memory };

struct Device {
  int64_t smem_per_block;
  int64_t multiprocessors;
  backend::Stream stream;
};

/// CUDA's own type for one of ours, such as `__half` for float16, or else T. Its header must be included.
template <class T>
using Native = std::conditional_t<
    std::is_same_v<T, float16>, __half,
    std::conditional_t<
        std::is_same_v<T, bfloat16>, __nv_bfloat16,
        std::conditional_t<std::is_same_v<T, float8_e4m3fn>, __nv_fp8_e4m3,
                           std::conditional_t<std::is_same_v<T, float8_e5m2>, __nv_fp8_e5m2, T>>>>;

/// A tensor's pointer, as one to its Native type. A launch does this wherever the kernel asks for it.
template <class T>
WS_HOST_DEVICE auto native(T* pointer) {
  return reinterpret_cast<WritableIf<!std::is_const_v<T>, Native<std::remove_const_t<T>>>*>(pointer);
}

/// A tensor whose spec lists several dtypes. Which of them it has is read at run time, so one kernel serves
/// all.
template <bool kMutated, class... Types>
struct OneOf {
  WritableIf<kMutated, void>* data;
  int64_t index;  // of its dtype, in the spec's list

  /// It is not null.
  WS_HOST_DEVICE explicit operator bool() const { return data; }

  /// Its pointer if it has this type, and else null.
  template <class T>
  WS_HOST_DEVICE WritableIf<kMutated, T>* as() const {
    static_assert((... || std::is_same_v<T, Types>), "the spec does not list this dtype");
    int64_t place = 0;
    const bool has_it = (... || (place++ == index && std::is_same_v<T, Types>));
    return has_it ? static_cast<WritableIf<kMutated, T>*>(data) : nullptr;
  }

  /// Calls `body` with its pointer, of whichever type that is. For kernels.
  template <class Body>
  WS_DEVICE void visit(Body body) const {
    int64_t place = 0;
    (..., (place++ == index ? void(body(static_cast<WritableIf<kMutated, Types>*>(data))) : void()));
  }
};

struct Grid3 {
  Dims dims;
  Site site;

  template <class Blocks, class Threads,
            class = std::enable_if_t<std::is_same_v<Blocks, dim3> || std::is_same_v<Threads, dim3>>>
  Grid3(Blocks blocks, Threads threads, int64_t dynamic_smem = 0, Site site = {})
      : dims{extent_of(blocks), extent_of(threads), dynamic_smem}, site(site) {}

  static Extent extent_of(dim3 counts) { return {counts.x, counts.y, counts.z}; }
  static Extent extent_of(int64_t count) { return {count, 1, 1}; }
};

/// Launches on the caller's stream. After a failure it launches nothing more, and the binding raises.
class Launcher {
 public:
  explicit Launcher(Device device, bool sizing = false) : device_(device), sizing_(sizing) {}

  /// The GPU's SMs. The simulator has 3.
  int64_t multiprocessors() const { return device_.multiprocessors; }
  /// The caller's stream, for a library such as CUB. Leave it alone in the sizing pass.
  backend::Stream stream() const { return device_.stream; }
  Status status() const { return status_; }
  static const char* message() { return message_; }

  /// The most blocks that one launch can have. A larger grid is refused.
  static constexpr int64_t max_blocks(int threads) {
    const int64_t blocks = int64_t{WS_MAX_LAUNCH_THREADS} / threads;
    return blocks < INT32_MAX ? blocks : INT32_MAX;
  }

  /// This is the pass that only measures an Arena: nothing is launched, and its pointers lead nowhere.
  bool is_sizing() const { return sizing_; }

  /// Launches a kernel with these arguments, and refuses an integer that its parameter cannot hold. An empty
  /// grid is no launch at all.
  template <auto kKernel, class... Arguments>
  void launch(Grid grid, const Arguments&... arguments) {
    start<kKernel>(
        kKernel,
        {{grid.blocks, 1, 1}, {grid.threads, 1, 1}, grid.dynamic_smem, grid.starts_early, grid.cluster},
        grid.site, arguments...);
  }

  /// The same with `{blocks, threads}` or `{blocks, threads, dynamic_smem}` in which either count is a dim3.
  template <auto kKernel, class... Arguments>
  void launch(Grid3 grid, const Arguments&... arguments) {
    start<kKernel>(kKernel, grid.dims, grid.site, arguments...);
  }

  /// The launches that enqueue() makes keep their order, and may reach the driver all at once.
  template <class Enqueue>
  void together(Enqueue enqueue) {
    backend::Batch batch(device_.stream);
    batch_ = &batch;
    enqueue();
    batch_ = nullptr;
    if (const char* const error = status_ == Status::ok ? batch.submit() : nullptr) refuse(error);
  }

  /// Makes the call raise ws.LaunchError with this text.
  void refuse(const char* why) {
    if (status_ != Status::ok) return;
    status_ = Status::launch_failed;
    snprintf(message_, sizeof(message_), "%s", why);
  }

 private:
  template <auto kKernel, class... Params, class... Arguments>
  void start(void (*)(Params...), const Dims& dims, Site site, const Arguments&... arguments) {
    static_assert(sizeof...(Params) == sizeof...(Arguments), "the kernel takes another number of arguments");
    if (sizing_ || status_ != Status::ok || !dims.blocks.x || !dims.blocks.y || !dims.blocks.z) return;
    static const int64_t static_smem = backend::static_smem_of(kKernel);
    const int64_t smem = static_smem + dims.dynamic_smem;
    if (!fits(dims, smem)) return;
    if (!(... && holds<Params>(arguments)))
      return refuse("an integer is too large for the kernel's parameter");
    const char* error = smem > kSmemWithoutOptIn ? backend::allow_dynamic_smem<kKernel>() : nullptr;
    if (!error) {
      error = batch_
                  ? batch_->add(kKernel, dims, site, as_parameter<Params>(arguments)...)
                  : backend::launch(kKernel, dims, device_.stream, site, as_parameter<Params>(arguments)...);
    }
    if (error) refuse(error);
  }

  bool fits(const Dims& dims, long long smem) {
    const Extent blocks = dims.blocks, threads = dims.threads;
    if (smem > device_.smem_per_block || dims.dynamic_smem < 0) {
      status_ = Status::out_of_shared_memory;
      snprintf(message_, sizeof(message_),
               "needs %lld bytes of shared memory per block, and %lld are available", smem,
               static_cast<long long>(device_.smem_per_block));
    } else if (!within(threads.x, kMaxThreads) || !within(threads.y, kMaxThreads) || !within(threads.z, 64) ||
               threads.count() > kMaxThreads) {
      refuse("a block must have 1 to 1024 threads, and at most 64 in z");
    } else if (!within(blocks.y, kMaxBlocksInYOrZ) || !within(blocks.z, kMaxBlocksInYOrZ)) {
      refuse("a grid must have 0 to 65535 blocks in y and in z");
    } else if (const long long most = max_blocks(static_cast<int>(threads.x)); !within(blocks.x, most)) {
      status_ = Status::launch_failed;
      snprintf(message_, sizeof(message_),
               "the grid has %lld blocks of %d threads, and this GPU takes 0 to %lld",
               static_cast<long long>(blocks.x), static_cast<int>(threads.x), most);
    }
    return status_ == Status::ok;
  }

  static bool within(int64_t count, int64_t most) { return 1 <= count && count <= most; }

  template <class Param, class Argument>
  static bool holds(const Argument& argument) {
    if constexpr (std::is_integral_v<Param> && std::is_integral_v<Argument> && !std::is_same_v<Param, bool>) {
      return static_cast<Argument>(static_cast<Param>(argument)) == argument;
    }
    return true;
  }

  template <class Param, class Argument>
  static Param as_parameter(const Argument& argument) {
    if constexpr (std::is_convertible_v<const Argument&, Param>) {
      return static_cast<Param>(argument);
    } else {
      return native(argument);
    }
  }

  static constexpr int64_t kMaxBlocksInYOrZ = 65535;
  static constexpr int64_t kSmemWithoutOptIn = 48 * 1024;
  static constexpr int kMaxThreads = 1024;

  Device device_;
  bool sizing_;
  backend::Batch* batch_ = nullptr;
  Status status_ = Status::ok;
  static inline thread_local char message_[512];
};

/// Scratch memory for one call, carved from a single allocation of PyTorch's. A host function that takes an
/// Arena runs twice, as in CUB: first to add up what it takes, and then with that much memory. It must take
/// the same both times.
class Arena {
 public:
  static constexpr int64_t kAlignment = 256;

  // For the sizing pass.
  explicit Arena(Launcher& launcher) : Arena(launcher, kAlignment, kMostBytes) {}
  Arena(Launcher& launcher, uintptr_t base, int64_t capacity)
      : launcher_(launcher), base_(base), capacity_(capacity) {}

  /// Uninitialised, and aligned to 256 bytes. Null if `count` is 0. The simulator's reports use `name`.
  template <class T>
  T* take(int64_t count, [[maybe_unused]] const char* name = "a piece of scratch") {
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
    if (!launcher_.is_sizing()) simulator::add_scratch(name, base_ + begin, count, size);
#endif
    return reinterpret_cast<T*>(base_ + begin);
  }

  /// The same, filled with zeros.
  template <class T>
  T* take_zeroed(int64_t count, const char* name = "a piece of scratch") {
    T* const piece = take<T>(count, name);
    if (!piece || launcher_.is_sizing()) return piece;
    if (const char* error = backend::clear(piece, count * sizeof(T), launcher_.stream()))
      launcher_.refuse(error);
    return piece;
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
