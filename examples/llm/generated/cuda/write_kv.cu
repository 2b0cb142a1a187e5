// Generated from specs/write_kv.yaml by build.py. Do not edit.
// write_kv: Write each token's key and value into its slot of a paged KV cache.
// The JIT defines the target, its warp size, and which of the variants below it compiles.

#define WS_CUDA_WARPS
#include "primitives/launcher.h"
#include "write_kv.h"
#include "primitives/library.h"

namespace generated {

using namespace llm;

// One variant as constants, and one call's arguments as fields, in the order that the binding packs.
template <class kDtype>
struct Call {
  static constexpr int warp_size = ws::kWarpSize;
  using dtype = kDtype;

  const dtype* key;  // [tokens, width...]
  const dtype* value;  // [tokens, width...]
  dtype* key_cache;  // [pages, page_size, width...]
  dtype* value_cache;  // [pages, page_size, width...]
  const int64_t* slots;  // [tokens]
  int64_t key_strides[2];  // in elements
  int64_t value_strides[2];  // in elements
  int64_t key_cache_strides[3];  // in elements
  int64_t value_cache_strides[3];  // in elements
  int64_t tokens;
  int64_t width;
  int64_t pages;
  int64_t page_size;
  int64_t vectors;
};

WS_HOST_FUNCTION(llm::write_kv);

const ws::Entry kEntries[] = {
    WS_VARIANT("bfloat16", Call<ws::bfloat16>),
    WS_VARIANT("float16", Call<ws::float16>),
    WS_VARIANT("float8_e4m3fn", Call<ws::float8_e4m3fn>),
    {},
};

}  // namespace generated

const ws::Entry* ws::entries() { return generated::kEntries; }
