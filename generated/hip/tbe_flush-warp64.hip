// Generated from specs/tbe_flush.yaml by build.py. Do not edit.
// tbe_flush: Write the dirty rows back and empty the cache. Private to TableBatchedEmbedding, whose layout it trusts.
// Targets: gfx942, gfx90a, gfx950.

#define WS_WARP_SIZE 64

#include "tbe/flush.h"
#include "primitives/library.h"

namespace generated {

using namespace ws::tbe;

// One variant as constants, and one call's arguments as fields of 8 bytes, in the order that the binding packs.
template <class kDtype, int kSmemTier>
struct Call {
  static constexpr int warp_size = 64;
  using dtype = kDtype;
  static constexpr int smem_tier = kSmemTier;

  dtype* host;  // [host_elements]
  float* host_states;  // [states, host_elements]
  dtype* cache;  // [slot_count, slot_width]
  float* cache_states;  // [states, slot_count, slot_width]
  int32_t* tags;  // [slot_count]
  int32_t* marks;  // [slot_count]
  int64_t* ledger;  // [7]
  const int64_t* tables;  // [table_count, 8]
  int64_t host_elements;
  int64_t states;
  int64_t slot_count;
  int64_t slot_width;
  int64_t table_count;
};

template <class Call>
void run_variant(const void* arguments, ws::Launcher& launcher) {
  ws::tbe::flush(ws::read_call<Call>(arguments), launcher);
}

const ws::Entry kEntries[] = {
    {"float32 4KiB", run_variant<Call<float, 4096>>},
    {"float16 4KiB", run_variant<Call<ws::float16, 4096>>},
    {"bfloat16 4KiB", run_variant<Call<ws::bfloat16, 4096>>},
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
