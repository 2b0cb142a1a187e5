"""What build.py tells an author: which variants came and went, and what is stale."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .model import Operator, Target
from .output import Change
from .project import PACKAGE_ROOT, Project
from .render import BANNER_END, BANNER_START
from .storage import load_model
from .variants import all_variants

_MOST_LISTED, _MOST_DIFF_LINES, _WIDTH = 3, 24, 120

_Variant = frozenset[tuple[str, str]]


def variant_changes(project: Project, changes: Sequence[Change]) -> Iterator[str]:
    """A line for what came, and one for what went, in each operator whose model changes."""
    for change in changes:
        if change.path.parent.name != "models":
            continue
        name = change.path.stem
        shipped = [project.extensions[name].shipped] if name in project.extensions else []
        with suppress(Exception):  # the old model may be from another release, or edited by hand
            old, new = (
                _variants([load_model(text)] if text else shipped, project.targets) for text in (change.old, change.new)
            )
            for sign, these, others in (("+", new, old), ("-", old, new)):
                if only := these - others:
                    yield f"{name}: {sign}{len(only)} variant{'s' * (len(only) > 1)}{_in_words(only, others)}"


def staleness(project: Project, changes: Sequence[Change]) -> str:
    """At most a screenful."""
    root, banner = project.root, re.compile(f"{BANNER_START}(.*){re.escape(BANNER_END)}")
    sources = dict.fromkeys(found[1] for each in changes if (found := banner.search(each.new or each.old or "")))
    specs = [each for each in sources if not each.endswith("/")] or list(sources)
    # Of all the files, the tables of variants show an edit best.
    ordered = sorted(changes, key=lambda change: change.path.parent.name != "cuda")
    diff = [line for change in ordered for line in change.diff(root).splitlines()]
    more = [f"... and {len(diff) - _MOST_DIFF_LINES} more lines"] * (len(diff) > _MOST_DIFF_LINES)
    command = "python build.py" if root.resolve() == PACKAGE_ROOT else f"warpsmith generate {shlex.quote(str(root))}"
    return "\n".join(
        [
            *(line[:_WIDTH] for line in diff[:_MOST_DIFF_LINES]),
            *more,
            *list(variant_changes(project, changes))[: 2 * _MOST_LISTED],
            f"the output of {_listed(specs)} is stale in {len(changes)} of its files: run {command}",
        ]
    )


def _variants(operators: Sequence[Operator], targets: Sequence[Target]) -> set[_Variant]:
    return {
        frozenset((axis.name, axis.label(variant[axis.name])) for axis in operator.axes)
        for operator in operators
        for variant in all_variants(operator, targets)
    }


def _in_words(variants: set[_Variant], others: set[_Variant]) -> str:
    """The values that only they have or, if a rule or a tile made the difference, what they have in common."""
    if not others:
        return ""
    if own := frozenset().union(*variants) - frozenset().union(*others):
        return f", with {_listed(sorted(map('='.join, own)))}"
    common = frozenset.intersection(*variants) - frozenset.intersection(*others)
    return f", with {' and '.join(sorted(map('='.join, common)))}" if common else ""


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items[:_MOST_LISTED]) + f" and {len(items) - _MOST_LISTED} more" * (len(items) > _MOST_LISTED)
