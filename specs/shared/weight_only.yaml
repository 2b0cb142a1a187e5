# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::weight_only
enums:
  Coding:
    - int4  # in groups of 128, or of a whole row
    - int4_g64
    - int4_g32
    - nvfp4
    - fp8
    # The other formats, which only an input's gradient takes with 16 bits.
    - mxfp4
    - e4m3fn  # rows as they lie, and not panels
    - e4m3fnuz
