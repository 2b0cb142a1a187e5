# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 1
namespace: ws::fp8
constants:
  held_pieces: 4  # of a row, that each thread keeps in registers; a longer row's others are read twice
