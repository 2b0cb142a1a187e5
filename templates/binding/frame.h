// One call of a binding. The generated ws::bind() reads its arguments here, checks them, and launches.
//
// A binding words no error. It declines whatever is wrong or unusual, before it has written anything, and the
// interpreter (_core/runtime/entry.py) then takes the call. After that, every method does nothing.
// The generated source defines kArguments, kOutputs, kFields and kKeySize first.
#pragma once

#include "binding/tensor.h"

namespace ws {

enum class Layout { contiguous, rows, any, matrix };

// As Kernel.record in _core/runtime/kernel.py lays it out. The branches and the variant's values follow.
struct Kernel {
  int64_t (*launch)(const int64_t* packed, void* scratch, int64_t scratch_bytes);  // null until it is loaded
  int64_t header[3];
  Object* object;
  int64_t gpu, branch_count;

  const int64_t* branches() const { return &branch_count + 1; }
  const Value* variant() const { return reinterpret_cast<const Value*>(branches() + branch_count); }
};

// What the calls of one operator share.
struct Operator {
  Torch torch;
  Object *words, *dtypes;       // dicts, from each name and dtype to its Word
  Object *objects, *itemsizes;  // tuples, by Word
  Object *plans, *make_plan, *count_multiprocessors;
  Object* trim;  // cuts outputs to the lengths that the kernel reports. None if it reports none
  bool is_seen_by_autograd;

  static constexpr int kSeenDtypes = 31;
  mutable struct SeenDtype {
    int code, word;
  } seen_dtypes[kSeenDtypes] = {};
};

class Frame {
 public:
  // `given` has the arguments of PyTorch's schema, and `targets` what `out=` names, if anything. A direct
  // call has not been through the dispatcher.
  Frame(const Operator& op, Object* const* given, Object* const* targets, bool is_direct)
      : op_(op), torch_(op.torch), given_(given), targets_(targets), is_direct_(is_direct), guard_(op.torch) {
    minds_grad_ = is_direct && (op.is_seen_by_autograd || targets) && is_true(call(torch_.is_grad_enabled));
  }

  // Arguments, by their place in the schema.

  WS_OUTLINED Tensor& tensor(int place, bool is_optional = false) {
    if (!is_optional || given_[place] != kNone) read(tensors_[place], given_[place]);
    return tensors_[place];
  }

  Tensor& optional_tensor(int place) { return tensor(place, true); }

  // A direct call has a generator here, from which only the interpreter draws.
  Tensor& seed(int place, Value is_needed) {
    require(select(is_needed, given_[place] != kNone, true) && !(is_direct_ && given_[place] != kNone));
    return optional_tensor(place);
  }

  Value integer(int place, bool is_optional = false) {
    return is_optional && given_[place] == kNone ? Value::none : integer_of(given_[place]);
  }

  WS_OUTLINED Value real(int place, bool is_optional = false) {
    if (type_of(given_[place]) == &PyFloat_Type) return PyFloat_AsDouble(given_[place]);
    const Value number = integer(place, is_optional);
    return number.kind == Value::none ? number : number.is_real() ? Value(number.as_real()) : decline();
  }

  WS_OUTLINED Value boolean(int place) {
    const bool is_set = given_[place] == &_Py_TrueStruct;
    return is_set || given_[place] == &_Py_FalseStruct ? Value(is_set) : decline();
  }

  Value name(int place) { return word_in(op_.words, given_[place]); }
  Value dtype(int place) { return word_in(op_.dtypes, given_[place]); }

  WS_OUTLINED Value itemsize(Value dtype) const {
    const int64_t size =
        dtype.kind == Value::word ? as_integer(PyTuple_GetItem(op_.itemsizes, dtype.bits)) : 0;
    return size ? size : Value();
  }

  WS_OUTLINED Value multiprocessors() {
    const Owned count = is_going() ? call(op_.count_multiprocessors, tensors_[0].object) : nullptr;
    return count ? as_integer(count) : decline();
  }

  // Checks.

  WS_OUTLINED void require(Value condition) { is_going_ &= condition.holds(); }

  // With `broadcasts`, it may lack leading dimensions.
  WS_OUTLINED void expect(Tensor& tensor, Values dtypes, Dimensions batch, Values dims,
                          bool broadcasts = false) {
    if (!tensor.object) return;
    for (const Value& dtype : dtypes) {
      if ((dtype == tensor.dtype).holds()) break;
      ++tensor.dtype_index;
    }
    int64_t shape[Torch::kMostDimensions];
    const int rank = joined(batch, dims, shape), missing = rank - tensor.rank;
    const bool may_lack = broadcasts && missing > 0 && (tensor.rank > 0 || shape[rank - 1] == 1);
    require(tensor.dtype_index < int64_t(dtypes.size()) && (missing == 0 || may_lack));
    require(tensor.device == device());
    for (int i = 0; is_going_ && i < tensor.rank; ++i) require(tensor.shape[i] == shape[missing + i]);
  }

  // The choice of kernel.

  // Finds the kernels for this key, best first. False if the call has been declined.
  WS_OUTLINED bool plan(Values values) {
    constexpr int kShared = 3;
    const int64_t epoch = *torch_.epoch;
    require(device().is_gpu() || (device().is_cpu() && epoch % 2));
    int64_t key[kShared + kKeySize] = {epoch, device().gpu()};
    int size = kShared;
    key[2] = torch_.hash_of_variable(torch_.smem_limit_name);
    for (const Value& value : values) {
      require(value.kind != Value::unknown && value.bits != INT64_MIN);
      key[size++] = value.kind == Value::none ? INT64_MIN : value.bits;
    }
    if (!is_going()) return false;
    plan_ = memoized(op_.plans, key, size, op_.make_plan, given_, kArguments);
    const char* bytes;
    ssize_t length;
    if (!plan_ || PyBytes_AsStringAndSize(plan_, &bytes, &length)) return decline(), false;
    next_ = reinterpret_cast<const Kernel* const*>(bytes), end_ = next_ + length / sizeof(*next_);
    return true;
  }

  bool next_kernel() { return is_going_ && next_ != end_ && (kernel_ = *next_++); }
  Value variant(int index) const { return kernel_->variant()[index]; }
  Value branch(int index) const { return kernel_->branches()[index]; }

  WS_OUTLINED bool allows(Value rule) {
    return rule.kind == Value::unknown ? decline().holds() : rule.holds();
  }

  // From here on, the GPU of the tensors is the current one.
  WS_OUTLINED bool take_kernel() { return require(kernel_->launch && guard_.enter(kernel_->gpu)), is_going_; }

  // Memory.

  // Replaces a tensor that the kernel cannot take as it lies by a copy.
  WS_OUTLINED void stage(Tensor& tensor, int align, Layout layout = Layout::contiguous,
                         bool is_mutated = false, int64_t* strides = nullptr, int stride_count = 0,
                         int batch_at = 0) {
    if (!tensor.object || !is_going_) return;
    const bool is_transposed = layout == Layout::matrix && tensor.is_column_major();
    const bool is_dense = is_transposed ? tensor.strides[1] == tensor.shape[0] : tensor.is_dense();
    const bool fits =
        strides ? tensor.read_strides(strides, stride_count, batch_at, align, layout == Layout::rows)
                : is_dense && tensor.is_aligned(align);
    if ((tensor.is_written = is_mutated))
      return require(fits && (is_dense || tensor.has_distinct_elements()));
    if (fits) return;
    take(tensor, call(is_transposed ? torch_.dense_transpose : torch_.dense_copy, tensor.object));
    if (strides && is_going_)
      require(tensor.read_strides(strides, stride_count, batch_at, align, layout == Layout::rows));
  }

  WS_OUTLINED Tensor& output(int index, Value dtype, Dimensions batch, Values dims, int align,
                             Value is_wanted = true) {
    Tensor& result = tensors_[kArguments + index];
    if (!allows(is_wanted) || !is_going_) return require(!targets_ || targets_[index] == kNone), result;
    if (targets_) {
      read(result, targets_[index]);
      expect(result, {dtype}, batch, dims);
      require((result.is_written = is_going_) && result.is_dense() && result.is_aligned(align));
      for (const Tensor* other = tensors_; is_going_ && other != &result; ++other)
        require(!result.overlaps(*other));
      return result;
    }
    int64_t shape[Torch::kMostDimensions];
    const int rank = joined(batch, dims, shape);
    if (is_going_)
      take(result, torch_.allocate(device(), shape, rank, PyTuple_GetItem(op_.objects, dtype.bits)));
    return result;
  }

  void fill_with_zeros(const Tensor& output) { zeroed_[&output - tensors_ - kArguments] = output.object; }

  // The elements of a workspace.
  WS_OUTLINED Value count(Values dims, Value is_wanted = true) {
    int64_t shape[Torch::kMostDimensions];
    return allows(is_wanted) ? Dimensions{shape, joined({}, dims, shape)}.product() : 0;
  }

  // `fields` are those of the kernel's Call, and then the counts of its workspaces.
  WS_OUTLINED void launch(Values fields) {
    int64_t packed[4 + kFields] = {kernel_->header[0], kernel_->header[1], kernel_->header[2]};
    int64_t* next = packed + 4;
    for (const Value& field : fields) {
      require(field.kind == Value::integer || field.kind == Value::real);
      *next++ = field.bits;
    }
    if (!is_going() || !guard_.read_stream(packed[3])) return;
    for (Object* const output : zeroed_) {
      if (output && !Owned(call(torch_.fill_with_zeros, output))) return;
    }
    const int64_t status = device().is_cpu() ? simulate(packed) : start(packed);
    if (PyErr_Occurred()) return;
    if (status) return Py_DecRef(PyObject_CallMethod(kernel_->object, "fail", "L", status));
    has_launched_ = count_writes();
  }

  bool has_launched() const { return has_launched_; }

  WS_OUTLINED Object* results() const {
    if (kOutputs == 0) return retained(kNone);
    if (op_.trim != kNone) return PyObject_CallFunction(op_.trim, "(N)", objects_from(kArguments));
    return kOutputs == 1 ? retained(or_none(tensors_[kArguments])) : objects_from(kArguments);
  }

 private:
  friend class IntegerList;
  friend class TensorList;

  Device device() const { return tensors_[0].device; }
  bool is_going() const { return is_going_ && !PyErr_Occurred(); }
  Value decline() { return is_going_ = false, Value(); }
  static Object* or_none(const Tensor& tensor) {
    return tensor.object ? static_cast<Object*>(tensor.object) : kNone;
  }

  WS_OUTLINED Value integer_of(Object* given) {
    int overflow = type_of(given) != &PyLong_Type;
    const int64_t number = overflow ? 0 : PyLong_AsLongLongAndOverflow(given, &overflow);
    return overflow ? decline() : number;
  }

  WS_OUTLINED Value word_in(Object* dict, Object* given) {
    Object* const word = given ? PyDict_GetItem(dict, given) : nullptr;
    return word ? Value(Value::word, as_integer(word)) : decline();
  }

  WS_OUTLINED void read(Tensor& tensor, Object* given) {
    if (!is_going_ || !torch_.view(given, tensor, minds_grad_) || tensor.rank > Torch::kMostDimensions) {
      tensor.rank = 0, is_going_ = false;
      return;
    }
    tensor.object = retained(given);
    tensor.dtype = dtype_of(tensor);
  }

  // DLPack's code says which it is, except that PyTorch's integers of under 8 bits pass for bytes.
  Value dtype_of(const Tensor& tensor) {
    Operator::SeenDtype& seen = op_.seen_dtypes[tensor.element_code() % Operator::kSeenDtypes];
    if (seen.code == tensor.element_code()) return Value(Value::word, seen.word);
    const Value dtype = word_in(op_.dtypes, Owned(PyObject_GetAttr(tensor.object, torch_.dtype_name)));
    if (is_going_ && (tensor.is_real() || tensor.bits > 8)) seen = {tensor.element_code(), int(dtype.bits)};
    return dtype;
  }

  // For a tensor that this call has made, or null if that failed.
  WS_OUTLINED void take(Tensor& tensor, Object* made) {
    if (!made) return require(false);
    tensor.object = made;
    if (torch_.exchange->view_of(made, &tensor)) PyErr_Clear(), require(false);
  }

  WS_OUTLINED int joined(Dimensions batch, Values dims, int64_t* shape) {
    if (batch.count + dims.size() > Torch::kMostDimensions) return decline().bits;
    for (int i = 0; i < batch.count; ++i) shape[batch.place + i] = batch.sizes[i];
    int index = 0;
    for (const Value& dim : dims) {
      require(dim.kind == Value::integer && dim.bits >= 0);
      shape[index < batch.place ? index : index + batch.count] = dim.bits, ++index;
    }
    return index + batch.count;
  }

  WS_OUTLINED Object* objects_from(int first) const {
    Object* objects[kArguments + kOutputs];
    for (int i = first; i < kArguments + kOutputs; ++i) objects[i] = or_none(tensors_[i]);
    return tuple_of(objects + first, kArguments + kOutputs - first);
  }

  // A launch can wait for the GPU, and so must let other threads run.
  int64_t start_with(const int64_t* packed, void* scratch, int64_t bytes) const {
    void* const thread = PyEval_SaveThread();
    const int64_t status = kernel_->launch(packed, scratch, bytes);
    return PyEval_RestoreThread(thread), status;
  }

  WS_OUTLINED int64_t start(const int64_t* packed) {
    const int64_t bytes = start_with(packed, nullptr, 0);
    if (bytes <= 0) return bytes;
    Tensor scratch;
    take(scratch, torch_.allocate(device(), &bytes, 1, PyTuple_GetItem(op_.objects, kScratchDtype)));
    return is_going_ ? start_with(packed, scratch.data, bytes) : -1;
  }

  // The simulator is told of the call's tensors, and takes one launch at a time.
  WS_OUTLINED int64_t simulate(const int64_t* packed) {
    if (!Owned(PyObject_CallMethod(kernel_->object, "enter", "(N)", objects_from(0)))) return -1;
    const int64_t status = start(packed);
    Object *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    Py_DecRef(PyObject_CallMethod(kernel_->object, "leave", nullptr));
    if (type) PyErr_Restore(type, error, traceback);
    return status;
  }

  // Autograd notices a write by the tensor's version.
  WS_OUTLINED bool count_writes() const {
    Object* written[kArguments + kOutputs];
    int count = 0;
    for (const Tensor& tensor : tensors_) {
      if (tensor.is_written && tensor.data) written[count++] = tensor.object;
    }
    if (count == 0) return true;
    const Owned tensors = tuple_of(written, count);
    return tensors && Owned(call(torch_.increment_versions, tensors));
  }

  static constexpr int kScratchDtype = 0;  // uint8 is the first word of every operator

  const Operator& op_;
  const Torch& torch_;
  Object* const* given_;
  Object* const* targets_;
  bool is_direct_, minds_grad_, is_going_ = true, has_launched_ = false;
  DeviceGuard guard_;
  Tensor tensors_[kArguments + kOutputs];
  Object* zeroed_[kOutputs + 1] = {};
  Owned plan_;
  const Kernel *const *next_, *const *end_, *kernel_;
};

void bind(Frame& call);

}  // namespace ws
