// Several launches handed to the driver as one CUDA graph, which costs the host far less than one by one.
//
// A thread keeps a graph for each stream and sequence of kernels that it has used. Sizes and pointers are no
// part of that: they are patched in where they changed, which leaves the launches still in flight alone.
#pragma once

#include <dlfcn.h>

namespace ws::backend {

class Batch {
 public:
  explicit Batch(Stream stream) : stream_(stream) {}

  template <class... Params>
  const char* add(void (*kernel)(Params...), const Dims& dims, Site site, const Params&... params) {
    // Only a kernel with one argument can be held back.
    if constexpr (sizeof...(Params) == 1 && (... && (sizeof(Params) <= kMaxParamBytes))) {
      if (launches_.count < kMaxLaunches) {
        Launch& next = launches_.items[launches_.count++];
        next.kernel = reinterpret_cast<void*>(kernel), next.dims = dims;
        (memcpy(next.params, &params, next.bytes = sizeof(Params)), ...);
        return nullptr;
      }
    }
    const char* const error = submit();
    return error ? error : launch(kernel, dims, stream_, site, params...);
  }

  const char* submit() {
    cudaError_t error = cudaSuccess;
    const bool takes_graph = launches_.count >= kMinLaunches && !is_capturing() && !is_partitioned();
    if (Graph* const graph = takes_graph ? find_graph() : nullptr) {
      error = graph->replay(launches_);
    } else {
      for (int i = 0; i < launches_.count && !error; ++i) {
        const cudaKernelNodeParams node = launches_.items[i].node();
        error = cudaLaunchKernel(node.func, node.gridDim, node.blockDim, node.kernelParams,
                                 node.sharedMemBytes, stream_);
      }
    }
    launches_.count = 0;
    return describe(error);
  }

 private:
  static constexpr int kMinLaunches = 4, kMaxLaunches = 24, kMaxGraphs = 32;
  static constexpr size_t kMaxParamBytes = 512;

  struct Launch {
    void *kernel, *argument;
    Dims dims;
    size_t bytes;
    alignas(16) char params[kMaxParamBytes];

    cudaKernelNodeParams node() {
      argument = params;
      return {kernel, as_dim3(dims.blocks), as_dim3(dims.threads), unsigned(dims.dynamic_smem), &argument,
              nullptr};
    }

    bool repeats(const Launch& other) const {
      return memcmp(&dims, &other.dims, sizeof(dims)) == 0 && memcmp(params, other.params, bytes) == 0;
    }
  };

  struct Launches {
    int count = 0;
    Launch items[kMaxLaunches];
  };

  struct Graph {
    int device;
    Stream stream;
    Launches last;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    cudaGraphNode_t nodes[kMaxLaunches];

    ~Graph() {
      if (runnable) cudaGraphExecDestroy(runnable);
      if (graph) cudaGraphDestroy(graph);
    }

    bool build() {
      if (cudaGraphCreate(&graph, 0)) return false;
      for (int i = 0; i < last.count; ++i) {
        const cudaKernelNodeParams node = last.items[i].node();
        if (cudaGraphAddKernelNode(nodes + i, graph, i ? nodes + i - 1 : nullptr, i ? 1 : 0, &node))
          return false;
      }
      return !cudaGraphInstantiateWithFlags(&runnable, graph, 0);
    }

    bool has_the_kernels_of(const Launches& launches) const {
      for (int i = 0; i < launches.count; ++i) {
        if (i >= last.count || last.items[i].kernel != launches.items[i].kernel) return false;
      }
      return last.count == launches.count;
    }

    cudaError_t replay(Launches& launches) {
      for (int i = 0; i < last.count; ++i) {
        if (launches.items[i].repeats(last.items[i])) continue;
        const cudaKernelNodeParams node = launches.items[i].node();
        if (const cudaError_t error = cudaGraphExecKernelNodeSetParams(runnable, nodes[i], &node))
          return error;
        last.items[i] = launches.items[i];
      }
      return cudaGraphLaunch(runnable, stream);
    }
  };

  struct Graphs {
    int count = 0;
    Graph* items[kMaxGraphs];

    ~Graphs() {
      while (count) delete items[--count];
    }
  };

  bool is_capturing() const {
    cudaStreamCaptureStatus status;
    return cudaStreamIsCapturing(stream_, &status) || status != cudaStreamCaptureStatusNone;
  }

  // A graph ignores its stream's green context, and would run on all of the GPU's SMs.
  bool is_partitioned() const {
    static const auto green_context_of = reinterpret_cast<int (*)(Stream, void**)>(
        dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuStreamGetGreenCtx"));
    void* context = nullptr;
    return green_context_of && (green_context_of(stream_, &context) != 0 || context);
  }

  // Null if there is no room for another, or the driver will not build it.
  Graph* find_graph() {
    thread_local Graphs graphs;
    int device;
    if (cudaGetDevice(&device)) return nullptr;
    for (int i = 0; i < graphs.count; ++i) {
      Graph* const graph = graphs.items[i];
      if (graph->device == device && graph->stream == stream_ && graph->has_the_kernels_of(launches_)) {
        return graph->runnable ? graph : nullptr;
      }
    }
    if (graphs.count == kMaxGraphs) return nullptr;
    Graph* const graph = graphs.items[graphs.count++] = new Graph{device, stream_, launches_};
    return graph->build() ? graph : nullptr;
  }

  Stream stream_;
  Launches launches_;
};

}  // namespace ws::backend
