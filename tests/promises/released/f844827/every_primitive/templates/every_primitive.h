// Calls each primitive as a user's kernel could.
#pragma once

#include "primitives/launcher.h"
#include "primitives/mma.h"
#include "primitives/numeric.h"
#include "primitives/philox.h"
#include "primitives/warp.h"

namespace every_primitive {

enum class Branch { either };

WS_DEVICE_CONSTANT ws::Line kOnes{{1, 1, 1, 1}};

WS_DEVICE int wrong_numbers() {
  int wrong = ws::min(1, 2) + ws::max(1, 2) + ws::ceil_div(7, 2) != 7;
  wrong += ws::widen(ws::narrow<ws::float16>(1.5f)) + ws::widen(ws::narrow<ws::bfloat16>(1.5f)) != 3;
  wrong +=
      ws::widen(ws::narrow<ws::float8_e4m3fn>(1e9f)) + ws::widen(ws::narrow<ws::float8_e4m3fnuz>(1e9f)) !=
      688;
  wrong += ws::saturate_pair(1, 2, ws::float8_e4m3fn{}) != (ws::saturate(1, ws::float8_e4m3fn{}) | 0x4000);
  wrong += ws::widen(ws::tfloat32{ws::bit_cast<uint32_t>(2.0f)}) != 2;
  wrong += ws::max_magnitude(-3, 2) != 3 || ws::shift_in(1, 0x80000000, 1) != 3;
  wrong += fabsf(ws::quick_sqrt(4) + ws::quick_divide(1, 2) - 2.5f) > 1e-5f;
  ws::Array<float, ws::kPerLine<ws::float16>> values{{1, 2}};
  values += values;
  ws::round_stochastically<ws::float16>(values, ws::philox(1, 2));
  wrong += ws::unpack<ws::float16>(ws::pack<ws::float16>(values))[1] != 4;
  wrong += ws::philox_inline(0, 0).words[0] != 0x6627E8D5;
  static_assert(ws::kSame<ws::Words<2>, ws::Packed<uint32_t, 2>>);
  return wrong;
}

WS_DEVICE int wrong_exchanges(uint32_t* counter) {
  const int lane = ws::lane_index();
  int wrong = ws::warp_index() * ws::kWarpSize + lane != ws::thread_index();
  wrong += ws::shuffle(lane, 3) != 3;
  wrong += ws::shuffle_xor(lane, 1) != (lane ^ 1);
  wrong += ws::max_over_lanes<4>(lane) != (lane | 3);
  wrong += ws::sum_over_lanes(1, 8) != 8;
  wrong += ws::inclusive_sum(1) != lane + 1;
  const ws::LaneMask even = ws::ballot(lane % 2 == 0);
  wrong += ws::count_lanes(even & ws::lanes_below()) != (lane + 1) / 2;
  wrong += ws::count_lanes(ws::lanes_with_same<2>(lane, 2)) != ws::kWarpSize / 4;
  wrong += ws::count_votes(counter, true) >= 128;
  ws::sync_warp();
  return wrong;
}

template <class Call>
WS_RESIDENT_KERNEL(Call::threads, 1) stage(Call call) {
  for (int64_t i = ws::thread_index(); i < call.count; i += Call::threads) call.staged[i] = call.x[i];
  call.words[ws::thread_index()] = 1;
  if (ws::block_index() + ws::block_count() != 1) ws::trap();
  if (ws::thread_index() == 0) *call.failures = call.type > 0 && !call.generator;
}

template <class Call>
WS_KERNEL(Call::threads) finish(Call call) {
  for (int64_t i = ws::thread_index(); i < call.count; i += Call::threads) call.y[i] = call.staged[i];
  auto& counters = ws::static_shared<ws::Array<uint32_t, 2>>();
  ws::Line* const lines = ws::dynamic_shared<ws::Line>();
  if (ws::thread_index() == 0) counters = {};
  lines[ws::thread_index()] = ws::load_cached(&kOnes);
  ws::sync_block();

  const auto* const words = reinterpret_cast<const ws::Line*>(call.words);
  ws::prefetch(words);
  int wrong = wrong_numbers() + wrong_exchanges(&counters[0]) + !ws::is_line_aligned(words);
  wrong += ws::load_once(words).words[0] + ws::load_global(words).words[1] + lines[0].words[2] != 3;
  wrong += ws::thread_index() == 0 && !ws::atomic_replace(&counters[1], 0, 1);
  call.branch(Branch::either, [&](auto branch) { wrong += decltype(branch)::value != Branch::either; });
  WS_UNROLL
  for (int i = 0; i < 1; ++i) ws::atomic_add(call.failures, wrong);
  if (call.len && ws::thread_index() == 0) *call.len += static_cast<int32_t>(call.type);
  ws::sync_block();
  if (ws::thread_index() == 0) ws::store_once(reinterpret_cast<ws::Line*>(call.words) + 1, ws::Line{});
}

template <class Call>
void run(const Call& call, ws::Launcher& launcher) {
  if (launcher.multiprocessors() < 1 || call.range < 0) return launcher.refuse("there is nothing to run on");
  launcher.together([&] {
    launcher.launch<stage<Call>>({1, Call::threads}, call);
    launcher.launch<finish<Call>>(ws::Grid{1, Call::threads, Call::threads * sizeof(ws::Line)}, call);
  });
}

}  // namespace every_primitive
