# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::mx4
constants:
  scale_group: 32  # the elements of an MXFP4 row that share a scale
  panel_bytes: 4352  # as mx4/panel.h lays it out
enums:
  # Each rule is the bias that it adds to the bits of a group's largest magnitude.
  ScaleRule: {floor: 0, even: 0x1FFFFF, nearest: 0x4AFB0C, ceil: 0x7FFFFF, rceil: 0x3FFFFF}
  Rounding: [nearest_away, nearest_even, stochastic]
