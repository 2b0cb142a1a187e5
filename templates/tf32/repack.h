// Hopper's TF32 instruction takes rows along k that start on lines. This pass makes them from any operand,
// and for three products it splits one into a plane of high parts and one of low parts.
#pragma once

#include "gemm/dependent_launch.h"
#include "gemm/problem.h"
#include "primitives/launcher.h"
#include "tf32/format.h"

namespace ws::tf32 {

constexpr int kSide = 64, kRepackThreads = 256;

struct Job {
  gemm::Operand<float> from;
  float* to;  // [planes][rows][pitch], or null
  int rows;
  bool in_parts;

  WS_HOST_DEVICE int64_t bands() const { return to ? ceil_div(rows, kSide) : 0; }
};

struct Jobs {
  Job a, b;
  int k, pitch;
};

template <int kThreads>
WS_KERNEL(kThreads) repack(Jobs jobs) {
  auto& tile = static_shared<Array<Array<float, kSide + 1>, kSide>>();
  const uint32_t across = (jobs.k + kSide - 1) / kSide, band = static_cast<uint32_t>(block_index()) / across;
  const Job job = band < jobs.a.bands() ? jobs.a : jobs.b;
  const int top = (band < jobs.a.bands() ? band : band - static_cast<uint32_t>(jobs.a.bands())) * kSide;
  const int left = static_cast<uint32_t>(block_index()) % across * kSide;

  const auto [data, pitch, transposed] = job.from;
  const int lines = transposed ? jobs.k - left : job.rows - top,
            length = transposed ? job.rows - top : jobs.k - left;
  const float* const corner = transposed ? data + left * pitch + top : data + top * pitch + left;
  const int along = thread_index() % kSide;
  gemm::await_earlier_kernels();
  float values[kSide * kSide / kThreads];
  WS_UNROLL
  for (int i = 0; i < kSide * kSide / kThreads; ++i) {
    const int line = i * kThreads / kSide + thread_index() / kSide;
    values[i] = line < lines && along < length ? corner[line * pitch + along] : 0;
  }
  WS_UNROLL
  for (int i = 0; i < kSide * kSide / kThreads; ++i) {
    const int line = i * kThreads / kSide + thread_index() / kSide;
    tile[transposed ? along : line][transposed ? line : along] = values[i];
  }
  sync_block();

  WS_UNROLL
  for (int first = 0; first < kSide * kSide; first += 4 * kThreads) {
    const int row = (first + 4 * thread_index()) / kSide, column = 4 * thread_index() % kSide;
    if (top + row >= job.rows || left + column >= jobs.k) continue;
    Line high, low;
    WS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Parts parts = split(tile[row][column + i]);
      high.words[i] = job.in_parts ? parts.high : bit_cast<uint32_t>(tile[row][column + i]);
      low.words[i] = parts.low;
    }
    float* const to = job.to + int64_t{top + row} * jobs.pitch + left + column;
    *reinterpret_cast<Line*>(to) = high;
    if (job.in_parts) *reinterpret_cast<Line*>(to + int64_t{job.rows} * jobs.pitch) = low;
  }
}

}  // namespace ws::tf32
