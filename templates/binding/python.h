// The part of CPython's stable ABI that bindings use. It is declared here, so a build needs no Python.h, and
// one library serves every version of Python.
#pragma once

#include <stdint.h>
#include <sys/types.h>

namespace ws {

struct Object;

struct MethodDef {
  const char* name;
  Object* (*function)(Object* self, Object* const* arguments, ssize_t count);
  int flags = 0x80;  // METH_FASTCALL
  const char* doc = nullptr;
};

extern "C" {
extern Object _Py_NoneStruct, _Py_TrueStruct, _Py_FalseStruct, PyFloat_Type, PyList_Type, PyLong_Type,
    PyTuple_Type, PyUnicode_Type;
void Py_IncRef(Object*);
void Py_DecRef(Object*);
Object* PyBytes_FromStringAndSize(const char*, ssize_t);
int PyBytes_AsStringAndSize(Object*, const char**, ssize_t*);
Object* PyCapsule_New(void*, const char*, void (*)(Object*));
void* PyCapsule_GetPointer(Object*, const char*);
Object* PyCFunction_NewEx(const MethodDef*, Object*, Object*);
void PyDict_Clear(Object*);
Object* PyDict_GetItem(Object*, Object*);
int PyDict_SetItem(Object*, Object*, Object*);
ssize_t PyDict_Size(Object*);
void PyErr_Clear();
void PyErr_Fetch(Object**, Object**, Object**);
Object* PyErr_Occurred();
void PyErr_Restore(Object*, Object*, Object*);
void PyEval_RestoreThread(void*);
void* PyEval_SaveThread();
double PyFloat_AsDouble(Object*);
long long PyLong_AsLongLongAndOverflow(Object*, int*);
void* PyLong_AsVoidPtr(Object*);
Object* PyLong_FromLongLong(long long);
void* PyMem_Calloc(size_t, size_t);
void PyMem_Free(void*);
void* PyMem_Malloc(size_t);
Object* PyObject_CallFunction(Object*, const char*, ...);
Object* PyObject_CallFunctionObjArgs(Object*, ...);
Object* PyObject_CallMethod(Object*, const char*, const char*, ...);
Object* PyObject_CallObject(Object*, Object*);
Object* PyObject_GetAttr(Object*, Object*);
Object* PyObject_GetAttrString(Object*, const char*);
ssize_t PyObject_Hash(Object*);
int PyObject_IsTrue(Object*);
Object* PyObject_Type(Object*);
Object* PySequence_Tuple(Object*);
Object* PyTuple_GetItem(Object*, ssize_t);
Object* PyTuple_New(ssize_t);
int PyTuple_SetItem(Object*, ssize_t, Object*);
ssize_t PyTuple_Size(Object*);
Object* PyUnicode_InternFromString(const char*);
}

#define WS_EXPORT extern "C" __attribute__((visibility("default")))
// Inlining these into every binding would only make it slow to build.
#define WS_OUTLINED __attribute__((noinline)) inline

constexpr Object* kNone = &_Py_NoneStruct;

inline Object* retained(Object* object) { return Py_IncRef(object), object; }

// Owns one reference. Null means that the call which made it has raised.
class Owned {
 public:
  Owned(Object* object = nullptr) : object_(object) {}
  Owned(const Owned&) = delete;
  ~Owned() { Py_DecRef(object_); }
  void operator=(Object* object) { Py_DecRef(object_), object_ = object; }
  operator Object*() const { return object_; }

 private:
  Object* object_;
};

// The reference is borrowed: an object keeps its type alive.
inline Object* type_of(Object* object) { return Owned(PyObject_Type(object)); }

template <class... Arguments>
Object* call(Object* function, const Arguments&... arguments) {
  return PyObject_CallFunctionObjArgs(function, static_cast<Object*>(arguments)..., nullptr);
}

// For an int that is known to fit.
inline int64_t as_integer(Object* number) {
  int overflow;
  return PyLong_AsLongLongAndOverflow(number, &overflow);
}

// Takes the reference. A call that raised counts as true.
inline bool is_true(Owned answer) { return !answer || PyObject_IsTrue(answer); }

WS_OUTLINED Object* tuple_of(Object* const* items, ssize_t count) {
  Object* const tuple = PyTuple_New(count);
  for (ssize_t i = 0; tuple && i < count; ++i) PyTuple_SetItem(tuple, i, retained(items[i]));
  return tuple;
}

WS_OUTLINED Object* tuple_of(const int64_t* numbers, ssize_t count) {
  Object* const tuple = PyTuple_New(count);
  for (ssize_t i = 0; tuple && i < count; ++i) PyTuple_SetItem(tuple, i, PyLong_FromLongLong(numbers[i]));
  return tuple;
}

WS_OUTLINED Object* call_with(Object* function, Object* const* arguments, ssize_t count) {
  const Owned tuple = tuple_of(arguments, count);
  return tuple ? PyObject_CallObject(function, tuple) : nullptr;
}

// A function for Python. It keeps a copy of `state` for as long as the process lasts.
template <class State>
Object* function_with(const MethodDef& method, const State& state) {
  void* const kept = PyErr_Occurred() ? nullptr : PyMem_Malloc(sizeof(State));
  if (!kept) return nullptr;
  __builtin_memcpy(kept, &state, sizeof(State));
  return PyCFunction_NewEx(&method, Owned(PyCapsule_New(kept, nullptr, nullptr)), nullptr);
}

template <class State>
const State& state_of(Object* self) {
  return *static_cast<State*>(PyCapsule_GetPointer(self, nullptr));
}

// The entry of a dict whose keys are the bytes of some integers. On a miss, it is function(*arguments).
WS_OUTLINED Object* memoized(Object* dict, const int64_t* key, int key_size, Object* function,
                             Object* const* arguments, ssize_t count) {
  constexpr int kMostEntries = 4096;
  const Owned bytes = PyBytes_FromStringAndSize(reinterpret_cast<const char*>(key), key_size * sizeof(*key));
  if (!bytes) return nullptr;
  if (Object* const found = PyDict_GetItem(dict, bytes)) return retained(found);
  const Owned made = call_with(function, arguments, count);
  if (PyDict_Size(dict) >= kMostEntries) PyDict_Clear(dict);
  return made && PyDict_SetItem(dict, bytes, made) == 0 ? retained(made) : nullptr;
}

}  // namespace ws
