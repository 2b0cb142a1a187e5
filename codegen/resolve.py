"""Turn a spec file into an Operator, checking all that its types cannot express."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from .axes import parse_value, resolve_axes, resolve_tiles, with_enumerators
from .document import Document
from .errors import Location, SpecError, suggest
from .headers import Headers
from .kernel import check_axes_are_read, enumerators_of, resolve_kernel
from .migrations import upgrade_spec
from .model import Argument, Declared, Operator, Rule, Shape, Size, Target, Value
from .names import Names
from .scalars import unquoted
from .schema import ArgumentSection, OutputSection, SpecFile, WorkspaceSection, validate
from .shapes import Input, bind_symbols, check_item_symbols, declare_summaries, resolve_shape, shape_items
from .shared import SharedFiles, splice
from .spelling import DTYPES, as_dtype, parse_operator_name, parse_qualified

_KEYS_OF_TYPE = {
    "tensor": {"dtype", "record", "shape", "align", "layout", "mutated", "broadcast", "optional", "length"},
    "int": {"default", "optional", "length"},
    "float": {"default", "optional"},
    "bool": {"default"},
    "axis": {"default"},
    "seed": {"when"},
    "out": set(),
}
_NOT_FOR_LISTS = {"record", "layout", "broadcast", "optional", "default"}
_SCALAR_TYPES = {"int": (int,), "float": (int, float), "bool": (bool,)}


def resolve_operator(document: Document, targets: Sequence[Target], headers: Headers, shared: SharedFiles) -> Operator:
    resolver = _Resolver(document, targets, headers, shared)
    operator = resolver.operator()
    if not document.is_migrated:
        check_axes_are_read(operator, resolver.code)
    return operator


class _Resolver:
    def __init__(self, document: Document, targets: Sequence[Target], headers: Headers, shared: SharedFiles) -> None:
        written = validate(upgrade_spec(document, headers), SpecFile)
        self.includes = [shared.include(name, document.at("include")) for name in dict.fromkeys(written.include)]
        document, spec, self.groups = splice(document, written, self.includes)
        self.spec, self.at, self.kernel = spec, document.at, resolve_kernel(document, spec.kernel, headers)
        self.code = headers.reached_from(self.kernel.header, self.kernel.include_dirs)
        axes = resolve_axes(document, spec.axes)
        self.tiles, tile_axes = resolve_tiles(document, spec.tiles, axes)
        declarations = [*spec.include, *(name for name in self.code.shared_files if name in shared.paths)]
        visible = [shared.include(name, self.at("include")).shared for name in declarations]
        self.axes = {
            name: with_enumerators(axis, enumerators_of(axis, visible, self.code))
            for name, axis in (axes | tile_axes).items()
        }
        self.names = Names(document, spec, self.axes, self.includes, targets)

    def operator(self) -> Operator:
        spec = self.spec
        sections = [("inputs", *item) for item in spec.inputs.items()]
        sections += [("options", *item) for item in spec.options.items()]
        for group, name, section in sections:
            self._declare_argument(group, name, section)
        for use in self.groups:
            self.names.declare(use.name, "inputs", use.name)
        plain = {name for _, name, section in sections if section.type in ("axis", *_SCALAR_TYPES)}
        plain -= {name for _, name, section in sections if section.length is not None}
        bind_symbols(self.names, [self._input(*each) for each in sections if not each[2].broadcast])
        sizes = self.names.sizes()
        arguments = [self._argument(group, name, section, plain) for group, name, section in sections]
        check_item_symbols(self.names, arguments)
        parameters = self._in_order(self._grouped(arguments))
        sizes += [self._bound(name) for name in spec.lengths]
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
            item_symbols=tuple(self.names.item_symbols.values()),
            sizes=tuple(sizes),
            counts_multiprocessors=self.names.counts_multiprocessors,
            checks=self.names.rules("checks", spec.checks, self.names.scope, self._floats(arguments)),
            outputs=tuple(self._output(*item) for item in spec.outputs.items()),
            counters=tuple(map(self._counter, spec.lengths)),
            workspaces=tuple(self._workspace(*item, variant_scope) for item in spec.workspaces.items()),
            axes=tuple(self.axes.values()),
            tiles=tuple(tile for tile, _ in self.tiles),
            tile_locations=tuple(location for _, location in self.tiles),
            listed_axes=tuple(
                dict.fromkeys(name for line in spec.tiles for name, own in line.items() if isinstance(own, list))
            ),
            rules=self._backend_rules() + self.names.rules("require", spec.require, variant_scope),
        )

    def _declare_argument(self, group: str, name: str, section: ArgumentSection) -> None:
        if section.group:
            raise SpecError(self.at(group, name), "a group cannot be an option", "move it to `inputs`")
        for key in sorted(section.model_fields_set - {"type", "doc"} - _KEYS_OF_TYPE[section.type]):
            key = key.replace("length", "list")
            raise SpecError(self.at(group, name, key), f"an argument of type {section.type} has no {key}", "remove it")
        for key in sorted(section.model_fields_set & _NOT_FOR_LISTS) if section.length is not None else ():
            raise SpecError(self.at(group, name, key), f"a list has no {key}", "remove it")
        if section.type != "axis":
            self.names.declare(name, group, name)
        elif name not in self.axes or name in ("warp_size", "smem_tier") or self.axes[name].bind == "device":
            hint = suggest(name, self.axes) if name not in self.axes else "use ws.force_variant to pin it"
            raise SpecError(self.at(group, name), f"{name!r} is no axis that a caller can set", hint)
        elif group == "options" and name in self.spec.inputs:
            raise SpecError(self.at(group, name), f"{name!r} is an input too", "remove one")
        # Floats stand only in checks, so that a plan can be reused when only they change.
        if section.type == "int" and section.length is not None:
            declare_summaries(self.names, name, (group, name))
        elif section.type in ("int", "bool", "axis"):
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
            elif len(section.shape) != 2 or "..." in str(section.shape):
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

    def _input(self, group: str, name: str, section: ArgumentSection) -> Input:
        shape = shape_items(self._full_shape(group, name, section))
        return Input(group, name, shape, None if section.length is None else str(section.length), section.optional)

    def _bound(self, length: str) -> Size:
        expression = self.names.portable(self.spec.lengths[length].at_most, "lengths", length)
        self.names.scope.add(name := self.names.declare(f"{length}_bound", "lengths", length))
        return Size(name, expression)

    def _counter(self, length: str) -> Argument:
        if not any(output.shape[:1] == [length] for output in self.spec.outputs.values()):
            hint = f"make it the first dimension of one, as in [{length}, K]"
            raise SpecError(self.at("lengths", length), f"no output has the length {length}", hint)
        return Argument(self.names.declare(length, "lengths", length), dtypes=("int64",), shape=Shape(), zeroed=True)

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
        counter = next((each for each in self.spec.lengths if section.shape[:1] == [each]), None)
        for length in set(map(str, section.shape[1:])) & self.spec.lengths.keys():
            problem = f"the kernel reports {length}, so only a first dimension can be that"
            raise SpecError(self.at("outputs", name, "shape"), problem, "transpose the output")
        items = [f"{counter}_bound", *section.shape[1:]] if counter else section.shape
        shape = resolve_shape(self.names, items, "outputs", name, "shape")
        if counter:
            shape = replace(shape, dims=(replace(shape.dims[0], text=counter), *shape.dims[1:]))
        when = self.names.portable(section.when, "outputs", name, "when") if section.when else None
        if section.saved and not self.spec.backward:
            raise SpecError(self.at("outputs", name, "saved"), f"{name} is saved for nothing", "add a `backward`")
        marks = section.model_dump(include={"align", "zeroed", "saved", "differentiable"})
        name = self.names.declare(name, "outputs", name)
        return Argument(
            name, "tensor", section.doc, (dtype,), shape, optional=bool(when), when=when, counter=counter, **marks
        )

    def _workspace(self, name: str, section: WorkspaceSection, scope: Collection[str]) -> Argument:
        path = ("workspaces", name)
        dtype = self._dtype(section.dtype, self.at(*path, "dtype"))
        # To a kernel, the dimensions of a `...` are just their product.
        dims = [
            self.names.expression(dim.removesuffix("..."), *path, "shape", scope=scope)
            for dim in shape_items(section.shape)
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
        if section.length is not None:
            argument = replace(argument, length=self.names.portable(section.length, group, name, "list"))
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
        if len(dtypes) > 1 and argument.length:
            raise SpecError(self.at(group, name, "dtype"), "the items of a list have one dtype", "use a dtype axis")
        items = self._full_shape(group, name, section)
        shape = resolve_shape(self.names, items, group, name, "shape", is_of_list=bool(argument.length))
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
        has_one = bool(self.spec.outputs) and not self.spec.lengths
        if len(named) > has_one:
            hint = "an operator has one if it has outputs of known sizes, and else none"
            raise SpecError(self.names.declared[named[-1].name], f"{named[-1].name!r} cannot be of type out", hint)
        usual = Argument("out", "out", "", optional=True, keyword_only=True)
        return (*arguments, usual) if has_one and not named else tuple(arguments)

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

    def _in_order(self, arguments: Sequence[Argument]) -> list[Argument]:
        """An optional input ahead of a required one has no default, as in PyTorch's own signatures."""
        first = (arguments[0].members or arguments)[0]
        if first.type != "tensor" or first.optional:
            hint = "it sets the call's device, so put a required tensor first"
            raise SpecError(self.at("inputs", first.name), "the first input is no required tensor", hint)
        last = max(place for place, each in enumerate(arguments) if each.required)
        section = "options" if arguments[last].keyword_only else "inputs"
        if section == "options" or any(each.default is not None for each in arguments[:last]):
            hint = "give it one, or move it before the inputs that have one"
            raise SpecError(self.at(section, arguments[last].name), f"{arguments[last].name!r} has no default", hint)
        return [replace(each, precedes_required=each.optional and place < last) for place, each in enumerate(arguments)]

    def _function(self, key: str) -> str | None:
        given = getattr(self.spec, key)
        return given and parse_qualified(given, ".", self.at(key))
