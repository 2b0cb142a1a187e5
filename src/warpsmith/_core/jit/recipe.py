"""What a library is built from, and the key that stands for it."""

import hashlib
import platform
import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from warpsmith._core.errors import BuildError
from warpsmith._core.jit import dialect
from warpsmith._core.jit.toolchains import Toolchain, toolchain_for
from warpsmith._core.targets import Target

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
SOURCES = "../sources"  # where a build has its copies of the files
_OURS = ("primitives/", "simulator/", "dialect/")  # the portability layer itself
# They would turn off the operators of CUDA's 16-bit types.
_DEFINED_BY_LOAD = [
    f"__CUDA_NO_{name}__" for name in ("HALF_OPERATORS", "HALF_CONVERSIONS", "BFLOAT16_CONVERSIONS", "HALF2_OPERATORS")
]


@dataclass(frozen=True)
class Recipe:
    name: str
    source: Path
    selection: tuple[str, ...]  # the source's variants to compile: their names, with * for any value of an axis
    include_dirs: tuple[Path, ...]
    target: Target
    flags: tuple[str, ...] = ()  # the spec's own
    namespace: str = ""  # tells apart two loads of one folder, whose headers may differ
    op: str = ""
    # For a user's folder, what stands in for its generated/, by path.
    rendered: Mapping[str, str] | None = field(default=None, repr=False, compare=False)
    folder: Path | None = None  # that holds its spec

    def read(self, path: Path) -> bytes | None:
        generated = self.source.parents[1]
        if self.rendered is not None and path.is_relative_to(generated):
            text = self.rendered.get(path.relative_to(generated).as_posix())
            return None if text is None else text.encode()
        return path.read_bytes() if path.is_file() else None

    @property
    def prebuild_argument(self) -> str:
        return self.op if self.rendered is None else shlex.quote(f"{self.folder}:{self.op}")

    @property
    def toolchain(self) -> Toolchain:
        return toolchain_for(self.target)

    def __str__(self) -> str:
        return f"{self.name} for {self.target.arch}"


@dataclass(frozen=True)
class File:
    origin: Path
    content: bytes


class Snapshot:
    """A recipe's files, read once, so that an edit during the build cannot be cached under the old key."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        if (content := recipe.read(recipe.source)) is None:
            raise BuildError(f"{recipe.source} is missing: run python build.py")
        source = File(recipe.source, content)
        self.files = {recipe.source.name: source}  # by the name that includes them
        self._follow(source, "")

    @property
    def stub(self) -> str:
        """What the compiler is given: the defines that pick one library from the source, and then the source."""
        recipe, target = self.recipe, self.recipe.target
        defines = {
            f"WS_TARGET_{target.name.upper()}": 1,
            "WS_WARP_SIZE": target.warp_size,
            "WS_MAX_LAUNCH_THREADS": target.max_launch_threads,
            "WS_SELECTION": ", ".join(f'"{pattern}"' for pattern in recipe.selection),
        }
        texts = self.own_texts()
        if target.simulated:
            defines |= dialect.gpu_macros(target)
        lines = [f"#undef {name}" for name in _DEFINED_BY_LOAD] + [
            f"#define {name} {value}" for name, value in defines.items()
        ]
        if recipe.toolchain.name == "hip" and dialect.is_ordinary_cuda(texts):  # which narrows as nvcc lets it
            lines += [
                f'#pragma clang diagnostic ignored "-W{name}"' for name in ("shorten-64-to-32", "c++11-narrowing")
            ]
        return "\n".join([*lines, f"#include <{recipe.source.name}>\n"])

    def own_files(self) -> list[File]:
        """All but the portability layer."""
        return [file for name, file in self.files.items() if not name.startswith(_OURS)]

    def own_texts(self) -> list[bytes]:
        return [file.content for file in self.own_files()]

    def compiled_files(self) -> dict[str, bytes]:
        simulated = self.recipe.target.simulated
        return {
            name: dialect.for_simulator(file.content) if simulated and not name.startswith(_OURS) else file.content
            for name, file in self.files.items()
        }

    def write_into(self, build: Path) -> Path:
        """The stub goes into that folder, and the files beside it. Returns the stub's path."""
        stub = build / f"library{self.recipe.toolchain.source_suffix}"
        files = {build / SOURCES / name: content for name, content in self.compiled_files().items()}
        for path, content in (files | {stub: self.stub.encode()}).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return stub

    @property
    def key(self) -> str:
        toolchain = self.recipe.toolchain
        settings = (platform.machine(), self.recipe.target.arch, *toolchain.fingerprint(self.recipe.target))
        contents = sorted(self.compiled_files().items())
        return hashlib.sha256(repr((settings, self.recipe.flags, self.stub, contents)).encode()).hexdigest()[:24]

    def with_origins(self, message: str) -> str:
        """Name the files that the user can edit, and not our copies."""

        def origin(found: re.Match[str]) -> str:
            file = self.files.get(posixpath.normpath(found[1]))
            return str(file.origin) if file else found[0]

        return re.sub(rf"{re.escape(SOURCES)}/([\w./+-]+)", origin, message)

    def _follow(self, file: File, folder: str) -> None:
        for included in _INCLUDE.findall(file.content):
            # Like the compiler: beside the including file first. What is found nowhere is a system header.
            names = [posixpath.normpath(posixpath.join(base, included.decode())) for base in (folder, "")]
            places = [(name, root / name) for name in names for root in self.recipe.include_dirs]
            for name, path in places:
                if name in self.files:
                    break
                if not name.startswith(("/", "..")) and (content := self.recipe.read(path)) is not None:
                    self.files[name] = File(path, content)
                    self._follow(self.files[name], posixpath.dirname(name))
                    break
