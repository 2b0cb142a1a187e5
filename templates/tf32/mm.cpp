// ws.mm, in front of the binding of tf32_mm: it finds a GEMM's route, and calls cuBLAS if that is the one.
//
// _families/tf32/routing.py decides each route, once for a shape and PyTorch's settings. As from a binding,
// whatever is wrong or unusual goes back to Python.
#include "binding/tensor.h"

namespace ws {

// The functions of the cuBLAS that torch is linked with. They return 0 for success.
struct Cublas {
  int (*set_math_mode)(void* handle, int mode);
  int (*set_workspace)(void* handle, void* memory, size_t bytes);
  int (*sgemm)(void* handle, int transposes_a, int transposes_b, int m, int n, int k, const float* alpha,
               const void* a, int a_pitch, const void* b, int b_pitch, const float* beta, void* c,
               int c_pitch);
};

struct Mm {
  Torch torch;
  Object *float32, *uint8, *copy, *read_setting, *vetoes, *routes, *route_for, *interpreter;
  Object *may_take_handle, *current_handle, *fail;
  const Cublas* cublas;
  int64_t workspace_bytes;  // 0 if the handle comes with one
  bool is_direct;

  // Of float32.
  bool read(Object* given, Tensor& tensor, int rank, bool minds_grad) const {
    return torch.view(given, tensor, minds_grad) && tensor.rank == rank && tensor.type_code == 2 &&
           tensor.bits == 32;
  }

  // A thread's first handle cannot be made while a graph is being captured.
  bool has_handle(Device device) const {
    thread_local uint64_t gpus_with_handles = 0;
    const uint64_t bit = device.index < 64 ? uint64_t{1} << device.index : 0;
    if (gpus_with_handles & bit) return true;
    const Owned answer = call(may_take_handle, Owned(PyLong_FromLongLong(device.index)));
    return answer == &_Py_TrueStruct && (gpus_with_handles |= bit, true);
  }

  static bool lies_densely(const Tensor& matrix) {
    return matrix.is_aligned(16) &&
           (matrix.is_column_major() ? matrix.strides[1] == matrix.shape[0] : matrix.is_dense());
  }

  // As multiply() in _families/tf32/cublas.py. Null, without an error, if that must serve.
  Object* by_cublas(const Tensor& a, const Tensor& b, Object* bias, int math_mode) const {
    DeviceGuard guard(torch);
    if (!lies_densely(a) || !lies_densely(b) || !has_handle(a.device) || !guard.enter(a.device.gpu()))
      return nullptr;
    const int64_t shape[] = {a.shape[0], b.shape[1]};
    const int m = shape[0], n = shape[1], k = a.shape[1];
    const Owned c = torch.allocate(a.device, shape, 2, float32);
    TensorView result, scratch;
    if (!c || torch.exchange->view_of(c, &result)) return nullptr;
    const Owned workspace = workspace_bytes ? torch.allocate(a.device, &workspace_bytes, 1, uint8) : nullptr;
    if (workspace_bytes && (!workspace || torch.exchange->view_of(workspace, &scratch))) return nullptr;
    if (bias != kNone && !Owned(call(copy, c, bias))) return nullptr;
    const Owned number = call(current_handle);
    if (!number) return nullptr;

    void* const handle = PyLong_AsVoidPtr(number);
    const bool flips_a = a.is_column_major(), flips_b = b.is_column_major() || n == 1;
    const float alpha = 1, beta = bias != kNone;
    void* const thread = PyEval_SaveThread();
    int status = cublas->set_math_mode(handle, math_mode);
    if (!status && workspace) status = cublas->set_workspace(handle, scratch.data, workspace_bytes);
    // cuBLAS is column-major, so it gets c.T = b.T @ a.T.
    if (!status) {
      status = cublas->sgemm(handle, flips_b, flips_a, n, m, k, &alpha, b.data, flips_b ? k : n, a.data,
                             flips_a ? m : k, &beta, result.data, n);
    }
    PyEval_RestoreThread(thread);
    return status ? PyObject_CallFunction(fail, "iiii", status, m, n, k) : retained(c);
  }

  Object* multiply(Object* const* given) const {
    if (is_direct && torch.is_watching()) return nullptr;
    const bool minds_grad = is_direct && is_true(call(torch.is_grad_enabled)), has_bias = given[2] != kNone;
    Tensor a, b, bias;
    if (!read(given[0], a, 2, minds_grad) || !read(given[1], b, 2, minds_grad)) return nullptr;
    if (a.shape[1] != b.shape[0] || !(b.device == a.device)) return nullptr;
    if (has_bias &&
        !(read(given[2], bias, 1, minds_grad) && bias.shape[0] == b.shape[1] && bias.device == a.device))
      return nullptr;
    const Owned request = given[3] == kNone ? call(read_setting) : retained(given[3]);
    if (!request || type_of(request) != &PyUnicode_Type) return nullptr;
    const int64_t key[] = {*torch.epoch,
                           a.device.type,
                           a.device.index,
                           a.shape[0],
                           a.shape[1],
                           b.shape[1],
                           a.is_column_major(),
                           b.is_column_major(),
                           has_bias,
                           given[3] == kNone,
                           PyObject_Hash(request),
                           torch.hash_of_variable(PyTuple_GetItem(vetoes, 0)),
                           torch.hash_of_variable(PyTuple_GetItem(vetoes, 1))};
    // A route is cuBLAS's math mode, or a function like tf32_mm with the precision to give it, or None.
    const Owned route = memoized(routes, key, sizeof(key) / sizeof(*key), route_for, given, 4);
    if (!route || route == kNone) return nullptr;
    if (type_of(route) == &PyLong_Type) return by_cublas(a, b, given[2], as_integer(route));
    return call(PyTuple_GetItem(route, 0), given[0], given[1], given[2], PyTuple_GetItem(route, 1), kNone);
  }

  // mm(a, b, bias, precision)
  static Object* enter(Object* self, Object* const* given, ssize_t count) {
    const Mm& mm = state_of<Mm>(self);
    Object* const result = count == 4 ? mm.multiply(given) : nullptr;
    return result || PyErr_Occurred() ? result : call_with(mm.interpreter, given, count);
  }
};

}  // namespace ws

WS_EXPORT ws::Object* ws_make_function(ws::Object* torch, ws::Object* attributes) {
  using namespace ws;
  static constexpr MethodDef kMethod{"mm", Mm::enter};
  const auto get = [attributes](const char* name) { return PyObject_GetAttrString(attributes, name); };
  return function_with(
      kMethod, Mm{Torch(torch), get("float32"), get("uint8"), get("copy"), get("read_setting"), get("vetoes"),
                  get("routes"), get("route_for"), get("interpreter"), get("may_take_handle"),
                  get("current_handle"), get("fail"), static_cast<Cublas*>(PyLong_AsVoidPtr(get("cublas"))),
                  as_integer(get("workspace_bytes")), is_true(get("is_direct"))});
}
