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
