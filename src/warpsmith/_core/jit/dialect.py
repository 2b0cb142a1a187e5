"""The little of CUDA that no header can give a host compiler: `__shared__`, launch bounds, and the GPU's macros.

For the simulator, each is rewritten in place. Every line keeps its number.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from warpsmith._core.targets import Target

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'|^[ \t]*\#(?:\\\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_ALIGNMENT = r"(?:__align__|alignas)\s*\((?:[^()]|\([^()]*\))*\)"
_SHARED = re.compile(rf"(?:(?:extern|static|volatile|__device__|{_ALIGNMENT})\s+)*\b__shared__\b")
_BOUNDS = re.compile(r"\b(?:WS_KERNEL|WS_RESIDENT_KERNEL|WS_CLUSTER_KERNEL|__launch_bounds__)\s*\(")
_CHEVRONS = '_Pragma("GCC error \\"launch it with launcher.launch<kernel>({blocks, threads}, arguments...)\\"") '
# Defined as they stand, they would also reach the C++ library's headers and the portability layer's.
_GPU_MACROS = re.compile(
    r"\b__(CUDA_ARCH__|CUDA_ARCH_FEAT_\w+|CUDACC__|NVCC__|HIP__|HIPCC__|HIP_DEVICE_COMPILE__|HIP_PLATFORM_AMD__"
    r"|AMDGCN__|AMDGCN_WAVEFRONT_SIZE(__)?|gfx[0-9a-f]+__)\b"
)
_SIMULATED = "WS_SIMULATED"
_MEMORY = "::ws::simulator::shared_memory"

Edit = tuple[int, int, str]  # from where, to where, and the new text


def is_ordinary_cuda(texts: Iterable[bytes]) -> bool:
    return any(re.search(rb"\b(__global__|threadIdx)\b", code) for code in map(_without_comments, texts))


def asks_for_the_gpu(text: bytes) -> bool:
    return bool(_GPU_MACROS.search(text.decode("latin-1")))


def gpu_macros(target: Target) -> dict[str, int]:
    """What the target's own compiler defines for device code, under the names that for_simulator() gives them."""
    if target.backend == "cuda":
        number = re.sub(r"\D", "", target.name)
        macros = {"__CUDACC__": 1, "__NVCC__": 1, "__CUDA_ARCH__": int(number) * 10}
        macros |= {f"__CUDA_ARCH_FEAT_SM{number}_ALL": 1} if target.name.endswith("a") else {}
    else:
        names = ("HIP", "HIPCC", "HIP_DEVICE_COMPILE", "HIP_PLATFORM_AMD", "AMDGCN", target.name)
        macros = {f"__{name}__": 1 for name in names}
        macros |= dict.fromkeys(("__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"), target.warp_size)
    return {_SIMULATED + name: value for name, value in macros.items()}


@lru_cache(maxsize=256)
def _without_comments(text: bytes) -> bytes:
    return re.sub(rb"(?s)//[^\n]*|/\*.*?\*/", b"", text)


@lru_cache(maxsize=256)
def for_simulator(content: bytes) -> bytes:
    text = _GPU_MACROS.sub(rf"{_SIMULATED}\g<0>", content.decode("latin-1"))  # which keeps any bytes as they are
    code = _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    chevrons = [(found.start(), found.start(), _CHEVRONS) for found in re.finditer(r"(?<!operator)<<<", code)]
    for start, end, new in sorted([*_shared(code), *_bounds(code), *chevrons], reverse=True):
        lines = "\n" * text.count("\n", start, end)
        text = f"{text[:start]} {' '.join(new.split())}{lines}{text[end:]}"
    return text.encode("latin-1")


def _shared(code: str) -> Iterator[Edit]:
    """The declaration becomes a typedef, and each of its names a reference into the simulator's shared memory."""
    for found in _SHARED.finditer(code):
        end = _next_at_top_level(code, found.end(), ";")
        is_dynamic = re.search(r"\bextern\b", code[found.start() : end])
        rest = re.sub(rf"\b(extern|static|__device__|__shared__)\b|{_ALIGNMENT}", "", code[found.start() : end])
        aliases, statements = [], []
        while rest:
            comma = _next_at_top_level(rest, 0, ",", angles=True)
            declarator, rest = rest[:comma], rest[comma + 1 :]
            bracket = _next_at_top_level(declarator, 0, "[", angles=True)
            front, name = re.findall(r"(?s)^(.*?)(\w*)\s*$", declarator[:bracket])[0]
            alias = f"ws_{name}_{found.start()}"
            aliases.append(f"{front}{alias}{declarator[bracket:]}")
            statements.append(_reference(name, alias, is_dynamic=bool(is_dynamic)))
        yield found.start(), end + 1, f"typedef {', '.join(aliases)}; {' '.join(statements)}"


def _reference(name: str, alias: str, *, is_dynamic: bool) -> str:
    memory = f"{_MEMORY}.dynamic()" if is_dynamic else f"{alias}_object"
    reference = f"[[maybe_unused]] static {alias}& {name} = ::ws::simulator::bytes_of<{alias}>({memory});"
    declared = f'static auto& {memory} = {_MEMORY}.declare("{name}", sizeof({alias}));'
    reached = f"[[maybe_unused]] const bool {alias}_reached = {_MEMORY}.reach({memory}, {{}});"
    return reference if is_dynamic else f"{declared} {reached} {reference}"


def _bounds(code: str) -> Iterator[Edit]:
    for found in _BOUNDS.finditer(code):
        closing = _next_at_top_level(code, found.end(), ")")
        body = _next_at_top_level(code, closing + 1, "{;")
        if code[body : body + 1] == "{":
            yield body + 1, body + 1, f"::ws::simulator::check_launch_bounds({{}}, {code[found.end() : closing]});"


def _next_at_top_level(code: str, start: int, wanted: str, *, angles: bool = False) -> int:
    """The first of these characters that is inside no bracket, or the end."""
    depth = templates = 0
    for position in range(start, len(code)):
        char = code[position]
        if char in wanted and depth == templates == 0:
            return position
        depth += (char in "([{") - (char in ")]}")
        templates += angles and depth == 0 and (char == "<") - (char == ">")
    return len(code)
