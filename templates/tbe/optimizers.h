// The fused optimizers. Each has a twin of the same name in optim.py.
//
// A row is updated in three steps: measure() is summed over its elements, prepare() turns those sums and the
// row's own state into factors, and update() changes each element.
#pragma once

#include "primitives/numeric.h"
#include "shared/tbe.h"

namespace ws::tbe {

struct Hyper {
  float lr, eps, weight_decay;
  float beta1, beta2, gain1, gain2;  // a gain is 1 - beta, rounded once
  float unbias1, unbias2;            // 1 / (1 - beta^step)
  bool decoupled;
};

// A weight, its gradient, and the optimizer's state for it.
struct Element {
  float w, g, state[2];
};

struct Pair {
  float a, b;
};

WS_DEVICE float over_root(const Hyper& h, float value, float square) {
  return quick_divide(value, quick_sqrt(square) + h.eps);
}

template <int kStates, bool kPerRow = false, bool kMeasuring = kPerRow>
struct RuleOf {
  static constexpr int kElementStates = kStates;
  static constexpr bool kHasRowState = kPerRow, kMeasures = kMeasuring;

  WS_DEVICE static Pair measure(const Hyper&, Element) { return {}; }
  WS_DEVICE static Pair prepare(const Hyper&, Pair, float, float&) { return {}; }
};

template <Optimizer>
struct Rule;

template <>
struct Rule<Optimizer::sgd> : RuleOf<0> {
  WS_DEVICE static void update(const Hyper& h, Pair, Element& e) { e.w -= h.lr * e.g; }
};

template <>
struct Rule<Optimizer::adagrad> : RuleOf<1> {
  WS_DEVICE static void update(const Hyper& h, Pair, Element& e) {
    e.state[0] += e.g * e.g;
    e.w -= h.lr * over_root(h, e.g, e.state[0]);
  }
};

template <>
struct Rule<Optimizer::rowwise_adagrad> : RuleOf<0, true> {
  WS_DEVICE static Pair measure(const Hyper& h, Element e) {
    const float decayed = e.g + (h.decoupled ? 0 : h.weight_decay) * e.w;
    return {decayed * decayed, 0};
  }

  WS_DEVICE static Pair prepare(const Hyper& h, Pair sums, float dim, float& state) {
    state += quick_divide(sums.a, dim);
    const float rate = over_root(h, h.lr, state);
    return {rate, 1 - (h.decoupled ? h.lr : rate) * h.weight_decay};
  }

  WS_DEVICE static void update(const Hyper&, Pair row, Element& e) { e.w = row.b * e.w - row.a * e.g; }
};

// Advances the first moment, and returns Adam's step for this second moment.
WS_DEVICE float adam_step(const Hyper& h, Element& e, float second_moment) {
  e.state[0] = h.beta1 * e.state[0] + h.gain1 * e.g;
  return over_root(h, e.state[0] * h.unbias1, second_moment * h.unbias2) + h.weight_decay * e.w;
}

WS_DEVICE float adam_step(const Hyper& h, Element& e) {
  e.state[1] = h.beta2 * e.state[1] + h.gain2 * e.g * e.g;
  return adam_step(h, e, e.state[1]);
}

template <>
struct Rule<Optimizer::adam> : RuleOf<2> {
  WS_DEVICE static void update(const Hyper& h, Pair, Element& e) { e.w -= h.lr * adam_step(h, e); }
};

template <>
struct Rule<Optimizer::partial_rowwise_adam> : RuleOf<1, true> {
  WS_DEVICE static Pair measure(const Hyper&, Element e) { return {e.g * e.g, 0}; }

  WS_DEVICE static Pair prepare(const Hyper& h, Pair sums, float dim, float& state) {
    state = h.beta2 * state + h.gain2 * quick_divide(sums.a, dim);
    return {state, 0};
  }

  WS_DEVICE static void update(const Hyper& h, Pair row, Element& e) { e.w -= h.lr * adam_step(h, e, row.a); }
};

template <>
struct Rule<Optimizer::lamb> : RuleOf<2, false, true> {
  WS_DEVICE static Pair measure(const Hyper& h, Element e) {
    const float step = adam_step(h, e);
    return {e.w * e.w, step * step};
  }

  WS_DEVICE static Pair prepare(const Hyper& h, Pair sums, float, float&) {
    return {sums.a == 0 || sums.b == 0 ? h.lr : h.lr * quick_divide(quick_sqrt(sums.a), quick_sqrt(sums.b)),
            0};
  }

  WS_DEVICE static void update(const Hyper& h, Pair row, Element& e) { e.w -= row.a * adam_step(h, e); }
};

}  // namespace ws::tbe
