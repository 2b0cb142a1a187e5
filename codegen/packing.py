"""What crosses from a binding to a kernel's library, and in what order. C++ and the interpreter both follow this."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .expressions import Expression, variables_in
from .model import Operator
from .spelling import DTYPES

SCRATCH_DTYPE = "uint8"


class Slot(NamedTuple):
    """Eight bytes of a launch. The slots are the fields of the kernel's Call, and then its workspaces' counts."""

    kind: Literal[
        "address", "dtype", "real", "is_given", "integer", "items", "length", "stride", "branch", "workspace", "count"
    ]
    name: str
    position: int = 0  # of a stride or a branch


def slots_of(operator: Operator) -> list[Slot]:
    slots = []
    for field in (each for given in operator.fields for each in given.members or [given] if each.is_field):
        if field in operator.workspaces:
            slots += [Slot("workspace", field.name)]  # the library fills it in
        elif field.length:
            slots += [Slot("items", field.name), Slot("length", field.name)]
        elif field.type in ("tensor", "seed"):
            slots += [Slot("address", field.name), *[Slot("dtype", field.name)] * field.has_run_time_dtype]
        elif field.type == "float":
            slots += [Slot("real", field.name), *[Slot("is_given", field.name)] * field.optional]
        else:
            slots += [Slot("integer", field.name)]
    for symbol in operator.item_symbols:
        slots += [Slot("items", symbol.name), Slot("length", symbol.name)]
    slots += [Slot("stride", each.name, index) for each in operator.strided for index in range(each.stride_count)]
    slots += [Slot("integer", name) for name in operator.size_names]
    slots += [Slot("branch", axis.name, index) for index, axis in enumerate(operator.bound_at("device"))]
    return slots + [Slot("count", each.name) for each in operator.workspaces]


def words_of(operator: Operator) -> list[str]:
    """The dtypes and names that a binding can meet. It knows each by its place here."""
    tensors = (*operator.tensors, *operator.outputs, *operator.counters)
    words: list[object] = [SCRATCH_DTYPE, *operator.inherited_words]
    words += [name for each in tensors for name in each.dtypes if name in DTYPES]
    words += ["int64" for each in operator.arguments if each.type == "seed"]
    words += [value for axis in operator.axes for value in axis.values]
    words += [value for expression in operator.call_expressions for value in expression.constants]
    return [word for word in dict.fromkeys(words) if isinstance(word, str)]


def variant_facts(operator: Operator) -> list[Expression]:
    """What a call reads of a variant, in its rules and workspaces. Each kernel keeps their values for the binding."""
    chosen = {axis.name for axis in operator.axes} - set(operator.value_names)
    known = {"target", *(axis.name for axis in operator.axes)}

    def facts_in(node: ast.AST) -> Iterator[ast.expr]:
        match node:
            case ast.Name(name) if name in chosen:
                yield node
            case ast.Attribute(attr=field):
                yield from [node] * (field != "features")
            case ast.Compare(comparators=[ast.Attribute(attr="features")]) if known.issuperset(
                each.id for each in variables_in(node)
            ):
                yield node
            case _:
                yield from (fact for child in ast.iter_child_nodes(node) for fact in facts_in(child))

    facts = [each.part(node) for each in operator.call_expressions for node in facts_in(each.tree)]
    return list({fact.code: fact for fact in facts}.values())
