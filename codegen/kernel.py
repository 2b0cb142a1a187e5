"""Check the `kernel` section of a spec: its header, and how it is compiled."""

import re
from pathlib import Path

from .document import Document
from .errors import Location, SpecError, suggest
from .headers import Headers
from .model import Kernel
from .schema import KernelSection
from .spelling import parse_qualified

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
