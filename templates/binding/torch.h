// What a binding needs of PyTorch, without its headers: DLPack's C interface to read a tensor, and Python
// callables for the rest. _core/runtime/native.py supplies them.
#pragma once

#include "binding/python.h"

namespace ws {

// As DLPack 1 lays out DLDevice, DLTensor and DLPackExchangeAPI.
struct Device {
  int32_t type, index;

  bool is_cpu() const { return type == 1; }
  bool is_gpu() const { return type == 2 || type == 10; }  // CUDA or ROCm
  int gpu() const { return is_gpu() ? index : -1; }
  bool operator==(Device other) const { return type == other.type && index == other.index; }
};

struct TensorView {
  char* data;
  Device device;
  int32_t rank;
  uint8_t type_code, bits;
  uint16_t lanes;
  const int64_t *shape, *strides;
  uint64_t byte_offset;

  bool is_real() const { return type_code > 1; }  // 0 and 1 are the integers
  int element_code() const { return type_code << 16 | bits << 8 | lanes; }
};

struct ExchangeApi {
  uint32_t major, minor;
  void *earlier_api, *functions_that_own[3];
  int (*view_of)(Object* tensor, TensorView* view);
};

struct Torch {
  const ExchangeApi* exchange;
  const int64_t* epoch;  // changes with the overrides. It is odd in a simulation
  Object *tensor_class, *parameter_class, *is_neg, *is_grad_enabled, *increment_versions;
  Object *allocate_on_cpu, *allocate_on_gpu, *exchange_gpu, *restore_gpu, *current_stream;
  Object *dense_copy, *dense_transpose, *fill_with_zeros;
  Object *watchers, *profiler, *forward_mode, *environment, *smem_limit_name;
  Object *dtype_name, *requires_grad_name, *is_profiling_name, *level_name;

  explicit Torch(Object* names) {
    const auto get = [names](const char* name) { return PyObject_GetAttrString(names, name); };
    exchange = static_cast<ExchangeApi*>(PyCapsule_GetPointer(get("exchange"), "dlpack_exchange_api"));
    epoch = static_cast<int64_t*>(PyLong_AsVoidPtr(get("epoch")));
    tensor_class = get("Tensor"), parameter_class = get("Parameter");
    is_neg = get("is_neg"), is_grad_enabled = get("is_grad_enabled");
    increment_versions = get("increment_versions"), current_stream = get("current_stream");
    allocate_on_cpu = get("allocate_on_cpu"), allocate_on_gpu = get("allocate_on_gpu");
    exchange_gpu = get("exchange_gpu"), restore_gpu = get("restore_gpu");
    dense_copy = get("dense_copy"), dense_transpose = get("dense_transpose");
    fill_with_zeros = get("fill_with_zeros"), watchers = get("watchers");
    profiler = get("profiler"), is_profiling_name = get("is_profiling_name");
    forward_mode = get("forward_mode"), level_name = get("level_name");
    environment = get("environment"), smem_limit_name = get("smem_limit_name");
    dtype_name = PyUnicode_InternFromString("dtype");
    requires_grad_name = PyUnicode_InternFromString("requires_grad");
  }

  // Something traces, transforms or records calls, and must see this one in PyTorch's dispatcher.
  bool is_watching() const {
    for (ssize_t i = 0, count = PyTuple_Size(watchers); i < count; ++i) {
      if (is_true(call(PyTuple_GetItem(watchers, i)))) return true;
    }
    if (is_true(PyObject_GetAttr(profiler, is_profiling_name))) return true;
    const Owned level = PyObject_GetAttr(forward_mode, level_name);
    return !level || as_integer(level) >= 0;
  }

  // False unless it is an ordinary tensor whose memory holds its values.
  bool view(Object* tensor, TensorView& view, bool minds_grad) const {
    Object* const type = type_of(tensor);
    if (type != tensor_class && type != parameter_class) return false;
    if (exchange->view_of(tensor, &view)) return PyErr_Clear(), false;  // it is sparse, say
    view.data += view.byte_offset;
    if (minds_grad && view.is_real() && is_true(PyObject_GetAttr(tensor, requires_grad_name))) return false;
    for (int i = 0; i < view.rank; ++i) {
      if (view.shape[i] == 0) return true;
    }
    // A tensor that is known to be all zeros has no data. PyTorch negates lazily only floats of 16 bits or
    // more.
    return view.data && !(view.is_real() && view.bits >= 16 && is_true(call(is_neg, tensor)));
  }

  // Stands for an environment variable's value in a cache's key. getenv() would search them all.
  int64_t hash_of_variable(Object* name) const {
    Object* const value = PyDict_GetItem(environment, name);
    return value ? PyObject_Hash(value) : 0;
  }

  // On the current GPU, and contiguous. Null if that raised, or if the strides need more than 64 bits.
  Object* allocate(Device device, const int64_t* shape, int rank, Object* dtype) const {
    int64_t strides[kMostDimensions], stride = 1;
    for (int i = rank - 1; i >= 0; --i) {
      strides[i] = stride;
      if (__builtin_mul_overflow(stride, shape[i] ? shape[i] : 1, &stride)) return nullptr;
    }
    const Owned sizes = tuple_of(shape, rank), steps = tuple_of(strides, rank);
    return sizes && steps ? call(device.is_cpu() ? allocate_on_cpu : allocate_on_gpu, sizes, steps, dtype)
                          : nullptr;
  }

  static constexpr int kMostDimensions = 64;
};

// Makes a GPU the current one, for as long as it lives.
class DeviceGuard {
 public:
  explicit DeviceGuard(const Torch& torch) : torch_(torch) {}

  ~DeviceGuard() {
    if (!earlier_ || earlier_ == index_) return;  // Python has one object for each small integer
    Object *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    Py_DecRef(call(torch_.restore_gpu, earlier_));
    PyErr_Restore(type, error, traceback);
  }

  // -1 stands for none.
  bool enter(int64_t gpu) {
    if (gpu < 0) return true;
    index_ = PyLong_FromLongLong(gpu);
    earlier_ = call(torch_.exchange_gpu, index_);
    return earlier_;
  }

  bool read_stream(int64_t& stream) const {
    const Owned raw = index_ ? call(torch_.current_stream, index_) : PyLong_FromLongLong(0);
    return raw && (stream = reinterpret_cast<int64_t>(PyLong_AsVoidPtr(raw)), true);
  }

 private:
  const Torch& torch_;
  Owned index_, earlier_;
};

}  // namespace ws
