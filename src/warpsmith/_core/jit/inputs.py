"""What a compiler read besides a snapshot: other headers, and flags from the environment.

Only the compiler knows which headers those are. So they are listed beside each library, and checked when it is found.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import time
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

_COMMANDS = ("CXX", "CC")
_SEARCH_PATHS = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH")
_SYSTEM_FOLDERS = ("/usr/include", "/usr/lib")


class Header(NamedTuple):
    digest: str
    size: int
    modified_ns: int
    is_systems: bool  # it came with the compiler or the operating system


class Inputs(NamedTuple):
    settings: dict[str, str]
    headers: dict[str, Header]

    @classmethod
    def beside(cls, library: Path) -> "Inputs | None":
        try:
            stored = json.loads(library.with_suffix(".json").read_bytes())
            return cls(dict(stored["settings"]), {name: Header(*each) for name, each in stored["headers"].items()})
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def as_json(self) -> bytes:
        return json.dumps(self._asdict()).encode()

    def still_hold(self, *, is_deployed: bool = False) -> bool:
        """A machine that cannot build lacks the builder's headers and settings, but must not contradict them."""
        now = settings()
        if now != self.settings and not (is_deployed and now.items() <= self.settings.items()):
            return False
        return all(
            _is_unchanged(name, header, may_lack=is_deployed or header.is_systems)
            for name, header in self.headers.items()
            if not (is_deployed and header.is_systems)
        )


def headers_in(depfile: str, build_folder: Path, toolkit: Path | None, started_ns: int) -> dict[str, Header]:
    """From a compiler's dependency file, in Make's syntax. The files under `build_folder` are the snapshot's."""
    words = re.findall(r"(?:\\.|[^\s\\])+", depfile.replace("\\\n", " ").partition(":")[2])
    systems = [*map(Path, _SYSTEM_FOLDERS), *([toolkit.resolve()] if toolkit and toolkit != Path("/usr") else [])]
    headers = {}
    for path in {Path(re.sub(r"\\(.)", r"\1", word).replace("$$", "$")) for word in words}:
        if (real := path.resolve()).is_file() and not real.is_relative_to(build_folder):
            name = str(path if path.is_absolute() and not path.is_relative_to(build_folder) else real)
            size, modified = (status := real.stat()).st_size, status.st_mtime_ns
            header = Header(_digest(name, size, modified), size, modified, any(map(real.is_relative_to, systems)))
            # One that changed during the build may have been read before the change, and so must never match.
            headers[name] = Header("", 0, 0, False) if started_ns <= modified <= time.time_ns() else header
    return headers


def settings() -> dict[str, str]:
    """Those that are set. Which compiler a command names is not among them: each has its own folder of the cache."""
    flags = {name: shlex.join(split_command(os.environ.get(name, ""))[1]) for name in _COMMANDS}
    return {name: value for name, value in (flags | {n: os.environ.get(n, "") for n in _SEARCH_PATHS}).items() if value}


def split_command(command: str) -> tuple[list[str], list[str]]:
    """Into its programs, of which all but the last are launchers such as ccache, and its flags."""
    words = [command.strip()] if shutil.which(command.strip()) else shlex.split(command)
    programs = list(takewhile(lambda word: not word.startswith("-"), words))
    return programs, words[len(programs) :]


def _is_unchanged(name: str, header: Header, may_lack: bool) -> bool:
    try:
        status = os.stat(name)  # noqa: PTH116 (there are hundreds, and a Path takes longer than the call)
        now = status.st_size, status.st_mtime_ns
        return now == header[1:3] or _digest(name, *now) == header.digest
    except OSError:
        return may_lack


@lru_cache(maxsize=8192)
def _digest(name: str, size: int, modified_ns: int) -> str:
    return hashlib.sha256(Path(name).read_bytes()).hexdigest()[:16]
