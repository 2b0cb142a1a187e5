"""How values and free text are written in C++, Python and PyTorch schemas. These are the templates' filters."""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence

from .cpp_expressions import cpp_constant, cpp_enumerator, cpp_expression
from .model import Argument, Axis, Value
from .spelling import DTYPES

_WIDTH = 120
_AXIS_TYPES = {"dtype": ("torch.dtype", "ScalarType"), "enum": ("str", "str"), "int": ("int", "int")}
_ARGUMENT_TYPES = {
    "tensor": ("torch.Tensor", "Tensor"),
    "seed": ("torch.Generator", "Tensor"),
    "int": ("int", "SymInt"),
    "float": ("float", "float"),
    "bool": ("bool", "bool"),
}
_MARKUP = re.compile(r"(?P<code>`[^`\n]+`)|[\\`*<~]|\](?=[(:\[])|&(?=#?\w+;)|\b_|_\b|^[#>=+-]", re.MULTILINE)


def _printable(line: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def comment(text: str) -> str:
    """One line that cannot end its comment or, with a final backslash, continue it."""
    line = _printable(" ".join(text.split()))
    return f"{line}." if line.endswith(("\\", "??/")) else line


def docstring(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return "\n".join(_printable(line.rstrip()) for line in escaped.split("\n"))


def quoted(text: str) -> str:
    """A string in Python."""
    return '"' + _printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def cell(text: str) -> str:
    """For a table in Markdown."""
    return " ".join(text.split()).replace("|", "\\|")


def prose(text: str) -> str:
    """For Markdown. Code between backticks stays code, and all else stays text."""
    return _MARKUP.sub(lambda found: found["code"] or f"\\{found[0]}", text)


def py_tuple(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


def py_default(argument: Argument) -> str:
    value = argument.default
    if isinstance(value, str):
        return f"torch.{value}" if argument.axis_kind == "dtype" else quoted(value)
    return f'float("{value}")' if isinstance(value, float) and not math.isfinite(value) else repr(value)


def py_call(start: str, items: Sequence[str], end: str = ")", indent: int = 4) -> str:
    """On one line if it fits, and else with a line for each item."""
    margin = " " * indent
    if len(line := f"{margin}{start}{', '.join(items)}{end}") <= _WIDTH:
        return line
    return "".join([f"{margin}{start}\n", *(f"{margin}    {item},\n" for item in items), f"{margin}{end}"])


def wrapped(text: str, indent: int, continued: str = "    ") -> str:
    """Each line at this indentation, and broken at spaces where it is too long."""
    margin = " " * indent
    wrapper = textwrap.TextWrapper(
        _WIDTH, margin, " " * indent + continued, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(line) for line in text.split("\n"))


def _types_of(argument: Argument) -> tuple[str, str]:
    if argument.axis_kind:
        return _AXIS_TYPES.get(argument.axis_kind, _ARGUMENT_TYPES["bool"])
    return _ARGUMENT_TYPES[argument.type]


def py_class(argument: Argument) -> str:
    if argument.members and argument.declared:
        return f"_{argument.declared.file}_shared.{argument.declared.name}"
    return f"_Sequence[{_types_of(argument)[0]}]" if argument.length else _types_of(argument)[0]


def schema_parameter(argument: Argument, arguments: Sequence[Argument]) -> str:
    """A schema cannot spell an infinite default, nor have any default ahead of an argument that has none."""
    rest = arguments[arguments.index(argument) :]
    spellable = all(not isinstance(each.default, float) or math.isfinite(each.default) for each in rest)
    text = _types_of(argument)[1] + f"({argument.name}_!)" * argument.mutated + "?" * argument.optional
    text += "[]" * bool(argument.length)
    has_default = spellable and not argument.required and not argument.grouped
    default = f"={py_default(argument).removeprefix('torch.')}" if has_default else ""
    return f"{text} {argument.name}{'_seed' * (argument.type == 'seed')}{default}"


def camel_case(name: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in name.split("_"))


def cpp_type(axis: Axis) -> str:
    """An enum axis takes the `enum class` of its name that the kernel's header declares."""
    return {"enum": camel_case(axis.name), "bool": "bool", "dtype": "class"}.get(axis.kind, "int")


def cpp_value(value: Value, axis: Axis) -> str:
    if axis.kind == "dtype":
        return DTYPES[str(value)].cpp
    return f"{camel_case(axis.name)}::{value}" if axis.kind == "enum" else str(value).lower()


def cpp_dtype(name: str) -> str:
    return DTYPES[name].cpp


def cpp_define(value: Value | float) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def cpp_element(tensor: Argument) -> str:
    if tensor.declared:
        return f"::{tensor.declared.namespace}::{tensor.declared.name}"
    return ", ".join(DTYPES[name].cpp if name in DTYPES else name for name in tensor.dtypes)


def cpp_dtypes(tensor: Argument) -> str:
    """As a binding has them."""
    return ", ".join(cpp_constant(name) if name in DTYPES else name for name in tensor.dtypes)


_FILTERS: list[Callable[..., str]] = [
    *(cell, prose, comment, docstring, quoted, camel_case, wrapped, py_tuple, py_default, py_class),
    *(cpp_type, cpp_value, cpp_define, cpp_element, cpp_dtype, cpp_dtypes),
    *(cpp_constant, cpp_enumerator, cpp_expression),
]
FILTERS = {function.__name__: function for function in _FILTERS}
