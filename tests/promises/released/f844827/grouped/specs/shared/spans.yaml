schema: 1
namespace: demo::spans
constants:
  most_spans: 8
enums:
  Sign: [plus, minus]
records:
  Span:
    doc: "Text stays text: */ \"\"\" {{ 7 * 7 }} \\"
    fields: {begin: {}, end: {doc: One past the last.}, sign: {type: Sign}}
groups:
  Signal:
    arguments:
      values: {dtype: dtype, shape: [N]}
      gain: {type: float, default: 1}
    axes:
      dtype: {bind: call, values: [float32, float16]}
  Layout:
    arguments:
      spans: {record: Span, shape: [S]}
      visits: {dtype: int64, shape: [S]}
    sizes:
      spare: most_spans - S
    checks:
      - {rule: spare >= 0, why: there are too many spans}
