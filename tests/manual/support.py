"""The fenced blocks of the manual's pages."""

import re

from support import ROOT

BLOCK = re.compile(r"(?:^`(?P<file>\S+)`:\n\n)?^```(?P<language>\w+)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    return [match.group("file", "language", "text") for match in BLOCK.finditer((ROOT / "docs" / page).read_text())]
