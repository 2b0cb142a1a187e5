"""YAML 1.2's scalars. Under 1.1, the enum values `on` and `no` would be booleans, and 010 would be eight."""

import math
import re

PLAIN = "?"  # the tag of a scalar that has neither quotes nor a tag of its own

_TYPED = {PLAIN, *(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null"))}
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_WORDS_OF_FLOATS = {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}
_DECIMAL = re.compile(r"[-+]?[0-9]{1,400}")
_OTHER_BASE = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]{1,4})?")


def scalar_value(text: str, tag: str) -> object:
    if tag not in _TYPED:
        # JSON writes an emoji as two escapes, which PyYAML leaves apart.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if _DECIMAL.fullmatch(text):
        return int(text)
    if _OTHER_BASE.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text):
        return float(text)
    return (_WORDS | _WORDS_OF_FLOATS).get(text.lower(), text)


def unquoted(given: object) -> object:
    """A number or a boolean that was written in quotes, where only that can be meant."""
    if isinstance(given, str) and (given in ("true", "false", "True", "False") or not given[:1].isalpha()):
        value = scalar_value(given, PLAIN)
        return given if value is None else value
    return given
