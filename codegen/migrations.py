"""Reads files that were written for an earlier `schema` as today's. No other module knows of those formats."""

import re
from collections.abc import Iterator
from typing import Any

from .document import Document
from .headers import Headers

SCHEMA = 2

# Copies of shipped specs name our functions by the places that they had then.
_MOVED = [
    (r"^warpsmith\._gemm\.cost\.(fp8|tf32)_", r"warpsmith._\1.cost."),
    (r"^warpsmith\._reference\.(\w+)\.", r"warpsmith._\1.reference."),
    (r"^warpsmith\._(embedding|fp8|gemm|moe|mx4|packed|tbe|tf32)\.", r"warpsmith._families.\1."),
]
# Schema 1 knew these GPUs as sm_80, in any rule that did not name them.
_ONCE_SM_80 = ("sm_86", "sm_100", "sm_120")

_WARP_FUNCTIONS = r"__(shfl\w*|ballot|any|all|match_any|reduce_\w+)_sync|__activemask|__syncwarp"


def is_old(document: Document) -> bool:
    return isinstance(document.data, dict) and type(version := document.data.get("schema")) is int and version == 1


def upgrade_shared(document: Document) -> Document:
    """In place, as are the others. What is malformed stays so, for validation to report."""
    if is_old(document):
        _mapping(document.data)["schema"] = SCHEMA
        document.is_migrated = True
    return document


def upgrade_copy(copy: Document, shipped: Document) -> None:
    """For a folder's copy of a shipped shared file. Under schema 1, the kernels' headers had the axes' enums."""
    theirs, ours = _mapping(copy.data), _mapping(shipped.data)
    if theirs.get("namespace") == ours["namespace"] and isinstance(enums := theirs.get("enums", {}), dict):
        theirs["enums"] = ours.get("enums", {}) | enums
        for name, values in ours.get("enums", {}).items():
            if isinstance(own := theirs["enums"][name], list):  # the headers may name values that came later
                own += [each for each in values if each not in own]


def upgrade_targets(document: Document) -> Document:
    for target in _mappings_in(document.data, "targets") if is_old(document) else ():
        target.pop("formerly", None)
    return upgrade_shared(document)


def upgrade_spec(document: Document, headers: Headers) -> Document:
    if not is_old(document):
        return document
    spec = _mapping(document.data)
    for key in ("reference", "backward", "cost"):
        for old, new in _MOVED if isinstance(spec.get(key), str) else ():
            spec[key] = re.sub(old, new, spec[key])
    for argument in _mappings_in(spec, "inputs"):
        argument.pop("trusted", None)  # it spared a group the checks, which now cost nothing
    for rule in _mappings_in(spec, "require"):
        _keep_target_names(rule, "rule")
    for workspace in _mappings_in(spec, "workspaces"):
        _keep_target_names(workspace, "when")
        for position in range(len(shape) if isinstance(shape := workspace.get("shape"), list) else 0):
            _keep_target_names(shape, position)
    kernel = _mapping(spec.get("kernel"))
    folders = kernel.get("include_dirs")
    code = headers.reached_from(str(kernel.get("header")), map(str, folders if isinstance(folders, list) else ()))
    kernel.setdefault("warps", _warps_of(code.texts))
    return upgrade_shared(document)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _mappings_in(owner: object, key: str) -> Iterator[dict[str, Any]]:
    section = _mapping(owner).get(key)
    return map(_mapping, section if isinstance(section, list) else _mapping(section).values())


def _keep_target_names(owner: Any, key: str | int) -> None:
    text = owner.get(key) if isinstance(owner, dict) else owner[key]
    if isinstance(text, str) and re.search(r"\bsm_80\b", text):
        unnamed = ", ".join(name for name in _ONCE_SM_80 if not re.search(rf"\b{name}\b", text))
        owner[key] = re.sub(r"\btarget *\. *name\b", f"(sm_80 if target.name in [{unnamed}] else target.name)", text)


def _warps_of(texts: list[str]) -> str:
    """Schema 1 gave warps of 32 to code that used CUDA's warp functions, unless it seemed to know of other widths."""

    def knows_other_widths(code: str) -> bool:
        takes_ours = re.search(r"\bkWarpSize\b", code) and not re.search(r"\bkWarpSize\s*[={]\s*\d", code)
        return bool(takes_ours or re.search(r"__HIP|WS_WARP_SIZE|ws::kWarpSize", code))

    users = [text for text in texts if re.search(_WARP_FUNCTIONS, text)]
    return "cuda" if users and not any(map(knows_other_widths, users)) else "native"
