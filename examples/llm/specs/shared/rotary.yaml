# yaml-language-server: $schema=../../generated/shared.schema.json
schema: 2
namespace: llm
enums:
  Pairing:
    - halves  # element i turns with element i + R / 2, as in Llama
    - neighbours  # element 2i turns with element 2i + 1, as in GPT-J
