"""The keys and types of spec files. The JSON Schemas for editors come from these classes."""

from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .document import Document, KeyPath
from .errors import SpecError, suggest
from .migrations import SCHEMA

TileLine = dict[str, bool | int | str | list[bool | int | str]]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True)


class KernelSection(Section):
    header: str
    """The header under templates/ that holds the kernel. One that ends in .j2 is rendered for each library."""
    function: str
    """Its host function, with its namespace. It takes the call, a ws::Launcher and optionally a ws::Arena."""
    cuda_only: bool = False
    """It needs nvcc, as inline PTX does. It then has no HIP source, and is never simulated."""
    warps: Literal["cuda", "native"] = "cuda"
    """What CUDA's warp functions and warpSize see: 32 lanes on every GPU, or the GPU's own 32 or 64."""
    defines: dict[str, bool | int | float | str] = {}
    """Macros, defined ahead of the header."""
    include_dirs: list[str] = []
    """More folders of headers: absolute, or relative to the folder that holds specs/."""
    flags: dict[Literal["cuda", "hip", "simulator"], list[str]] = {}
    """More flags for each back end's compiler."""


class OutputSection(Section):
    dtype: str
    """A dtype, or the name of a dtype axis."""
    shape: list[int | str]
    """An expression for each dimension. `name...` stands for any number of them."""
    align: Literal[1, 16] = 16
    """16 if the kernel needs the first element on a 16-byte boundary; 1 if it takes any tensor."""
    when: str | None = None
    """Produce it only if this holds. Otherwise the result is None, and the kernel gets a null pointer."""
    zeroed: bool = False
    """It holds zeros when the kernel starts."""
    saved: bool = False
    """The `backward` function receives it, as a keyword argument."""
    differentiable: bool = True
    """If not, it never requires grad, and the `backward` function receives no gradient for it."""
    doc: str = ""


class LengthSection(Section):
    at_most: int | str
    """The room that the kernel gets, which it receives as <name>_bound."""


class WorkspaceSection(Section):
    dtype: str
    """A dtype, or the name of a dtype axis."""
    shape: list[int | str]
    """An expression for each dimension. It may use the axes of the chosen variant."""
    when: str | None = None
    """Allocate it only if this holds. Otherwise the kernel gets a null pointer."""
    zeroed: bool = False
    """It holds zeros when the kernel starts."""
    doc: str = ""


class ArgumentSection(Section):
    type: Literal["tensor", "int", "float", "bool", "axis", "seed", "out"] = "tensor"
    """`axis`: the caller sets the axis of this name. `seed`: a torch.Generator. `out`: stands in for `out=`."""
    dtype: str | list[str] | None = None
    """Tensors: a dtype, or the name of a dtype axis. With a list of those, the kernel reads at run time which it is."""
    shape: list[int | str] | None = None
    """Tensors: a new name or an axis takes its value from the tensor, as in [B + 1]. Anything else is checked."""
    length: int | str | None = Field(None, alias="list")
    """Tensors and ints: it is a list of this length. In its shape, `each n` is a size that differs between items."""
    record: str | None = None
    """Tensors, in place of a dtype: the included record that each element is."""
    group: str | None = None
    """In place of a type: the included group whose arguments this one stands for."""
    align: Literal[1, 16] = 16
    """Tensors: 16 if the kernel needs the first element on a 16-byte boundary; 1 if it takes any tensor."""
    layout: Literal["contiguous", "rows", "any", "matrix"] = "contiguous"
    """Tensors: what the kernel takes without a copy. For `rows` and `any` it receives <name>_strides too.

    A `matrix` is row-major or column-major, and the size <name>_transposed is 1 for the latter.
    """
    mutated: bool = False
    """Tensors and groups: the kernel writes to it."""
    broadcast: bool = False
    """Optional tensors: leading dimensions may be missing. The size `<name>_rank` says how many there are."""
    optional: bool = False
    """Tensors, ints and floats: it may be None, which is its default."""
    default: bool | int | float | str | None = None
    when: str | None = None
    """Seeds: draw one only if this holds."""
    doc: str = ""


class AxisSection(Section):
    bind: Literal["module", "call", "device"]
    """`module` selects a library, `call` an entry of it, and `device` a branch inside the kernel."""
    values: list[bool | int | str] = Field(min_length=1)
    fallback: bool | int | str | None = None
    """Device axes: the value that serves when the kernel asks for one that is not listed."""


class RuleSection(Section):
    rule: str
    """An expression that must hold."""
    why: str
    """Shown when it does not."""


class CheckSection(RuleSection):
    message: str = ""
    """The whole error, in the caller's terms. {name} stands for a size's value, or for a tensor's shape."""


class SpecFile(Section):
    """One Warpsmith operator and its variants."""

    version: Literal[2] = Field(alias="schema")
    op: str
    doc: str
    private: bool = False
    """It serves other code of its project, and may change: the operator reference only names it."""
    include: list[str] = []
    """The files of specs/shared/, without `.yaml`, whose constants, records and groups this spec uses."""
    kernel: KernelSection
    reference: str
    """The dotted name of the PyTorch function that defines the operator and serves CPU tensors.

    With a leading dot, it is relative to the folder that holds specs/.
    """
    backward: str | None = None
    """The dotted name of its derivative: from output gradients and arguments to gradients by argument name."""
    inputs: dict[str, ArgumentSection] = Field(min_length=1)
    """Positional arguments."""
    options: dict[str, ArgumentSection] = {}
    """Keyword-only arguments."""
    sizes: dict[str, int | str] = {}
    """Integers derived from shapes and arguments, in order. The kernel receives them."""
    checks: list[CheckSection] = []
    """Conditions on the arguments. A call that breaks one raises ValueError."""
    outputs: dict[str, OutputSection] = {}
    lengths: dict[str, LengthSection] = {}
    """Sizes that the kernel reports. Each is the first dimension of some outputs."""
    workspaces: dict[str, WorkspaceSection] = {}
    """Scratch tensors, allocated for each call."""
    axes: dict[str, AxisSection] = {}
    tiles: list[TileLine] = []
    """Call axes that are not multiplied out: each line gives one combination of their values."""
    tile_set: str | None = None
    """In place of `tiles`: the included set whose tiles, axes, sizes, checks and rules this spec takes."""
    require: list[RuleSection] = []
    """Conditions on variants."""
    cost: str | None = None
    """The dotted name of a function that estimates a variant's time. The planner takes the lowest."""


class AddedValuesSection(Section):
    values: list[bool | int | str] = Field(min_length=1)


class ExtensionFile(Section):
    """More variants of a shipped operator, which its own function then serves."""

    version: Literal[2] = Field(alias="schema")
    extends: str
    """The operator, as `warpsmith list` names it."""
    axes: dict[str, AddedValuesSection] = {}
    tiles: list[dict[str, bool | int | str]] = []


class FieldSection(Section):
    type: str = "int"
    """`int`, which has 64 bits, or an enum of this file."""
    doc: str = ""


class RecordSection(Section):
    doc: str = ""
    fields: dict[str, FieldSection] = Field(min_length=1)


class GroupSection(Section):
    doc: str = ""
    arguments: dict[str, ArgumentSection] = Field(min_length=1)
    sizes: dict[str, int | str] = {}
    checks: list[CheckSection] = []
    axes: dict[str, AxisSection] = {}
    """A spec that lists an axis of the same name overrides it."""


class TileSetSection(Section):
    doc: str = ""
    tiles: list[TileLine] = Field(min_length=1)
    cost: str | None = None
    sizes: dict[str, int | str] = {}
    checks: list[CheckSection] = []
    axes: dict[str, AxisSection] = {}
    require: list[RuleSection] = []


class SharedFile(Section):
    """Declarations that specs, kernels and Python code share."""

    version: Literal[2] = Field(alias="schema")
    namespace: str
    """Of their C++ forms."""
    constants: dict[str, int] = {}
    """`step_bytes` is that in expressions, kStepBytes in C++ and STEP_BYTES in Python."""
    enums: dict[str, list[str] | dict[str, int]] = {}
    """Names, or names with their numbers. `ScaleRule` lists all that an axis `scale_rule` may have."""
    records: dict[str, RecordSection] = {}
    """Structs of 64-bit integers, which lie in int64 tensors."""
    groups: dict[str, GroupSection] = {}
    """Arguments that go together, with the sizes, checks and axes that they bring."""
    tile_sets: dict[str, TileSetSection] = {}
    """Tiles that several operators have, with the axes, sizes, checks and rules that go with them."""


class TargetSection(Section):
    backend: Literal["cuda", "hip"]
    warp_size: Literal[32, 64]
    smem_per_block: int | str
    features: list[str] = []
    portable: bool = False
    """Its variants serve the GPUs that are not listed: newer ones of NVIDIA's, or any of AMD's with its width."""


class TargetsFile(Section):
    """The GPUs that Warpsmith generates sources for."""

    version: Literal[2] = Field(alias="schema")
    targets: dict[str, TargetSection] = Field(min_length=1)


File = TypeVar("File", bound=Section)

_EXPECTED = {
    "string_type": "text",
    "int_type": "an integer",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list such as [a, b]",
    "dict_type": "a mapping",
    "model_type": "a mapping",
    "too_short": "at least one entry",
}


def validate(document: Document, model: type[File]) -> File:
    version = document.data.get("schema") if isinstance(document.data, dict) else None
    if type(version) is int and version > SCHEMA:
        problem = f"schema {version} needs a newer release of Warpsmith"
        raise SpecError(document.at("schema"), problem, f"upgrade, or write the file for schema {SCHEMA}")
    try:
        return model.model_validate(document.data)
    except ValidationError as failure:
        errors = failure.errors()
    # A misspelt key also shows as a missing one, and the misspelling is the more useful report.
    error = min(errors, key=lambda error: error["type"] != "extra_forbidden")
    path = error["loc"]
    if error["type"] == "missing":
        raise SpecError(document.at(*path), f"{_dotted(path)} is missing", f"add the key {path[-1]!r}")
    if error["type"] == "extra_forbidden":
        hint = suggest(path[-1], _keys_at(model, path[:-1]))
        if error["input"] is None and not hint.startswith("did you mean"):
            hint = "inside braces a comma ends a value, so quote text that holds one"
        raise SpecError(document.at(*path), f"unknown key {path[-1]!r}", hint)
    path = tuple(part for part in path if part != "[key]")
    # Each member of a union reports an error of its own, one level down.
    alternatives = [error]
    if path and path not in document.lines:
        path = path[:-1]
        alternatives = [other for other in errors if other["loc"][:-1] == path]
    expected = " or ".join(
        _EXPECTED.get(each["type"]) or str(each.get("ctx", {}).get("expected", each["msg"])) for each in alternatives
    )
    raise SpecError(document.at(*path), f"{_dotted(path)} cannot be {error['input']!r:.60}", f"write {expected}")


def _dotted(path: KeyPath) -> str:
    return ".".join(map(str, path)) or "the file"


def _keys_at(model: type[Section], path: KeyPath) -> list[str]:
    annotation: Any = model
    for key in path:
        annotation = get_args(annotation)[-1] if get_origin(annotation) else annotation.model_fields[key].annotation
    return [field.alias or name for name, field in annotation.model_fields.items()]
