// A tensor's shape and layout, as a binding reads them. _core/runtime/staging.py has the interpreter's twins.
#pragma once

#include "binding/torch.h"
#include "binding/value.h"

namespace ws {

// The dimensions that a spec writes as `rows...`.
struct Dimensions {
  const int64_t* sizes = nullptr;
  int count = 0;
  int place = 0;  // how many others come first, in the shape that they are part of

  Dimensions after(int others) const { return {sizes, count, others}; }

  WS_OUTLINED Value product() const {
    Value total = 1;
    for (int i = 0; i < count; ++i) total = total * sizes[i];
    return total;
  }
};

struct Tensor : TensorView {
  Owned object;  // null if it is absent
  Value dtype;
  int64_t dtype_index = 0;  // among those that the spec lists for it
  bool is_written = false;

  Tensor() : TensorView{} {}

  Value address() const { return reinterpret_cast<int64_t>(data); }

  // A negative `index` counts from the end. An absent tensor has the size 0.
  WS_OUTLINED Value size(int index) const {
    const int place = index < 0 ? rank + index : index;
    return !object ? 0 : 0 <= place && place < rank ? shape[place] : Value();
  }

  // All but this many dimensions at each end.
  Dimensions between(int before, int after) const {
    static constexpr int64_t kAbsent = 0;
    return object ? Dimensions{shape + before, rank > before + after ? rank - before - after : 0}
                  : Dimensions{&kAbsent, 1};
  }

  int64_t itemsize() const { return bits * lanes / 8; }
  bool is_aligned(int bytes) const { return reinterpret_cast<uintptr_t>(data) % bytes == 0; }

  WS_OUTLINED bool is_empty() const {
    for (int i = 0; i < rank; ++i) {
      if (shape[i] == 0) return true;
    }
    return false;
  }

  WS_OUTLINED bool is_dense() const {
    int64_t expected = 1;
    for (int i = rank - 1; i >= 0; expected *= shape[i--]) {
      if (shape[i] != 1 && strides[i] != expected) return is_empty();
    }
    return true;
  }

  bool is_column_major() const { return rank == 2 && !is_dense() && strides[0] == 1; }

  // The bytes from its first element to the end of its last.
  WS_OUTLINED int64_t extent() const {
    int64_t last = 0;
    for (int i = 0; i < rank; ++i) last += (shape[i] - 1) * strides[i];
    return !object || is_empty() ? 0 : (last + 1) * itemsize();
  }

  bool overlaps(const Tensor& other) const {
    return data < other.data + other.extent() && other.data < data + extent();
  }

  // Each stride steps over all that the smaller ones reach.
  WS_OUTLINED bool has_distinct_elements() const {
    for (int i = 0; i < rank; ++i) {
      int64_t reach = 0;
      for (int j = 0; j < rank; ++j)
        reach += j != i && strides[j] <= strides[i] ? strides[j] * (shape[j] - 1) : 0;
      if (shape[i] > 1 && strides[i] <= reach) return is_empty();
    }
    return true;
  }

  // Gives the kernel's `count` strides, of which the one at `place` is for all the dimensions of a `...`.
  // False if it needs a copy. With `in_rows`, its rows must be dense, and as well aligned as a dense
  // tensor's.
  WS_OUTLINED bool read_strides(int64_t* result, int count, int place, int align, bool in_rows) const {
    if (is_empty()) {  // its strides say nothing
      for (int i = 0; i < count; ++i) result[i] = i == count - 1;
      return is_aligned(align);
    }
    const int merged = rank - count + 1;
    int64_t sizes[Torch::kMostDimensions + 1];
    for (int i = 0; i < count; ++i) {
      if (const int own = i < place ? i : merged + i - 1; i != place)
        sizes[i] = shape[own], result[i] = strides[own];
    }
    sizes[place] = 1, result[place] = rank == count ? strides[place] : 0;
    for (int i = place; i < place + merged; sizes[place] *= shape[i++]) {
      if (shape[i] <= 1) continue;
      if (sizes[place] > 1 && result[place] != shape[i] * strides[i]) return false;
      result[place] = strides[i];
    }
    if (!in_rows) return is_aligned(align);
    if (result[count - 1] != 1 && sizes[count - 1] > 1) return false;
    const int64_t either = align | sizes[count - 1] * itemsize(), row_alignment = either & -either;
    for (int i = 0; i < count - 1; ++i) {
      if (sizes[i] > 1 && result[i] * itemsize() % row_alignment) return false;
    }
    result[count - 1] = 1;
    return is_aligned(align);
  }
};

}  // namespace ws
