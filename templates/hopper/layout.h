// How Hopper's asynchronous units lay out their data. The instructions and the simulator's models share it.
#pragma once

#include "primitives/launcher.h"
#include "primitives/warp.h"

namespace ws::hopper {

constexpr int kGroupThreads = 128, kGroupWarps = 4;  // of a warpgroup
constexpr int kGroupRows = 64, kWarpRows = 16;
constexpr int kSlices = 4;  // instructions for a row of a box

template <int kColumns>
using Sums = Array<float, kColumns / 2>;

// A lane's part of a slice of A, in registers. Word i is word lane % 4 + 4 * (i / 2) of the warp's row
// lane / 4 + 8 * (i % 2).
using Fragment = Array<uint32_t, 4>;

constexpr int kRegisterFile = 65536, kSharedBytes = 228 * 1024,
              kReservedBytes = 1024;  // of an SM, and beside each block's

constexpr int kRowLines = 8, kRowBytes = kRowLines * sizeof(Line);
constexpr int kBoxAlignment = 8 * kRowBytes;  // the swizzle repeats after 8 rows

// Where a box holds a line of one of its rows.
WS_DEVICE int swizzled(int row, int line) { return row * kRowLines + (line ^ row % kRowLines); }

struct TensorExtent {
  int64_t columns, pitch, rows, slabs;
  int64_t slab_stride = rows;  // in rows. Slabs may overlap
};

struct Corner {
  int column, row, slab;
};

}  // namespace ws::hopper
