"""Cut a compiler's output down to what its reader needs."""

import re

from warpsmith._core.errors import BadInstance, BuildError
from warpsmith._core.jit import dialect
from warpsmith._core.jit.recipe import Snapshot

_NOISE = re.compile(r"Error building extension|\[\d+/\d+\]|FAILED:|ninja:|.* -(isystem|shared) |.*/build/library\.")
_IN_AN_INSTANCE = re.compile(r"required from|instantiation of|ptxas (error|fatal)")
_ERROR = re.compile(r"^(?:(\S+?:\d+)(?::\d+)?: )?(?:fatal )?[Ee]rror: (.*)", re.MULTILINE)
_OF_CUDA = r"[^']*\b(?:cub|cuda|cooperative_groups|cg|nvcuda)\b[^']*"
# As g++ and clang word it. Each has the name as its group.
_UNKNOWN_NAMES = [
    r"^(\S+): No such file",
    r"'([^']+)' (?:file not found|was not declared|has not been declared|does not name a type)",
    r"(?:no arguments to|undeclared identifier|unknown type name) '([^']+)'",
    rf"'([^']+)' (?:is not a member of|in namespace) '{_OF_CUDA}'",
    rf"'{_OF_CUDA}'.* has no member named '([^']+)'",
    rf"no (?:member|template|type) named '([^']+)' in (?:namespace )?'{_OF_CUDA}'",
]
_ASSEMBLY = re.compile(r"'asm'|in asm\b|(in|out)put constraint|no such instruction|invalid instruction|junk at end")


def own_words(output: str, snapshot: Snapshot) -> str:
    return snapshot.with_origins("\n".join(line for line in output.splitlines() if not _NOISE.match(line)))


def build_error(output: str, snapshot: Snapshot) -> BuildError:
    """After a failed static_assert or an unknown name, the rest of the output is only its consequences."""
    recipe, lines = snapshot.recipe, own_words(output, snapshot).splitlines()
    if recipe.toolchain.name not in ("cuda", "host") and (lack := _lack(output, snapshot)):
        lines = [lack]
    elif assertions := [line for line in lines if re.search(r"error: static.assert", line)]:
        lines = assertions[:1]
    elif recipe.target.simulated and any(map(dialect.asks_for_the_gpu, snapshot.own_texts())):
        lines.append(
            "The simulator takes the branches that its GPU would. Keep it out of one that it cannot run with "
            "`&& !defined(WS_SIMULATOR)`."
        )
    kind = BadInstance if _IN_AN_INSTANCE.search(output) else BuildError
    return kind(f"{recipe} did not build:\n" + ("\n".join(lines) or output))


def _lack(output: str, snapshot: Snapshot) -> str | None:
    """One line, if the first error may be about something that only nvcc has."""
    if not (first := _ERROR.search(re.sub("[\u2018\u2019]", "'", output))):
        return None
    place, error = first.groups()
    who, macro = ("the simulator", "WS_SIMULATOR") if snapshot.recipe.target.simulated else ("HIP", "__HIP__")
    if name := next((found[1] for each in _UNKNOWN_NAMES if (found := re.search(each, error))), None):
        guess = re.search(r"did you mean '[^']+'\?", error)
        problem = f"{who} does not know {name}{f' ({guess[0]})' if guess else ''}. If nvcc does, keep"
    elif _ASSEMBLY.search(error):
        problem = f"{who} cannot run inline PTX. Keep"
    else:
        return None
    remedy = (
        f"it under `#if !defined({macro})` with plain C++ in the #else, or give the spec's kernel `cuda_only: true`"
    )
    return snapshot.with_origins(f"{place}: " if place else "") + f"{problem} {remedy}"
