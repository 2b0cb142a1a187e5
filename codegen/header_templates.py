"""A kernel's header that is a Jinja template. It is rendered once for each library."""

import traceback
from collections.abc import Sequence
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from .errors import Location, SpecError
from .model import Operator, Target
from .syntax import cpp_dtype
from .variants import all_variants


def render_headers(root: Path, operator: Operator, targets: Sequence[Target]) -> dict[str, str]:
    """By the library's name. A template sees that library's module axes, and the included constants."""
    environment = SandboxedEnvironment(
        loader=jinja2.FileSystemLoader(root / "templates", encoding="utf-8-sig"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: str(value).lower() if isinstance(value, bool) else value,
    )
    environment.filters["cpp"] = cpp_dtype
    modules = operator.bound_at("module")
    known = {name: value for shared in operator.includes for name, value in shared.constants.items()}
    known_everywhere = {**known, "axes": {axis.name: axis.values for axis in operator.axes}}
    headers = {}
    for variant in all_variants(operator, targets):
        library = operator.library_pattern.format_map({axis.name: axis.label(variant[axis.name]) for axis in modules})
        if library not in headers:
            context = known_everywhere | {axis.name: variant[axis.name] for axis in modules}
            try:
                headers[library] = environment.get_template(operator.kernel.header).render(context)
            except Exception as error:  # a template can raise whatever its expressions do
                hint = f"a template sees {', '.join(context)}. C++ reads a call axis, as Call::name"
                problem = f"the header of {library} cannot be rendered: {error}"
                raise SpecError(_location_of(error, root, operator), problem, hint) from None
    return headers


def _location_of(error: Exception, root: Path, operator: Operator) -> Location:
    """Jinja puts its templates' lines into the traceback."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (path := Path(frame.filename)).is_relative_to(root / "templates"):
            return Location(path.relative_to(root).as_posix(), frame.lineno or 1)
    return Location(f"templates/{operator.kernel.header}", 1)
