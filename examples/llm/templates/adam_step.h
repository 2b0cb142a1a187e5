// A launch takes up to kTensors tensors, whose pointers are among its arguments. A block takes one chunk of
// one.
#pragma once

#include "primitives/launcher.h"
#include "primitives/list.h"

namespace llm {

constexpr int kTensors = 64, kAdamThreads = 256;

template <class T>
constexpr int kChunk = kAdamThreads * ws::kPerLine<T>;

template <class T>
struct Tensors {
  ws::Array<T*, kTensors> params, exp_avgs, exp_avg_sqs;
  ws::Array<const T*, kTensors> grads;
  ws::Array<int64_t, kTensors> elements;
  ws::Array<unsigned, kTensors> first_blocks;
};

struct Adam {
  float weight_decay, rate1, rate2, beta2, eps;  // a rate is 1 - beta
  float step_size, root_correction;              // with the bias corrections

  __device__ void update(float& param, float grad, float& exp_avg, float& exp_avg_sq) const {
    if (weight_decay != 0) grad += weight_decay * param;
    exp_avg += rate1 * (grad - exp_avg);
    exp_avg_sq = beta2 * exp_avg_sq + rate2 * grad * grad;
    param -= step_size * exp_avg / (sqrtf(exp_avg_sq) * root_correction + eps);
  }
};

template <class T>
__global__ void __launch_bounds__(kAdamThreads) adam_kernel(const Tensors<T> tensors, const Adam adam) {
  int own = 0;  // the last tensor that starts at or before this block
  for (int step = kTensors / 2; step; step /= 2)
    own += tensors.first_blocks[own + step] <= blockIdx.x ? step : 0;
  const int64_t start = int64_t{blockIdx.x - tensors.first_blocks[own]} * kChunk<T>;
  const int64_t count = ws::min<int64_t>(tensors.elements[own] - start, kChunk<T>);
  T* const written[] = {tensors.params[own] + start, tensors.exp_avgs[own] + start,
                        tensors.exp_avg_sqs[own] + start};
  const T* const grads = tensors.grads[own] + start;

  bool takes_vectors = count == kChunk<T> && ws::is_line_aligned(grads);
  for (T* const each : written) takes_vectors &= ws::is_line_aligned(each);
  if (takes_vectors) {
    const auto load = [](const T* from) {
      return ws::unpack<T>(reinterpret_cast<const ws::Line*>(from)[threadIdx.x]);
    };
    ws::Array<float, ws::kPerLine<T>> values[] = {load(written[0]), load(written[1]), load(written[2])},
                                      grad = load(grads);
    for (int i = 0; i < ws::kPerLine<T>; ++i) adam.update(values[0][i], grad[i], values[1][i], values[2][i]);
    for (int k = 0; k < 3; ++k) reinterpret_cast<ws::Line*>(written[k])[threadIdx.x] = ws::pack<T>(values[k]);
    return;
  }
  for (int i = threadIdx.x; i < count; i += kAdamThreads) {
    float values[] = {ws::widen(written[0][i]), ws::widen(written[1][i]), ws::widen(written[2][i])};
    adam.update(values[0], ws::widen(grads[i]), values[1], values[2]);
    for (int k = 0; k < 3; ++k) written[k][i] = ws::narrow<T>(values[k]);
  }
}

template <class Call>
void adam_step(const Call& call, ws::Launcher& launcher) {
  using T = typename Call::dtype;
  const Adam adam{float(call.weight_decay),
                  float(1 - call.beta1),
                  float(1 - call.beta2),
                  float(call.beta2),
                  float(call.eps),
                  float(call.lr / (1 - pow(call.beta1, call.step))),
                  float(1 / sqrt(1 - pow(call.beta2, call.step)))};
  for (int64_t first = 0; first < call.T; first += kTensors) {
    const auto some = [&](const auto& list) { return list.template slice<kTensors>(first); };
    Tensors<T> tensors{some(call.params), some(call.exp_avgs), some(call.exp_avg_sqs), some(call.grads),
                       some(call.elements)};
    unsigned blocks = 0;
    for (int i = 0; i < kTensors; ++i) {
      tensors.first_blocks[i] = blocks;
      blocks += ws::ceil_div(tensors.elements[i], kChunk<T>);
    }
    launcher.launch<adam_kernel<T>>({blocks, kAdamThreads}, tensors, adam);
  }
}

}  // namespace llm
