"""What programs can depend on, as plain data: public names, operator schemas, commands and spec keys."""

import argparse
import dataclasses
import enum
import importlib
import inspect
import json
import re
from pathlib import Path

import torch

import warpsmith as ws
from warpsmith._cli import _parser

MODULES = ["", ".compat", ".compat.fbgemm", ".distributed", ".generated.ops", ".nn", ".optim", ".testing", ".torchrec"]
PRIVATE_OPERATOR = re.compile(r"tbe_|tf32_mm|packed_lookup|fp8_mm|quantize_fp8_blocks|mxfp4_mm|_moe|::_")


def _parameters(function):
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def _members(kind):
    """Those that Warpsmith defines: what a class inherits from PyTorch is PyTorch's to keep."""
    if issubclass(kind, enum.Enum):
        return {member.name: repr(member.value) for member in kind}
    members = {field.name: "attribute" for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else {}
    for base in reversed([base for base in kind.__mro__ if base.__module__.startswith("warpsmith")]):
        for name in vars(base):
            if name == "__init__" or not name.startswith("_"):
                member = getattr(kind, name)
                members[name] = _parameters(member) if inspect.isroutine(member) else "attribute"
    return members | ({"_fields": repr(kind._fields)} if issubclass(kind, tuple) else {})


def names(suffix):
    module, found = importlib.import_module(f"warpsmith{suffix}"), {}
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isclass(value):
            found[name] = "class"
            found |= {f"{name}.{member}": shape for member, shape in _members(value).items()}
        elif suffix != ".generated.ops" or not PRIVATE_OPERATOR.search(name):
            found[name] = _parameters(value) if callable(value) else "module"
    return found


def schemas():
    every = (schema for schema in torch._C._jit_get_all_schemas() if schema.name.startswith("warpsmith::"))
    return {
        f"{schema.name}.{schema.overload_name}": str(schema)
        for schema in every
        if not PRIVATE_OPERATOR.search(schema.name)
    }


def commands():
    [parsers] = [action for action in _parser()._actions if isinstance(action, argparse._SubParsersAction)]
    return sorted(
        f"{command} {word}"
        for command, parser in parsers.choices.items()
        for action in parser._actions
        for word in action.option_strings or action.choices or [f"<{action.dest}>"]
    )


def spec_keys():
    schema = json.loads((Path(ws.__file__).parent / "generated/spec.schema.json").read_text())
    return sorted(
        f"{section.get('title')}.{key}{word}"
        for section in [schema, *schema["$defs"].values()]
        for key, rule in section.get("properties", {}).items()
        for word in ["", *(f"={choice}" for choice in rule.get("enum", []))]
    )
