// The forward pass of tables that train (pooling.h). A lane keeps four 16-byte loads in flight and reads the
// next indices meanwhile; the bounds check and the cache lookup only select an address, so the loop has no
// branch (rows.h).
#pragma once

#include "tbe/pooling.h"

namespace ws::tbe {

template <class Call>
auto rows_of(const Call& call, const int32_t* slots) {
  using T = typename Call::dtype;
  return Rows<T, typename Call::index_dtype, Call::whole_lines>{stores_of<const T>(call), call.batch.indices,
                                                                call.batch.per_sample_weights, slots};
}

template <class Call>
void forward(const Call& call, Launcher& launcher, Arena& arena) {
  pool(call, launcher, arena, rows_of(call, nullptr), nullptr, NoCache{});
}

}  // namespace ws::tbe
