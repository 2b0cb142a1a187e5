"""An operator's model as JSON, which is how the interpreter gets it: a call needs neither YAML nor Jinja."""

import dataclasses
import json
from collections.abc import Callable, Mapping
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from .errors import Location
from .expressions import Expression
from .model import Operator

_NOWHERE = Location("", 0)  # of a bare name, which cannot fail


def dump_model(operator: Operator, banner: str) -> str:
    """Each item of a list has a line of its own, so that a diff shows what changed."""

    def entry(value: object) -> str:
        if isinstance(value, list) and any(isinstance(item, (dict, list)) for item in value):
            return "[\n" + ",\n".join(f"  {json.dumps(item)}" for item in value) + "\n ]"
        return json.dumps(value)

    fields = {"$comment": banner} | _plain(operator)
    return "{\n" + ",\n".join(f' "{name}": {entry(value)}' for name, value in fields.items()) + "\n}\n"


def load_model(text: str) -> Operator:
    operator: Operator = _reader(Operator)(json.loads(text))
    return operator


def _plain(value: Any) -> Any:
    if isinstance(value, Location):
        return str(value)
    if isinstance(value, Expression):
        texts = dict.fromkeys([value.text, value.code])
        return value.code if len(texts) == 1 and value.code.isidentifier() else [str(value.location), *texts]
    if dataclasses.is_dataclass(value):
        fields = [each for each in dataclasses.fields(value) if not each.metadata.get("only_for_templates")]
        given = [(each, getattr(value, each.name)) for each in fields]
        return {each.name: _plain(own) for each, own in given if own != each.default}
    return [_plain(each) for each in value] if isinstance(value, tuple) else value


def _location(text: str) -> Location:
    file, _, line = text.rpartition(":")
    return Location(file, int(line))


def _expression(stored: str | list[str]) -> Expression:
    if isinstance(stored, str):
        return Expression(stored, stored, _NOWHERE)
    return Expression(stored[1], stored[-1], _location(stored[0]))


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, parts = get_origin(kind), get_args(kind)
    if kind in (Location, Expression):
        return _location if kind is Location else _expression
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        kinds = get_type_hints(kind)
        return lambda stored: kind(**{name: _reader(kinds[name])(own) for name, own in stored.items() if name in kinds})
    if origin is UnionType:  # None is a default, and so is never stored
        return _reader(parts[0])
    if origin is tuple:
        return lambda stored: tuple(map(_reader(parts[0]), stored))
    if origin is Mapping:
        return lambda stored: {name: _reader(parts[1])(own) for name, own in stored.items()}
    return lambda stored: stored
