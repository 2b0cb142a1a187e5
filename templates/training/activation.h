// The activations as passes of their own, and their gradients. A warp takes a row.
#pragma once

#include "gemm/epilogue/functors.h"
#include "moe/rows.h"

namespace ws::training {

using gemm::Pair;
using moe::kWidth;
using moe::Matrix;
using moe::Values;

constexpr int kThreads = 256, kWarps = kThreads / kWarpSize;

struct Curve {
  Values values, slopes;
};

WS_DEVICE Curve curve_at(const gemm::Nonlinearity& nonlinearity, const Values& inputs) {
  Curve curve;
  const auto for_each = [&](auto at) {
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      const Pair point = at(inputs[i]);
      curve.values[i] = point.first, curve.slopes[i] = point.second;
    }
  };
  if (nonlinearity.is_swish()) {
    const gemm::Swish swish = nonlinearity.swish();
    for_each([&](float x) {
      const float sigmoid = swish.sigmoid(x), bend = sigmoid * (1 - sigmoid);
      const float steepness = fmaf(3 * swish.cubic * x, x, swish.linear) * (-1 / gemm::kLog2E);
      return Pair{x * sigmoid, bend == 0 ? sigmoid : fmaf(x * bend, steepness, sigmoid)};
    });
  } else if (nonlinearity.activation == gemm::Activation::gelu) {
    constexpr float kDensityAtZero = 0.398942280f;
    for_each([&](float x) {
      const float below = gemm::normal_cdf(x), density = gemm::quick_exp2(x * (-gemm::kLog2E / 2) * x);
      return Pair{x * below, fmaf(x * kDensityAtZero, density, below)};
    });
  } else if (nonlinearity.is_rectifier()) {
    const gemm::Rectifier rectifier = nonlinearity.rectifier();
    for_each([&](float x) { return Pair{rectifier(x), x <= 0 ? 0 : rectifier.squares ? 2 * x : 1}; });
  } else {
    for_each([](float x) { return Pair{x, 1}; });
  }
  return curve;
}

// A line of activated values, with their derivatives by the one or two columns that each is made of.
template <class T, bool kGated>
struct ActivatedLine {
  moe::PairedLines lines;
  Values values;
  Array<Pair, kWidth> slopes;

  WS_DEVICE ActivatedLine(const gemm::Nonlinearity& nonlinearity, Matrix<const T> projected, int row,
                          int first)
      : lines{nonlinearity.pairing() == gemm::Pairing::halves, first, projected.columns} {
    if constexpr (kGated) {
      const auto given = lines.load(projected, row);
      Values gates, ups;
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) {
        const Pair clamped = gemm::Clamp{nonlinearity.limit}(given[i], {});
        gates[i] = clamped.first, ups[i] = clamped.second + nonlinearity.gate().offset;
      }
      const Curve curve = curve_at(nonlinearity, gates);
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) {
        values[i] = curve.values[i] * ups[i];
        slopes[i] = {given[i].first > nonlinearity.limit ? 0 : curve.slopes[i] * ups[i],
                     fabsf(given[i].second) > nonlinearity.limit ? 0 : curve.values[i]};
      }
    } else {
      const Curve curve =
          curve_at(nonlinearity, projected.values_of(projected.line_at(row, first, lines.columns)));
      values = curve.values;
      WS_UNROLL
      for (int i = 0; i < kWidth; ++i) slopes[i].first = curve.slopes[i];
    }
  }

  WS_DEVICE void store_gradient(Matrix<T> to, int row, const Values& grads) const {
    Array<Pair, kWidth> pairs;
    Values firsts;
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      if constexpr (kGated) pairs[i] = slopes[i] * grads[i];
      firsts[i] = slopes[i].first * grads[i];
    }
    kGated ? lines.store(to, row, pairs) : to.store(row, lines.first, lines.columns, firsts);
  }
};

WS_DEVICE int64_t row_of_warp() { return block_index() * kWarps + warp_index(); }

template <class Call, class T = typename Call::dtype>
WS_KERNEL(kThreads) activate_lines(Call call, gemm::Nonlinearity nonlinearity) {
  const int width = static_cast<int>(call.width), row = static_cast<int>(row_of_warp());
  gemm::await_earlier_kernels();
  if (row >= call.rows) return;
  for (int first = lane_index() * kWidth; first < width; first += kWarpSize * kWidth) {
    const ActivatedLine<T, Call::gated> line(nonlinearity, {call.projected, width << Call::gated}, row,
                                             first);
    Matrix<T>{call.activated, width}.store(row, first, width, line.values);
  }
}

// With gates, the gradient is that of gate * activated. A gate's own is then a dot product, which needs no
// copy of the second GEMM's result.
template <class Call, class T = typename Call::dtype>
WS_KERNEL(kThreads) differentiate_lines(Call call, gemm::Nonlinearity nonlinearity) {
  const int width = static_cast<int>(call.width), row = static_cast<int>(row_of_warp());
  gemm::await_earlier_kernels();
  if (row >= call.rows) return;
  const Matrix<const T> incoming{call.grad, width};
  const float gate = call.gates ? call.gates[row] : 1;
  float dot = 0;
  for (int first = lane_index() * kWidth; first < width; first += kWarpSize * kWidth) {
    Values grads = incoming.values_of(incoming.line_at(row, first, width));
    ActivatedLine<T, Call::gated> line(nonlinearity, {call.projected, width << Call::gated}, row, first);
    WS_UNROLL
    for (int i = 0; i < kWidth; ++i)
      dot = fmaf(grads[i], line.values[i], dot), grads[i] *= gate, line.values[i] *= gate;
    line.store_gradient({call.grad_projected, width << Call::gated}, row, grads);
    if (call.weighted) Matrix<T>{call.weighted, width}.store(row, first, width, line.values);
  }
  dot = sum_over_lanes(dot, kWarpSize);
  if (lane_index() == 0) call.grad_gates[row] = dot;
}

template <auto kKernel, class Call>
void launch_rows(const Call& call, Launcher& launcher) {
  launcher.launch<kKernel>(gemm::as_dependent(Grid{ceil_div(call.rows, kWarps), kThreads}), call,
                           gemm::Nonlinearity::of(call));
}

template <class Call>
void activate(const Call& call, Launcher& launcher) {
  launch_rows<activate_lines<Call>>(call, launcher);
}

template <class Call>
void activation_gradient(const Call& call, Launcher& launcher) {
  launch_rows<differentiate_lines<Call>>(call, launcher);
}

}  // namespace ws::training
