// A kernel that uses each kind of shared declaration, and two pieces of an Arena.
#pragma once

#include "primitives/launcher.h"
#include "primitives/numeric.h"
#include "shared/spans.h"

namespace demo::spans {

template <class Call>
struct Work {
  Call call;
  float* scaled;
  double* totals;
};

template <class Call>
WS_KERNEL(kMostSpans) sum_kernel(Work<Call> work) {
  const Call& call = work.call;
  for (int64_t i = ws::thread_index(); i < call.N + (call.fault == 1); i += kMostSpans) {
    work.scaled[i] = i < call.N ? ws::widen(call.signal.values[i]) * static_cast<float>(call.signal.gain) : 0;
  }
  ws::sync_block();
  if (const int mine = ws::thread_index(); mine < call.S) {
    const Span span = call.layout.spans[mine];
    work.totals[mine] = 0;
    for (int64_t i = span.begin; i < span.end; ++i) work.totals[mine] += work.scaled[i];
    call.sums[mine] = static_cast<float>(span.sign == Sign::minus ? -work.totals[mine] : work.totals[mine]);
    ++call.layout.visits[mine];
  }
}

template <class Call>
void sum(const Call& call, ws::Launcher& launcher, ws::Arena& arena) {
  float* const scaled = arena.take<float>(call.fault == 3 ? -1 : call.N);
  double* const totals = arena.take<double>(call.S + (call.fault == 2 && !launcher.is_sizing()));
  launcher.launch<sum_kernel<Call>>({1, kMostSpans}, Work<Call>{call, scaled, totals});
}

}  // namespace demo::spans
