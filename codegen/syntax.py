"""How values and free text are written in C++, Python and PyTorch schemas. These are the templates' filters."""

import ast
import math
import re
from collections.abc import Callable, Iterable, Sequence

from .model import Argument, Axis, Value, Variant
from .spelling import DTYPES, Word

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


def py_value(value: Value | float | None) -> str:
    if isinstance(value, str):
        return f"torch.{value}" if value in DTYPES and not isinstance(value, Word) else quoted(value)
    return f'float("{value}")' if isinstance(value, float) and not math.isfinite(value) else repr(value)


def py_variant(variant: Variant) -> str:
    return "{" + ", ".join(f"{quoted(name)}: {py_value(value)}" for name, value in variant.items()) + "}"


def py_dtype(tensor: Argument) -> str:
    return tensor.dtype.name if isinstance(tensor.dtype, Axis) else py_value(tensor.dtype)


def py_shape(tensor: Argument) -> str:
    assert tensor.shape is not None
    dims = [dim.python for dim in tensor.shape.dims]
    return py_tuple([f"*_{tensor.shape.batch}_dims", *dims] if tensor.shape.batch else dims)


def py_strides(tensor: Argument) -> str:
    """Of a contiguous tensor of that shape."""
    assert tensor.shape is not None
    if tensor.shape.batch:
        return f"_rt.strides_of({py_shape(tensor)})"
    factors = [
        f"({dim.python if isinstance(dim.tree, ast.Name) else f'({dim.python})'} or 1)" for dim in tensor.shape.dims
    ]
    return py_tuple(" * ".join(factors[index + 1 :]) or "1" for index in range(len(factors)))


def py_count(tensor: Argument) -> str:
    assert tensor.shape is not None
    return (
        " * ".join(dim.python if isinstance(dim.tree, ast.Name) else f"({dim.python})" for dim in tensor.shape.dims)
        or "1"
    )


def py_names(names: Iterable[str]) -> str:
    """A dict of the variables of these names."""
    return "{" + ", ".join(f'"{name}": {name}' for name in names) + "}"


def py_field(field: Argument) -> str:
    """What is packed for it."""
    if field.type not in ("tensor", "seed"):
        return f"*_rt.optional_float({field.name})" if field.optional else field.name
    return f"0 if {field.name} is None else {field.name}.data_ptr()" if field.optional else f"{field.name}.data_ptr()"


def pack_code(field: Argument) -> str:
    return {"tensor": "P", "seed": "P", "float": "dq" if field.optional else "d"}.get(field.type, "q")


def _types_of(argument: Argument) -> tuple[str, str]:
    if argument.axis:
        return _AXIS_TYPES.get(argument.axis.kind, _ARGUMENT_TYPES["bool"])
    return _ARGUMENT_TYPES[argument.type]


def py_class(argument: Argument) -> str:
    if argument.members and argument.declared:
        return f"_{argument.declared.file}_shared.{argument.declared.name}"
    return _types_of(argument)[0]


def schema_parameter(argument: Argument, arguments: Sequence[Argument]) -> str:
    """A schema cannot spell an infinite default, nor have any default ahead of an argument that has none."""
    rest = arguments[arguments.index(argument) :]
    spellable = all(not isinstance(each.default, float) or math.isfinite(each.default) for each in rest)
    text = _types_of(argument)[1] + f"({argument.name}_!)" * argument.mutated + "?" * argument.optional
    has_default = spellable and not argument.required and not argument.grouped
    default = f"={py_value(argument.default).removeprefix('torch.')}" if has_default else ""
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


def cpp_define(value: Value | float) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def cpp_element(tensor: Argument) -> str:
    if tensor.declared:
        return f"::{tensor.declared.namespace}::{tensor.declared.name}"
    return tensor.dtype.name if isinstance(tensor.dtype, Axis) else DTYPES[str(tensor.dtype)].cpp


_FILTERS: list[Callable[..., str]] = [
    *(cell, prose, comment, docstring, quoted, camel_case, schema_parameter),
    *(py_strides, py_count, py_names, py_field, pack_code),
    *(py_tuple, py_value, py_variant, py_dtype, py_shape, py_class, cpp_type, cpp_value, cpp_define, cpp_element),
]
FILTERS = {function.__name__: function for function in _FILTERS}
