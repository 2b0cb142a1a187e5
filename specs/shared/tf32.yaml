# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: ws::tf32
enums:
  Precision: [tf32, tf32x3]
