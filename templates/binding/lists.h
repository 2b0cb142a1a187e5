// Arguments that are lists. Each keeps the array that the kernel's ws::List points to, until the call ends.
#pragma once

#include "binding/frame.h"

namespace ws {

// Zeros, which are also how a Tensor starts.
template <class T>
class Items {
 public:
  explicit Items(int64_t count) : items_(static_cast<T*>(PyMem_Calloc(count + 1, sizeof(T)))), count_(count) {
    if (!items_) __builtin_trap();  // Python could not go on either
  }
  Items(const Items&) = delete;

  ~Items() {
    for (int64_t i = 0; i < count_; ++i) items_[i].~T();
    PyMem_Free(items_);
  }

  T& operator[](int64_t i) const { return items_[i]; }
  int64_t count() const { return count_; }
  Value address() const { return reinterpret_cast<int64_t>(items_); }

 private:
  T* items_;
  int64_t count_;
};

// A copy, since another thread may change a list while the launch waits. Null for any other class.
inline Object* as_tuple(Object* given) {
  Object* const type = type_of(given);
  return type == &PyList_Type || type == &PyTuple_Type ? PySequence_Tuple(given) : nullptr;
}

class TensorList {
 public:
  TensorList(Frame& call, int place)
      : call_(call),
        tuple_(as_tuple(call.given_[place])),
        tensors_(tuple_ ? PyTuple_Size(tuple_) : 0),
        addresses_(count()) {
    // The interpreter sees to it that `out=` overlaps no item.
    call.require(tuple_ && !call.targets_ && (count() > 0 || place > 0));
    for (int64_t i = 0; i < count(); ++i) {
      call.read(tensors_[i], PyTuple_GetItem(tuple_, i));
      addresses_[i] = tensors_[i].address().bits;
    }
    call.tensors_[place].object = retained(tuple_);  // for the simulator
    call.tensors_[place].device = first().device;
  }

  // Autograd notices a write by each tensor's version.
  ~TensorList() {
    if (is_written_ && call_.has_launched_)
      call_.has_launched_ = Owned(call(call_.torch_.increment_versions, tuple_));
  }

  Tensor& operator[](int64_t i) const { return tensors_[i]; }
  const Tensor& first() const { return tensors_[0]; }  // absent if the list is empty
  int64_t count() const { return tensors_.count(); }
  Value length() const { return count(); }
  Value items() const { return addresses_.address(); }

  // Any item that needs a copy leaves the call to the interpreter.
  template <class Check>
  void check_each(int align, bool is_mutated, Check check) {
    is_written_ = is_mutated;
    for (int64_t i = 0; i < count() && call_.is_going_; ++i) {
      check(i);
      call_.require(tensors_[i].is_dense() && tensors_[i].is_aligned(align));
    }
  }

 private:
  friend class IntegerList;

  Frame& call_;
  const Owned tuple_;
  Items<Tensor> tensors_;
  Items<int64_t> addresses_;
  bool is_written_ = false;
};

class IntegerList {
 public:
  IntegerList(Frame& call, int place)
      : tuple_(as_tuple(call.given_[place])), integers_(tuple_ ? PyTuple_Size(tuple_) : 0) {
    call.require(bool(tuple_));
    for (int64_t i = 0; i < integers_.count(); ++i) set(call, i, call.integer_of(PyTuple_GetItem(tuple_, i)));
  }

  // A size of each tensor.
  template <class Size>
  IntegerList(const TensorList& tensors, Size size_of) : integers_(tensors.count()) {
    for (int64_t i = 0; i < integers_.count(); ++i) set(tensors.call_, i, size_of(tensors[i]));
  }

  Value length() const { return integers_.count(); }
  Value items() const { return integers_.address(); }

  Value sum = 0, least = 0, most = 0;

 private:
  WS_OUTLINED void set(Frame& call, int64_t i, Value value) {
    call.require(value.kind == Value::integer);
    integers_[i] = value.bits;
    sum = sum + value, least = i ? min(least, value) : value, most = i ? max(most, value) : value;
  }

  const Owned tuple_;
  Items<int64_t> integers_;
};

}  // namespace ws
