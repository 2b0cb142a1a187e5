"""Compile a library outside the cache, and keep what a build throws away: the resource report and the assembly."""

import itertools
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from warpsmith._core.errors import BuildError
from warpsmith._core.jit.compilers import Compiler
from warpsmith._core.jit.diagnostics import build_error
from warpsmith._core.jit.recipe import Recipe, Snapshot

# The first of nvcc's is one that `load` adds. With a section for each host function, relocations show what it launches.
_FLAGS = {
    "cuda": ["--expt-relaxed-constexpr", "-Xptxas=-v", "--keep", "-Xcompiler=-ffunction-sections,-fPIC"],
    "hip": ["-save-temps", "-ffunction-sections", "-fPIC"],
}
_PTXAS_REPORT = re.compile(
    r"Function properties for (?P<name>\S+)\n\s*(?P<stack>\d+) bytes stack frame, (?P<spills>\d+) bytes spill stores"
    r".*\n.*Used (?P<registers>\d+) registers(?:.*?(?P<smem>\d+) bytes smem)?"
)
_PTXAS_NOTES = re.compile(r"^(ptxas info| +\d+ bytes stack frame).*\n", re.MULTILINE)
_SERIALISED = re.compile(r"wgmma\.mma_async instructions are serialized due to (.*?)(?: (?:in|for) the)? function")
_AMD_FIELDS = ("vgpr_count", "vgpr_spill_count", "private_segment_fixed_size", "group_segment_fixed_size")
_AMD_REGISTER_BYTES = 4


class Resources(NamedTuple):
    """Of one kernel. All but the registers are bytes."""

    registers: int
    spills: int
    stack: int
    static_smem: int


def serialised_wgmma(report: str) -> list[str]:
    """Why ptxas made a kernel wait for each wgmma before the next, which can halve its speed."""
    return _SERIALISED.findall(report)


class Inspection:
    """`folder` is empty, and holds the compiler's files from then on."""

    def __init__(self, recipe: Recipe, compiler: Compiler, folder: Path) -> None:
        self._snapshot, self._compiler, self._build = Snapshot(recipe), compiler, folder / "build"
        self._is_cuda = recipe.toolchain.name == "cuda"
        self._build.mkdir()
        stub = self._snapshot.write_into(self._build)
        flags = [*compiler.flags_for(recipe), *_FLAGS[recipe.toolchain.name], "-DWS_INSPECT"]
        done = self._run(compiler.program, *flags, "-c", stub.name, "-o", "library.o")
        if done.returncode:
            raise build_error(_PTXAS_NOTES.sub("", done.stdout), self._snapshot)
        self.report = done.stdout

    def kernels_by_variant(self) -> dict[str, dict[str, Resources]]:
        """By each variant's name in the source, the kernels that it can launch, by their signatures."""
        resources, references = dict(self._resources()), self._references()
        # A constructor has several symbols, and a kernel's handle on the host has its own. Their signatures agree.
        symbols = list({*resources, *references, *itertools.chain(*references.values())})
        demangled = self._run("c++filt", "--no-recurse-limit", given="\n".join(symbols)).stdout.splitlines()
        signatures = dict(zip(symbols, demangled, strict=True))
        lines = self._snapshot.files[self._table].content.decode().splitlines()
        named: dict[str, set[str]] = {signature: set() for signature in demangled}
        for owner, others in references.items():
            named[signatures[owner]] |= {signatures[each] for each in others}
        found = {}
        for root in named:
            if line := re.match(r"long ws::run_from_line<(\d+),", root):
                reached = [root]
                for each in reached:
                    reached += named[each].difference(reached)
                kernels = {signatures[name]: own for name, own in resources.items() if signatures[name] in reached}
                found[lines[int(line[1]) - 1].split('"')[1]] = kernels
        return found

    def ptx(self) -> str:
        return "".join(path.read_text() for path in self._build.glob("*.ptx"))

    def machine_code(self) -> str:
        if not self._is_cuda:
            return "".join(path.read_text() for path in self._build.glob("*amdgcn*.s"))
        program = shutil.which("nvdisasm", path=self._compiler.program.parent) or shutil.which("nvdisasm")
        if not program:
            raise BuildError("SASS needs the CUDA toolkit's nvdisasm, which is neither beside nvcc nor on PATH")
        return "".join(self._run(program, "--print-code", path).stdout for path in self._build.glob("*.cubin"))

    @property
    def _table(self) -> str:
        """The source that lists the variants. HIP's may only include CUDA's."""
        source = self._snapshot.recipe.source
        return next(name for name in (f"cuda/{source.stem}.cu", source.name) if name in self._snapshot.files)

    def _resources(self) -> Iterator[tuple[str, Resources]]:
        if self._is_cuda:
            for found in _PTXAS_REPORT.finditer(self.report):
                yield (
                    found["name"],
                    Resources(*(int(found[each] or 0) for each in ("registers", "spills", "stack", "smem"))),
                )
            return
        for kernel in re.split(r"\n  - (?=\.)", self.machine_code().rpartition("amdhsa.kernels:")[2])[1:]:
            fields = dict(re.findall(r"^(?: {4})?\.(\w+): +(\S+)", kernel, re.MULTILINE))
            registers, spilled, stack, smem = (int(fields[name]) for name in _AMD_FIELDS)
            yield fields["name"], Resources(registers, spilled * _AMD_REGISTER_BYTES, stack, smem)

    def _references(self) -> dict[str, set[str]]:
        """For each host function, the symbols that its code names. The compiler's own parts of one count as it."""
        references: dict[str, set[str]] = {}
        relocations = self._run("objdump", "--reloc", "library.o").stdout
        for section in relocations.split("RELOCATION RECORDS FOR [")[1:]:
            if owner := re.match(r"\.text[.a-z]*\.(_Z\w+)", section):
                named = re.findall(r" R_\w+ +(?:\.text[.a-z]*\.)?([A-Za-z_]\w*)", section)
                references.setdefault(owner[1], set()).update(named)
        return references

    def _run(self, *command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        streams: dict[str, Any] = {"input": given, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(command, cwd=self._build, text=True, errors="replace", check=False, **streams)
