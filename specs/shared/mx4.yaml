# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::mx4
constants:
  scale_group: 32  # the elements of an MXFP4 row that share a scale
  # A weight is held in panels, which mx4/panel.h lays out.
  panel_rows: 64
  panel_depth: 128
  panel_bytes: 4352
enums:
  # Each rule is the bias that it adds to the bits of a group's largest magnitude.
  ScaleRule: {floor: 0, even: 0x1FFFFF, nearest: 0x4AFB0C, ceil: 0x7FFFFF, rceil: 0x3FFFFF}
  Rounding: [nearest_away, nearest_even, stochastic]
