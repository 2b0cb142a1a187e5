# yaml-language-server: $schema=../generated/targets.schema.json
# The GPUs that sources are generated for. Rules in a spec read these fields as `target.<field>`.
# A GPU that is not listed takes the kernels of the `portable` target of its vendor and width, compiled for its own
# architecture. The simulator stands in for the first GPU of each width.
schema: 2
targets:
  sm_80:   {backend: cuda, warp_size: 32, smem_per_block: 163KiB, features: [tf32], portable: true}
  sm_86:   {backend: cuda, warp_size: 32, smem_per_block: 99KiB,  features: [tf32]}
  sm_89:   {backend: cuda, warp_size: 32, smem_per_block: 99KiB,  features: [tf32, fp8]}
  sm_90a:  {backend: cuda, warp_size: 32, smem_per_block: 227KiB, features: [tf32, fp8, wgmma, tma]}
  sm_100:  {backend: cuda, warp_size: 32, smem_per_block: 227KiB, features: [tf32, fp8]}
  sm_120:  {backend: cuda, warp_size: 32, smem_per_block: 99KiB,  features: [tf32, fp8]}
  gfx942:  {backend: hip,  warp_size: 64, smem_per_block: 64KiB,  features: [mfma, tf32, fp8_fnuz]}
  gfx90a:  {backend: hip,  warp_size: 64, smem_per_block: 64KiB,  features: [mfma]}
  gfx950:  {backend: hip,  warp_size: 64, smem_per_block: 160KiB, features: [mfma, fp8]}
  gfx906:  {backend: hip,  warp_size: 64, smem_per_block: 64KiB,  portable: true}
  gfx1100: {backend: hip,  warp_size: 32, smem_per_block: 64KiB,  portable: true}
