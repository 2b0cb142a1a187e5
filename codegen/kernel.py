"""Check the `kernel` section of a spec: its header, how it is compiled, and that it knows the spec's axes."""

import re
from collections.abc import Sequence
from pathlib import Path

from .document import Document
from .errors import Location, SpecError, suggest
from .headers import Code, Headers
from .model import Axis, Kernel, Operator, Shared
from .schema import KernelSection
from .spelling import parse_qualified
from .syntax import camel_case

_UNSEEN_BY_THE_KEY = re.compile(r"-I|--?(include|isystem|iquote|idirafter|imacros|pre-include|system-include)|@|-optf")


def resolve_kernel(document: Document, section: KernelSection, headers: Headers) -> Kernel:
    def at(*path: str | int) -> Location:
        return document.at("kernel", *path)

    if section.header not in headers.names or not re.fullmatch(r"[A-Za-z0-9_./-]+", section.header):
        raise SpecError(at("header"), f"templates/ has no {section.header!r}", suggest(section.header, headers.names))
    for name, value in section.defines.items():
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise SpecError(at("defines", name), f"{name!r} cannot name a macro", "write it like MAX_ROWS")
        if not str(value).isprintable() or re.search(r"(\\|\?\?/) *$|/\*", str(value)):
            raise SpecError(at("defines", name), f"the value of {name} would not end with its line", "keep it to one")
    for index, folder in enumerate(section.include_dirs):
        if not folder.isprintable() or not (headers.root / folder).is_dir():
            hint = f"a relative one starts from {Path(headers.root).name}/, which holds specs/"
            raise SpecError(at("include_dirs", index), f"there is no folder {folder!r}", hint)
    for backend, flags in section.flags.items():
        for index, flag in enumerate(flags):
            if _UNSEEN_BY_THE_KEY.match(flag):
                problem = f"the cache would miss a change in the files that {flag!r} brings in"
                raise SpecError(at("flags", backend, index), problem, "use include_dirs, and #include")
            if not flag.isprintable() or re.match(r"-\S+ +-", flag):
                raise SpecError(at("flags", backend, index), f"{flag!r} is not one flag", "list each apart")
    function = parse_qualified(section.function, "::", at("function"))
    flags_by_backend = {str(backend): tuple(flags) for backend, flags in section.flags.items()}
    folders = tuple(section.include_dirs)
    return Kernel(
        section.header, function, section.cuda_only, section.warps, section.defines, folders, flags_by_backend
    )


def enumerators_of(axis: Axis, visible: Sequence[Shared], code: Code) -> list[str]:
    """Of the enum that has the axis's name, in the kernel's header or a shared file. Empty if they are not known."""
    if axis.kind != "enum":
        return []
    enum = camel_case(axis.name)
    declared = [value for shared in visible for value in shared.enums.get(enum, ())]
    return list(dict.fromkeys(code.enumerators(enum) + declared))


def unread_axes(operator: Operator, code: Code) -> list[Axis]:
    """Those whose values all give the same kernel and call. An argument may be for `backward`, or for its group."""
    parts = (*operator.arguments, *operator.outputs, *operator.workspaces)
    conditions = [each.condition for each in (*operator.checks, *operator.rules)]
    used = {name for each in operator.call_expressions if each not in conditions for name in each.names}
    used |= {"warp_size", *(name for each in parts for name in each.dtypes)}
    in_rules = {name for rule in operator.rules for name in rule.condition.names}  # where an argument picks other axes
    used |= {each.name for each in parts if each.grouped or each.name in in_rules or operator.backward}
    return [axis for axis in operator.axes if axis.name not in used and not code.mentions(axis.name)]


def check_axes_are_read(operator: Operator, code: Code) -> None:
    for axis in unread_axes(operator, code):
        if len(axis.values) > 1:
            problem = f"{operator.kernel.header} never reads {axis.name}, so each value would give the same kernel"
            raise SpecError(axis.location, problem, f"use Call::{axis.name} there, or remove the axis")
