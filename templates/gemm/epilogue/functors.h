// The functors of ws.linear and ws.moe: scales, a bias, the activations and a residual. One kernel serves
// every activation, since each is a link of the chain that is switched on or off.
#pragma once

#include "gemm/epilogue/chain.h"

namespace ws::gemm {

// Each is one instruction on NVIDIA, within two units in the last place.
WS_DEVICE float quick_exp2(float value) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return exp2f(value);
#endif
}

WS_DEVICE float quick_reciprocal(float value) {
#if defined(__CUDA_ARCH__) && !defined(WS_SIMULATOR)
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / value;
#endif
}

constexpr float kLog2E = 1.44269504f;

// x * sigmoid(x * (slope + cubic * x^2)). Unlike 1 + tanh, it keeps its relative accuracy far below zero.
struct Swish {
  float linear, cubic;  // as powers of two, and negated

  WS_HOST_DEVICE constexpr Swish(float slope, float cubic)
      : linear(-kLog2E * slope), cubic(-kLog2E * cubic) {}
  static WS_HOST_DEVICE constexpr Swish of_gelu() { return {1.59576912f, 0.0713548163f}; }

  WS_DEVICE float sigmoid(float x) const {
    return quick_reciprocal(1 + quick_exp2(x * fmaf(cubic * x, x, linear)));
  }
  WS_DEVICE float operator()(float x) const { return x * sigmoid(x); }
};

/// x * sigmoid(x).
WS_DEVICE float silu(float x) { return x * quick_reciprocal(1 + quick_exp2(-kLog2E * x)); }

/// GELU's approximation by tanh.
WS_DEVICE float gelu_tanh(float x) { return Swish::of_gelu()(x); }

WS_DEVICE float normal_cdf(float x) {
  // A minimax fit of log2(tail / t) + x^2 / 2 * log2(e), for |x| up to 13.5, where the tail underflows.
  constexpr float kFit[] = {-0.268401933f,  1.0913832f,   -1.48770081f, 0.555633727f,
                            -0.0656142814f, 0.574384786f, 1.44059845f,  -2.84028392f};
  const float t = quick_reciprocal(fmaf(fabsf(x), 0.35f, 1));
  float fitted = kFit[0];
  WS_UNROLL
  for (int i = 1; i < 8; ++i) fitted = fmaf(fitted, t, kFit[i]);
  const float tail = t * quick_exp2(fmaf(x * (-kLog2E / 2), x, fitted));
  return x < 0 ? tail : 1 - tail;
}

/// x times the normal distribution's CDF, within about a millionth of its value.
WS_DEVICE float gelu(float x) { return x * normal_cdf(x); }

struct Gelu {
  WS_DEVICE float operator()(float x) const { return gelu(x); }
};

// Unlike fminf and fmaxf, min and max keep a NaN that comes first.
struct Rectifier {
  bool squares;

  WS_DEVICE float operator()(float x) const { return max<float>(x, 0) * (squares ? max<float>(x, 0) : 1); }
};

// Applies a function to a lone value, or to the first of a pair.
template <class Function>
struct OnGate {
  Function function;

  WS_DEVICE float operator()(float value, Place) const { return function(value); }
  WS_DEVICE Pair operator()(Pair value, Place) const { return {function(value.first), value.second}; }
};

struct Clamp {
  float limit;

  WS_DEVICE Pair operator()(Pair value, Place) const {
    return {min(value.first, limit), max(min(value.second, limit), -limit)};
  }
};

struct Gate {
  float offset;

  WS_DEVICE float operator()(Pair value, Place) const { return value.first * (value.second + offset); }
};

/// A functor that adds its one operand.
struct Add {
  template <class Value>
  WS_DEVICE Value operator()(Value value, Place, Value addend) const {
    return value + addend;
  }
};

/// A functor for a PerRow and a PerColumn of scales, and a PerColumn of biases.
struct ScaleAndBias {
  template <class Value>
  WS_DEVICE Value operator()(Value value, Place, float row_scale, Value column_scale, Value bias) const {
    return value * row_scale * column_scale + bias;
  }
};

// As the specs pass it.
struct Nonlinearity {
  Activation activation = Activation::none;
  float limit = INFINITY;

  template <class Call>
  static Nonlinearity of(const Call& call) {
    const auto activation = static_cast<Activation>(call.activation);
    return {activation, activation == Activation::gpt_oss ? 7 : static_cast<float>(call.limit)};
  }

  WS_HOST_DEVICE Pairing pairing() const {
    return activation == Activation::gpt_oss ? Pairing::neighbours : Pairing::halves;
  }

  WS_HOST_DEVICE bool is_rectifier() const {
    return activation == Activation::relu || activation == Activation::relu2;
  }
  WS_HOST_DEVICE bool is_swish() const {
    return activation == Activation::silu || activation == Activation::gelu_tanh ||
           activation == Activation::gpt_oss;
  }

  WS_HOST_DEVICE Rectifier rectifier() const { return {activation == Activation::relu2}; }
  WS_HOST_DEVICE Gate gate() const { return {activation == Activation::gpt_oss ? 1.f : 0.f}; }
  WS_HOST_DEVICE Swish swish() const {
    return activation == Activation::gelu_tanh ? Swish::of_gelu()
                                               : Swish(activation == Activation::gpt_oss ? 1.702f : 1, 0);
  }

  template <bool kGated>
  auto start() const {
    if constexpr (kGated) {
      return pairs(pairing());
    } else {
      return accumulators();
    }
  }

  // Goes on with the activation, and joins paired columns.
  template <class Chain>
  auto after(const Chain& chain) const {
    if constexpr (Chain::kPaired) {
      return on_gate(chain.then_if(limit < INFINITY, Clamp{limit})).then(gate());
    } else {
      return on_gate(chain);
    }
  }

 private:
  template <class Chain>
  auto on_gate(const Chain& chain) const {
    return chain.then_if(is_rectifier(), OnGate<Rectifier>{rectifier()})
        .then_if(is_swish(), OnGate<Swish>{swish()})
        .then_if(activation == Activation::gelu, OnGate<Gelu>{});
  }
};

template <class Chain>
auto with_bias(const Chain& chain, PerColumn bias) {
  return chain.then_if(bool(bias), Add{}, bias);
}

template <class Chain>
auto with_scales(const Chain& chain, PerRow row_scales, PerColumn column_scales, PerColumn bias) {
  return chain.then_if(row_scales || column_scales || bias, ScaleAndBias{}, row_scales, column_scales, bias);
}

// The result of ws.linear. `first` adds the scales and the bias to the start of a chain.
template <class Call, class First>
auto linear_result(const Call& call, First first) {
  const auto nonlinearity = Nonlinearity::of(call);
  return nonlinearity.after(first(nonlinearity.template start<Call::gated>()))
      .then_if(call.residual, Add{}, PerElement(call.residual))
      .into(call.y);
}

}  // namespace ws::gemm
