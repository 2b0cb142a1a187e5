"""Turn a spec file into an Operator, checking all that its types cannot express."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from .axes import parse_value, resolve_axes, resolve_tiles
from .document import Document, Key
from .errors import Location, SpecError, suggest
from .headers import Headers
from .kernel import resolve_kernel
from .migrations import upgrade_spec
from .model import Argument, Declared, Operator, Rule, Shape, Target, Value
from .names import Names
from .scalars import unquoted
from .schema import ArgumentSection, OutputSection, SpecFile, WorkspaceSection, validate
from .shared import SharedFiles, splice
from .spelling import DTYPES, as_dtype, parse_operator_name, parse_qualified

_KEYS_OF_TYPE = {
    "tensor": {"dtype", "record", "shape", "align", "layout", "mutated", "broadcast", "optional"},
    "int": {"default", "optional"},
    "float": {"default", "optional"},
    "bool": {"default"},
    "axis": {"default"},
    "seed": {"when"},
    "out": set(),
}
_SCALAR_TYPES = {"int": (int,), "float": (int, float), "bool": (bool,)}


def resolve_operator(document: Document, targets: Sequence[Target], headers: Headers, shared: SharedFiles) -> Operator:
    return _Resolver(document, targets, headers, shared).operator()


class _Resolver:
    def __init__(self, document: Document, targets: Sequence[Target], headers: Headers, shared: SharedFiles) -> None:
        written = validate(upgrade_spec(document, headers), SpecFile)
        self.includes = [shared.include(name, document.at("include")) for name in dict.fromkeys(written.include)]
        document, spec, self.groups = splice(document, written, self.includes)
        self.spec, self.at, self.kernel = spec, document.at, resolve_kernel(document, spec.kernel, headers)
        self.axes = resolve_axes(document, spec.axes)
        self.tiles, tile_axes = resolve_tiles(document, spec.tiles, self.axes)
        self.axes |= tile_axes
        self.names = Names(document, spec, self.axes, self.includes, targets, headers)

    def operator(self) -> Operator:
        spec = self.spec
        sections = [("inputs", *item) for item in spec.inputs.items()]
        sections += [("options", *item) for item in spec.options.items()]
        for group, name, section in sections:
            self._declare_argument(group, name, section)
        for use in self.groups:
            self.names.declare(use.name, "inputs", use.name)
        plain = {name for _, name, section in sections if section.type in ("axis", *_SCALAR_TYPES)}
        shapes = [
            (group, name, self._full_shape(group, name, section))
            for group, name, section in sections
            if section.shape is not None and not section.optional
        ]
        self.names.bind(shapes)
        sizes = self.names.sizes()
        arguments = [self._argument(group, name, section, plain) for group, name, section in sections]
        parameters = self._grouped(arguments)
        self._check_order(parameters)
        variant_scope = (
            self.names.scope | {"target"} | {name for name, axis in self.axes.items() if axis.bind != "device"}
        )
        return Operator(
            name=parse_operator_name(spec.op, self.at("op")),
            doc=spec.doc.strip(),
            private=spec.private,
            includes=tuple(each.shared for each in self.includes),
            location=self.at("op"),
            kernel=self.kernel,
            reference=parse_qualified(spec.reference, ".", self.at("reference")),
            backward=self._backward(arguments),
            cost=self._function("cost"),
            parameters=self._with_out(parameters),
            symbols=tuple(self.names.symbols.values()),
            sizes=tuple(sizes),
            counts_multiprocessors=self.names.counts_multiprocessors,
            checks=self.names.rules("checks", spec.checks, self.names.scope, self._floats(arguments)),
            outputs=tuple(self._output(*item) for item in spec.outputs.items()),
            workspaces=tuple(self._workspace(*item, variant_scope) for item in spec.workspaces.items()),
            axes=tuple(self.axes.values()),
            tiles=tuple(self.tiles),
            rules=self._backend_rules() + self.names.rules("require", spec.require, variant_scope),
        )

    def _declare_argument(self, group: str, name: str, section: ArgumentSection) -> None:
        if section.group:
            raise SpecError(self.at(group, name), "a group cannot be an option", "move it to `inputs`")
        for key in sorted(section.model_fields_set - {"type", "doc"} - _KEYS_OF_TYPE[section.type]):
            raise SpecError(self.at(group, name, key), f"an argument of type {section.type} has no {key}", "remove it")
        if section.type != "axis":
            self.names.declare(name, group, name)
        elif name not in self.axes or name in ("warp_size", "smem_tier") or self.axes[name].bind == "device":
            hint = suggest(name, self.axes) if name not in self.axes else "use ws.force_variant to pin it"
            raise SpecError(self.at(group, name), f"{name!r} is no axis that a caller can set", hint)
        elif group == "options" and name in self.spec.inputs:
            raise SpecError(self.at(group, name), f"{name!r} is an input too", "remove one")
        # Floats stand only in checks, so that a plan can be reused when only they change.
        if section.type in ("int", "bool", "axis"):
            self.names.scope.add(name)
        if isinstance(section.dtype, str) and section.dtype in self.axes:
            self.names.scope.add(section.dtype)
        if section.broadcast:
            if not section.optional:
                raise SpecError(self.at(group, name), "a required tensor cannot broadcast", "make it optional")
            self.names.scope.add(self.names.declare(f"{name}_rank", group, name))
        if section.layout != "contiguous":
            if section.broadcast or section.record or not section.shape:
                problem = "a tensor that broadcasts, holds records or has no dimension must be contiguous"
                raise SpecError(self.at(group, name, "layout"), problem, "remove `layout`")
            if section.layout != "matrix":
                self.names.declare(f"{name}_strides", group, name)
            elif len(section.shape) != 2 or "..." in str(section.shape[0]):
                raise SpecError(
                    self.at(group, name, "layout"), "a matrix has two dimensions", "give it the layout `any`"
                )
            else:
                self.names.per_device.add(self.names.declare(f"{name}_transposed", group, name))
                self.names.scope.add(f"{name}_transposed")

    def _floats(self, arguments: Sequence[Argument]) -> list[str]:
        return [each.name for each in arguments if each.type == "float" and not self.names.is_word(each.name)]

    def _backend_rules(self) -> tuple[Rule, ...]:
        if not self.kernel.cuda_only:
            return ()
        condition = self.names.expression("target.backend == cuda", "kernel", "cuda_only", scope={"target"})
        return (Rule(condition, "the kernel is for CUDA only"),)

    def _shape(self, items: Sequence[int | str], *path: Key) -> Shape:
        batch = None
        if items and str(items[0]).endswith("..."):
            batch, items = str(items[0]).removesuffix("..."), items[1:]
            if batch not in self.names.symbols or not self.names.symbols[batch].batch:
                hint = "name the leading dimensions in a required input, as in [rows..., K]"
                raise SpecError(self.at(*path), f"'{batch}...' does not come from an input", hint)
        if any(str(item).endswith("...") for item in items):
            raise SpecError(self.at(*path), "`...` stands in the middle of the shape", "it can only come first")
        return Shape(batch, tuple(self.names.portable(item, *path) for item in items))

    def _dtype(self, given: str, location: Location) -> str:
        choices = {name for name, axis in self.axes.items() if axis.kind == "dtype"}
        if given in choices and given not in self.names.scope:
            hint = "give it to an input, or add an argument of type axis"
            raise SpecError(location, f"no argument decides the axis {given!r}", hint)
        if dtype := given if given in choices else as_dtype(given):
            return dtype
        hint = "name an axis of dtypes `dtype` or `something_dtype`"
        hint = hint if given in self.axes else suggest(given, {*choices, *DTYPES})
        raise SpecError(location, f"{given!r} is neither a dtype nor an axis of dtypes", hint)

    def _output(self, name: str, section: OutputSection) -> Argument:
        dtype = self._dtype(section.dtype, self.at("outputs", name, "dtype"))
        shape = self._shape(section.shape, "outputs", name, "shape")
        when = self.names.portable(section.when, "outputs", name, "when") if section.when else None
        if section.saved and not self.spec.backward:
            raise SpecError(self.at("outputs", name, "saved"), f"{name} is saved for nothing", "add a `backward`")
        marks = section.model_dump(include={"align", "zeroed", "saved", "differentiable"})
        name = self.names.declare(name, "outputs", name)
        return Argument(name, "tensor", section.doc, (dtype,), shape, optional=bool(when), when=when, **marks)

    def _workspace(self, name: str, section: WorkspaceSection, scope: Collection[str]) -> Argument:
        path = ("workspaces", name)
        dtype = self._dtype(section.dtype, self.at(*path, "dtype"))
        # To a kernel, leading dimensions are just their product.
        dims = [
            self.names.expression(str(dim).removesuffix("..."), *path, "shape", scope=scope) for dim in section.shape
        ]
        when = self.names.expression(section.when, *path, "when", scope=scope) if section.when else None
        name, shape = self.names.declare(name, *path), Shape(None, tuple(dims))
        return Argument(
            name, "tensor", section.doc, (dtype,), shape, optional=bool(when), when=when, zeroed=section.zeroed
        )

    def _backward(self, arguments: Sequence[Argument]) -> str | None:
        if self.spec.backward is None:
            return None
        if not self.spec.outputs or any(argument.mutated for argument in arguments):
            hint = "give it outputs and mutate no input, or remove `backward`"
            raise SpecError(self.at("backward"), "autograd cannot follow this operator", hint)
        return self._function("backward")

    def _argument(self, group: str, name: str, section: ArgumentSection, plain: set[str]) -> Argument:
        argument = Argument(name, section.type, section.doc, optional=section.optional, keyword_only=group == "options")
        if section.type == "out":
            return replace(argument, optional=True)
        if section.type == "seed":
            when = self.names.expression(section.when, group, name, "when", scope=plain) if section.when else None
            return replace(argument, optional=True, when=when)
        if section.type != "tensor":
            default = self._default(name, section, self.at(group, name, "default"))
            return replace(argument, default=default, axis_kind=self.axes[name].kind if name in self.axes else None)
        if (section.dtype is None) == (section.record is None) or section.shape is None:
            hint = "write it like {dtype: float32, shape: [rows..., K]}, or give it another `type`"
            raise SpecError(self.at(group, name), f"the tensor {name!r} needs a dtype or a record, and a shape", hint)
        listed = section.dtype if isinstance(section.dtype, list) else [section.dtype or "int64"]
        dtypes = tuple(dict.fromkeys(self._dtype(each, self.at(group, name, "dtype")) for each in listed))
        if isinstance(section.dtype, list) and len(dtypes) < 2:
            problem = "a list of dtypes needs at least two"
            raise SpecError(self.at(group, name, "dtype"), problem, "write a single one without brackets")
        shape = self._shape(self._full_shape(group, name, section), group, name, "shape")
        marks = section.model_dump(include={"align", "layout", "mutated", "broadcast"})
        return replace(argument, dtypes=dtypes, shape=shape, declared=self._record(group, name, section)[0], **marks)

    def _record(self, group: str, name: str, section: ArgumentSection) -> tuple[Declared | None, list[int]]:
        """A tensor's record, and the last dimension that it adds."""
        if section.record is None:
            return None, []
        homes = {record: each for each in self.includes for record in each.shared.records}
        if not (home := homes.get(section.record)):
            problem = f"no included file declares the record {section.record!r}"
            raise SpecError(self.at(group, name, "record"), problem, suggest(section.record, homes))
        return home.declared(section.record), [len(home.shared.records[section.record].fields)]

    def _full_shape(self, group: str, name: str, section: ArgumentSection) -> list[int | str]:
        return [*(section.shape or ()), *self._record(group, name, section)[1]]

    def _grouped(self, arguments: Sequence[Argument]) -> list[Argument]:
        """Each group stands where its first member did."""
        parameters = {argument.name: argument for argument in arguments}
        for use in self.groups:
            members = tuple(replace(parameters[name], grouped=True) for name in use.members)
            group = Argument(use.name, "group", use.doc, mutated=use.mutated, declared=use.declared, members=members)
            parameters[use.members[0]] = group
            for name in use.members[1:]:
                del parameters[name]
        return list(parameters.values())

    def _with_out(self, arguments: Sequence[Argument]) -> tuple[Argument, ...]:
        named = [argument for argument in arguments if argument.type == "out"]
        if len(named) > bool(self.spec.outputs):
            hint = "an operator has one if it has outputs, and else none"
            raise SpecError(self.names.declared[named[-1].name], f"{named[-1].name!r} cannot be of type out", hint)
        usual = Argument("out", "out", "", optional=True, keyword_only=True)
        return (*arguments, usual) if self.spec.outputs and not named else tuple(arguments)

    def _default(self, name: str, section: ArgumentSection, location: Location) -> Value | float | None:
        given = section.default
        if given is None:
            return None
        if section.optional:
            raise SpecError(location, "the default of an optional argument is None", "remove `default` or `optional`")
        if section.type == "axis":
            value = parse_value(self.axes[name].kind, given, location)
            if name in self.names.words and value not in self.names.words[name]:
                raise SpecError(location, f"{name} is never {value!r}", suggest(value, self.names.words[name]))
            return value
        number: Any = unquoted(given)
        limit = {"int": 2**63, "float": 10**308}.get(section.type, 2)
        if type(number) not in _SCALAR_TYPES[section.type] or (type(number) is int and not -limit <= number < limit):
            raise SpecError(location, f"{given!r} cannot be the default of {name}", f"write a 64-bit {section.type}")
        return float(number) if section.type == "float" else number

    def _check_order(self, arguments: Sequence[Argument]) -> None:
        first = (arguments[0].members or arguments)[0]
        if first.type != "tensor" or first.optional:
            hint = "it sets the call's device, so put a required tensor first"
            raise SpecError(self.at("inputs", first.name), "the first input is no required tensor", hint)
        for before, argument in pairwise(arguments):
            if argument.required and (argument.keyword_only or not before.required):
                location = self.at("options" if argument.keyword_only else "inputs", argument.name)
                hint = "give it one, or move it before the inputs that have one"
                raise SpecError(location, f"{argument.name!r} has no default", hint)

    def _function(self, key: str) -> str | None:
        given = getattr(self.spec, key)
        return given and parse_qualified(given, ".", self.at(key))
