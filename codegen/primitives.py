"""Collect the primitives' documentation: each `///` comment, with the declaration below it."""

import re
from dataclasses import dataclass
from pathlib import Path

# For each header that a kernel includes, its title and the files that declare what it gives.
_SECTIONS = {
    "launcher.h": ("Kernels, threads, memory and launches", ("gpu.h", "cuda.h", "platform.h", "launcher.h")),
    "numeric.h": ("Numbers", ("bits.h", "numeric.h")),
    "warp.h": ("Warps", ("warp.h",)),
    "block.h": ("Blocks", ("block.h",)),
    "list.h": ("Lists", ("list.h",)),
    "atomics.h": ("Atomics", ("atomics.h",)),
    "philox.h": ("Random numbers", ("philox.h",)),
    "mma.h": ("Tensor cores", ("mma.h",)),
}
_DOCUMENTED = re.compile(r"((?:^ *///.*\n)+)( *)((?:.*\n)+?)(?= *///|\Z)", re.MULTILINE)
_CLUTTER = re.compile(
    r"template <.*>\n|\b(WS_DEVICE\w*|WS_HOST_DEVICE|inline|static|constexpr) |(, )?Site site = \{\}"
    r"|alignas\(.*?\) (?=\w)"
)


@dataclass(frozen=True)
class Section:
    header: str
    title: str
    about: str
    entries: list[tuple[str, str]]  # each declaration, and its comment


def read_primitives(folder: Path) -> list[Section]:
    sections = []
    for header, (title, files) in _SECTIONS.items():
        texts = {name: (folder / name).read_text("utf-8") for name in files}
        entries = [entry for text in texts.values() for entry in _entries(text)]
        sections.append(Section(header, title, _joined(texts[header].partition("#pragma")[0]), entries))
    return sections


def _entries(text: str) -> list[tuple[str, str]]:
    entries, owner = [], ""
    for comment, indentation, code in _DOCUMENTED.findall(text):
        declaration = _declaration(code)
        owner = owner if indentation else declaration.rpartition(" ")[2].lower()
        member = re.sub(r"(\w+)(<[^(]*>)?\(", rf"{owner}.\1\2(", declaration, count=1)
        entries.append((member if indentation else declaration, _joined(comment)))
    return entries


def _declaration(code: str) -> str:
    if macro := re.match(r"#define (\w+(\(.*?\))?)", code):
        return macro[1]
    template = re.match(r"template <(.*)>\n", code)
    text = " ".join(re.split(r" = (?!\{\})| ?[{;](?!\})| : ", _CLUTTER.sub("", code), maxsplit=1)[0].split())
    text = text.removesuffix(" const").replace("( ", "(")
    if template:
        # The parameters that no argument of the function gives away must be written out.
        names = re.findall(r"(\w+)(?: = [^,]*)?(?:,|$)", template[1])
        before, bracket, parameters = text.partition("(")
        if needed := [name for name in names if not re.search(rf"(?<!kPerLine<)\b{name}\b", parameters)]:
            return f"{before}<{', '.join(needed)}>{bracket}{parameters}"
    return text


def _joined(comment: str) -> str:
    return " ".join(re.sub(r"^ */+", "", comment, flags=re.MULTILINE).split())
