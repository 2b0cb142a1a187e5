"""Read a folder's specs into the model."""

from dataclasses import astuple, dataclass
from pathlib import Path

from .axes import resolve_targets
from .document import Document, read_document, yaml_files
from .errors import Location, SpecError, suggest
from .extension import Extension, extend, is_extension
from .headers import Headers
from .migrations import is_old
from .model import Operator, Target
from .resolve import resolve_operator
from .schema import ExtensionFile, validate
from .shared import SharedFiles

PACKAGE_ROOT = Path(__file__).resolve().parent.parent
TARGETS_FILE = "specs/targets.yaml"


@dataclass(frozen=True)
class Project:
    root: Path
    targets: list[Target]
    has_own_targets: bool
    operators: dict[str, Operator]
    extensions: dict[str, Extension]  # by the shipped operator's name


def read_project(root: Path) -> Project:
    has_own_targets = _has_own_targets(root)
    targets = _targets_in(root if has_own_targets else PACKAGE_ROOT)
    headers = Headers(root, [root / "templates", PACKAGE_ROOT / "templates"])
    shared = SharedFiles([root, PACKAGE_ROOT])
    operators: dict[str, Operator] = {}
    extensions: dict[str, Extension] = {}
    documents = _read_specs(root)
    for document in (each for each in documents if not is_extension(each)):
        operator = resolve_operator(document, targets, headers, shared)
        if (earlier := operators.setdefault(operator.name, operator)) is not operator:
            raise SpecError(operator.location, f"{earlier.location} declares {operator.name} too", "rename one")
    for document in filter(is_extension, documents):
        name, location = validate(document, ExtensionFile).extends, document.at("extends")
        if name in operators:
            raise SpecError(location, f"{operators[name].location} declares {name}", "add the values there")
        extensions[name] = extend(extensions.get(name) or _shipped(name, location, targets), document)
    return Project(root, targets, has_own_targets, operators, extensions)


def _shipped(name: str, location: Location, targets: list[Target]) -> Extension:
    paths = {path.stem: path for path in yaml_files(PACKAGE_ROOT / "specs") if path != PACKAGE_ROOT / TARGETS_FILE}
    if name not in paths:
        raise SpecError(location, f"Warpsmith ships no operator {name!r}", suggest(name, paths))
    document = read_document(paths[name], f"warpsmith/specs/{paths[name].name}")
    headers, shared = Headers(PACKAGE_ROOT, [PACKAGE_ROOT / "templates"]), SharedFiles([PACKAGE_ROOT])
    operator = resolve_operator(document, targets, headers, shared)
    return Extension(operator, operator, ())


def _targets_in(root: Path) -> list[Target]:
    return resolve_targets(read_document(root / TARGETS_FILE, TARGETS_FILE))


def _has_own_targets(root: Path) -> bool:
    """A file of schema 1 with no GPUs but the package's is a release's own, which a user's folder once had to hold."""
    if not (root / TARGETS_FILE).exists():
        return False
    if root.resolve() == PACKAGE_ROOT or not is_old(read_document(root / TARGETS_FILE, TARGETS_FILE)):
        return True
    theirs, ours = ({target.name: astuple(target) for target in _targets_in(home)} for home in (root, PACKAGE_ROOT))
    return not (theirs.keys() < ours.keys() or theirs == ours)


def _read_specs(root: Path) -> list[Document]:
    names = [f"specs/{path.name}" for path in yaml_files(root / "specs")]
    documents = [read_document(root / name, name) for name in names if name != TARGETS_FILE]
    if not documents:
        raise SpecError(Location(str(root / "specs"), 1), "there is no spec here", "add a .yaml file for an operator")
    return documents
