// One source for CUDA, HIP and the simulator. A Call has the spec's axes as constants, and its
// arguments, outputs and sizes as fields.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"

namespace scale_op {

constexpr int kThreads = 256;

template <class Call>
WS_KERNEL(kThreads) kernel(Call call) {
  const int64_t i = ws::block_index() * kThreads + ws::thread_index();
  if (i >= call.count) return;
  call.y[i] = ws::narrow<typename Call::dtype>(ws::widen(call.x[i]) * static_cast<float>(call.factor));
}

template <class Call>
void run(const Call& call, ws::Launcher& launcher) {
  launcher.launch<kernel<Call>>({ws::ceil_div(call.count, kThreads), kThreads}, call);
}

}  // namespace scale_op
