"""Names, dtypes and byte counts: the spellings that specs may use, and their canonical forms."""

import keyword
import re
from collections.abc import Collection
from typing import NamedTuple

from .errors import Location, SpecError, suggest


class Dtype(NamedTuple):
    cpp: str
    itemsize: int
    aliases: tuple[str, ...] = ()


DTYPES = {
    "float64": Dtype("double", 8, ("fp64", "f64", "double")),
    "float32": Dtype("float", 4, ("fp32", "f32", "float")),
    "float16": Dtype("ws::float16", 2, ("fp16", "f16", "half")),
    "bfloat16": Dtype("ws::bfloat16", 2, ("bf16",)),
    "float8_e4m3fn": Dtype("ws::float8_e4m3fn", 1),
    "float8_e4m3fnuz": Dtype("ws::float8_e4m3fnuz", 1),
    "float8_e5m2": Dtype("ws::float8_e5m2", 1),
    "float8_e8m0fnu": Dtype("uint8_t", 1),
    "float4_e2m1fn_x2": Dtype("uint8_t", 1),
    "int64": Dtype("int64_t", 8, ("i64", "long")),
    "int32": Dtype("int32_t", 4, ("i32", "int")),
    "int16": Dtype("int16_t", 2, ("i16", "short")),
    "int8": Dtype("int8_t", 1, ("i8",)),
    "uint64": Dtype("uint64_t", 8, ("u64",)),
    "uint32": Dtype("uint32_t", 4, ("u32",)),
    "uint16": Dtype("uint16_t", 2, ("u16",)),
    "uint8": Dtype("uint8_t", 1, ("u8", "byte")),
    "bool": Dtype("bool", 1),
}
_DTYPE_SPELLINGS = {spelling: name for name, dtype in DTYPES.items() for spelling in (name, *dtype.aliases)}

BYTE_COUNT = re.compile(r"\b([0-9]{1,9}) ?(KiB|KB|K|B)\b", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")

_CPP_WORDS = """
    alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t co_await co_return
    co_yield compl concept const const_cast consteval constexpr constinit decltype default delete do double
    dynamic_cast enum explicit export extern false float friend goto inline int long mutable namespace new noexcept
    not_eq nullptr operator or_eq private protected public register reinterpret_cast requires short signed sizeof
    static static_assert static_cast struct switch template this thread_local throw true typedef typeid typename
    union unsigned using virtual void volatile wchar_t xor xor_eq
"""
_GENERATED_WORDS = "Call OPERATOR ceil_div int64_t itemsize max min out str target torch tuple ws"


def as_dtype(text: object) -> str | None:
    return _DTYPE_SPELLINGS.get(str(text).lower().removeprefix("torch."))


def parse_dtype(text: object, location: Location) -> str:
    if dtype := as_dtype(text):
        return dtype
    raise SpecError(location, f"unknown dtype {text!r}", suggest(text, DTYPES))


def bytes_in(match: re.Match[str]) -> int:
    """A kilobyte is 1024 bytes in every spelling, as GPU data sheets have it."""
    return int(match[1]) * (1 if match[2].upper() == "B" else 1024)


def parse_bytes(text: object, location: Location) -> int:
    if match := BYTE_COUNT.fullmatch(str(text)):
        return bytes_in(match)
    if re.fullmatch(r"[0-9]{1,12}", str(text)):
        return int(str(text))
    raise SpecError(location, f"{text!r} is no byte count", "write it like 48KiB or 49152")


def format_bytes(count: int) -> str:
    return f"{count // 1024}KiB" if count % 1024 == 0 else f"{count}B"


def parse_word(text: object, location: Location) -> str:
    """A word that can name a C++ enumerator."""
    word = str(text)
    if not _IDENTIFIER.fullmatch(word):
        example = re.sub(r"[^A-Za-z0-9]+", "_", word).lstrip("_0123456789")[:64] or "name"
        hint = f"start with a letter, then use up to 63 letters, digits and underscores, as in {example!r}"
        raise SpecError(location, f"{word!r:.80} is not an identifier", hint)
    if word in _CPP_WORDS.split() or keyword.iskeyword(word):
        raise SpecError(location, f"{word!r} is a keyword of C++ or Python", f"rename it, say to '{word}_'")
    return word


def parse_name(text: object, location: Location, also_reserved: Collection[str] = ()) -> str:
    """A word that can also name a variable of the generated code."""
    name = parse_word(text, location)
    if name in _GENERATED_WORDS.split() or name in also_reserved:
        raise SpecError(location, f"the generated code reserves the name {name!r}", f"rename it, say to '{name}_'")
    return name


def parse_operator_name(text: object, location: Location) -> str:
    # A binding's annotations use `dict`, and each namespace of torch.ops has a `name` of its own.
    return parse_name(text, location, ("dict", "name"))


def parse_qualified(text: str, separator: str, location: Location) -> str:
    # A Python name that starts with a dot is relative to the spec's folder.
    parts = (text.removeprefix(".") if separator == "." else text).split(separator)
    if len(parts) < 2:
        raise SpecError(location, f"{text!r} is not a qualified name", f"write it like outer{separator}name")
    for part in parts:
        parse_word(part.lstrip("_"), location)
    return text
