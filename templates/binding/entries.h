// The two Python functions of a binding: the operator as users call it, and as the dispatcher does.
#pragma once

#include "binding/frame.h"

namespace ws {

struct Entry {
  Operator op;
  Object* groups;  // for each parameter, its class if it is a group, and else None
  ssize_t out;     // the place of `out` among the parameters, or -1
  bool is_direct;
  Object* interpreter;  // takes the same parameters

  // Groups give way to their members. False if one is of the wrong class.
  bool flatten(Object* const* parameters, ssize_t count, Object** given) const {
    if (count != PyTuple_Size(groups)) return false;
    Object** const end = given + kArguments;
    for (ssize_t i = 0; i < count; ++i) {
      Object* const group = PyTuple_GetItem(groups, i);
      if (group == kNone) {
        if (i != out && given != end) *given++ = parameters[i];
      } else if (type_of(parameters[i]) == group && PyTuple_Size(parameters[i]) <= end - given) {
        for (ssize_t j = 0, size = PyTuple_Size(parameters[i]); j < size; ++j)
          *given++ = PyTuple_GetItem(parameters[i], j);
      } else {
        return false;
      }
    }
    return given == end;
  }

  static bool unpack(Object* out, Object** targets) {
    if (kOutputs == 1) return targets[0] = out, true;
    if (type_of(out) != &PyTuple_Type || PyTuple_Size(out) != kOutputs) return false;
    for (int i = 0; i < kOutputs; ++i) targets[i] = PyTuple_GetItem(out, i);
    return true;
  }

  static Object* call(Object* self, Object* const* parameters, ssize_t count) {
    const Entry& entry = state_of<Entry>(self);
    Object *given[kArguments], *targets[kOutputs + 1];
    if (entry.flatten(parameters, count, given) && !(entry.is_direct && entry.op.torch.is_watching())) {
      Object* const out = entry.out < 0 ? kNone : parameters[entry.out];
      if (out == kNone || unpack(out, targets)) {
        Frame frame(entry.op, given, out == kNone ? nullptr : targets, entry.is_direct);
        bind(frame);
        if (frame.has_launched()) return out == kNone ? frame.results() : retained(out);
      }
    }
    return PyErr_Occurred() ? nullptr : call_with(entry.interpreter, parameters, count);
  }
};

}  // namespace ws

// _core/runtime/native.py is the only caller, and supplies these attributes.
WS_EXPORT ws::Object* ws_make_function(ws::Object* torch, ws::Object* attributes) {
  using namespace ws;
  static constexpr MethodDef kMethod{"binding", Entry::call};
  const auto get = [attributes](const char* name) { return PyObject_GetAttrString(attributes, name); };
  const Operator op{Torch(torch),     get("words"),
                    get("dtypes"),    get("objects"),
                    get("itemsizes"), get("plans"),
                    get("make_plan"), get("count_multiprocessors"),
                    get("trim"),      is_true(get("is_seen_by_autograd"))};
  const Entry entry{op, get("groups"), as_integer(get("out")), is_true(get("is_direct")), get("interpreter")};
  return function_with(kMethod, entry);
}
