// The values of a spec's expressions, with Python's arithmetic.
//
// What 64 bits cannot give exactly, such as an overflow or a division by zero, is unknown, and so is whatever
// depends on it. A binding leaves such a call to the interpreter.
#pragma once

#include <initializer_list>

#include "binding/python.h"

namespace ws {

enum class Word : int64_t;  // the dtypes and names that a spec mentions; its binding lists them

struct Value {
  enum Kind : int64_t { unknown, integer, word, none, real };  // mirrored by _core/runtime/native.py
  Kind kind = unknown;
  int64_t bits = 0;

  Value() = default;
  constexpr Value(Kind kind, int64_t bits = 0) : kind(kind), bits(bits) {}
  constexpr Value(int number) : Value(integer, number) {}
  constexpr Value(int64_t number) : Value(integer, number) {}
  constexpr Value(Word given) : Value(word, static_cast<int64_t>(given)) {}
  Value(double number) : kind(real) { __builtin_memcpy(&bits, &number, sizeof(bits)); }

  // A double holds it exactly.
  bool is_real() const {
    return kind == real || (kind == integer && -(int64_t{1} << 53) < bits && bits < int64_t{1} << 53);
  }

  double as_real() const {
    double number = bits;
    if (kind == real) __builtin_memcpy(&number, &bits, sizeof(bits));
    return number;
  }

  bool holds() const { return kind == integer ? bits != 0 : kind == real ? as_real() != 0 : kind == word; }
};

using Values = std::initializer_list<Value>;

inline bool are_integers(Value a, Value b) { return a.kind == Value::integer && b.kind == Value::integer; }

#define WS_ARITHMETIC(sign, overflows)                                                    \
  WS_OUTLINED Value operator sign(Value a, Value b) {                                     \
    int64_t result;                                                                       \
    if (are_integers(a, b)) return overflows(a.bits, b.bits, &result) ? Value() : result; \
    return a.is_real() && b.is_real() ? Value(a.as_real() sign b.as_real()) : Value();    \
  }
WS_ARITHMETIC(+, __builtin_add_overflow)
WS_ARITHMETIC(-, __builtin_sub_overflow)
WS_ARITHMETIC(*, __builtin_mul_overflow)
#undef WS_ARITHMETIC

#define WS_ORDER(sign)                                                                 \
  WS_OUTLINED Value operator sign(Value a, Value b) {                                  \
    if (are_integers(a, b)) return a.bits sign b.bits;                                 \
    return a.is_real() && b.is_real() ? Value(a.as_real() sign b.as_real()) : Value(); \
  }
WS_ORDER(<)
WS_ORDER(<=)
WS_ORDER(>)
WS_ORDER(>=)
#undef WS_ORDER

inline Value select(Value condition, Value a, Value b) {
  return condition.kind == Value::unknown ? Value() : condition.holds() ? a : b;
}

WS_OUTLINED Value operator==(Value a, Value b) {
  if (a.kind == Value::unknown || b.kind == Value::unknown) return {};
  if (a.kind != Value::real && b.kind != Value::real) return a.kind == b.kind && a.bits == b.bits;
  return a.is_real() && b.is_real() ? Value(a.as_real() == b.as_real()) : Value();
}

// Both sides are worked out, but one that Python would skip cannot make the result unknown.
inline Value operator&&(Value a, Value b) { return select(a, b, a); }
inline Value operator||(Value a, Value b) { return select(a, a, b); }
inline Value operator!(Value a) { return select(a, false, true); }
inline Value operator!=(Value a, Value b) { return !(a == b); }
inline Value operator-(Value a) { return 0 - a; }
inline Value is_none(Value a) { return a.kind == Value::unknown ? a : Value(a.kind == Value::none); }
inline Value min(Value a, Value b) { return select(b < a, b, a); }
inline Value max(Value a, Value b) { return select(b > a, b, a); }

WS_OUTLINED Value floor_div(Value a, Value b) {
  if (!are_integers(a, b) || b.bits == 0 || a.bits == INT64_MIN) return {};
  return a.bits / b.bits - (a.bits % b.bits != 0 && (a.bits < 0) != (b.bits < 0));
}

WS_OUTLINED Value operator%(Value a, Value b) { return a - floor_div(a, b) * b; }
WS_OUTLINED Value ceil_div(Value a, Value b) { return -floor_div(-a, b); }

inline Value bit_and(Value a, Value b) { return are_integers(a, b) ? a.bits & b.bits : Value(); }
inline Value bit_or(Value a, Value b) { return are_integers(a, b) ? a.bits | b.bits : Value(); }
inline Value bit_xor(Value a, Value b) { return are_integers(a, b) ? a.bits ^ b.bits : Value(); }

WS_OUTLINED Value power_of_2(Value count) {
  return count.kind == Value::integer && uint64_t(count.bits) < 63 ? int64_t{1} << count.bits : Value();
}

WS_OUTLINED Value next_power_of_2(Value a) {
  if (a.kind != Value::integer) return {};
  return power_of_2(a.bits <= 1 ? 0 : 64 - __builtin_clzll(a.bits - 1));
}

WS_OUTLINED Value is_among(Value a, Values choices) {
  Value found = a.kind == Value::unknown ? a : Value(false);
  for (const Value& choice : choices) found = choice.kind == Value::unknown ? choice : found || a == choice;
  return found;
}

// The top of a size's bucket, as in _core/runtime/buckets.py. Any other value is a bucket of its own.
WS_OUTLINED Value bucket(Value size) {
  if (size.kind != Value::integer || size.bits <= 2 || size.bits > int64_t{1} << 62) return size;
  const int64_t below = int64_t{1} << (63 - __builtin_clzll(size.bits - 1));
  const int64_t step = below >= 512 ? below / 8 : below >= 128 ? 64 : below / 2;
  return (size.bits + step - 1) & -step;
}

}  // namespace ws
