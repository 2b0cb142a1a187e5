"""The shapes of an operator's outputs, where sizes are symbols of torch.compile or torch.export."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch

from warpsmith._core.runtime.model import Buffer, Call, tensors_in
from warpsmith._core.runtime.operator import Operator
from warpsmith._core.runtime.sizing import dtypes_of
from warpsmith.codegen.expressions import Expression
from warpsmith.codegen.model import Argument
from warpsmith.codegen.solving import DIMENSION


def symbolic_outputs(operator: Operator, arguments: Sequence[Any], call: Call) -> list[Buffer | None]:
    # Imported here, as it brings SymPy.
    from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode

    model, known = operator.model, dict(call.known)

    def work_out(names: Iterable[str]) -> None:
        """A size may depend on others, which are worked out only if an output needs them."""
        for name in (each for each in names if each not in known):
            known[name] = size_named(name)

    def value(expression: Expression) -> Any:
        work_out(expression.names)
        return operator.evaluate(expression, known, expression.compiled(min=torch.sym_min, max=torch.sym_max))

    def size_named(name: str) -> Any:
        for symbol in model.symbols:
            if symbol.name == name and symbol.solution:
                work_out(each for each in symbol.solution.names if each != DIMENSION)  # these may overwrite it
                tensor = tensors_in(arguments[operator.argument_names.index(symbol.tensor)])[0]
                known[DIMENSION] = tensor.shape[symbol.index]
                return value(symbol.solution)
        return next(value(size.expression) for size in model.sizes if size.name == name)

    def dimension(expression: Expression) -> Any:
        try:
            return value(expression)
        except GuardOnDataDependentSymNode:  # it takes one branch or another, by a size that depends on data
            return torch.library.get_ctx().new_dynamic_size()

    def buffer(output: Argument) -> Buffer:
        assert output.shape is not None
        leading = call.leading.get(output.shape.batch or "", ())
        return output.shape.around(leading, [*map(dimension, output.shape.dims)]), dtypes_of(output, known)[0]

    return [buffer(output) if not output.when or value(output.when) else None for output in model.outputs]
