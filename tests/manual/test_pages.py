"""The manual's Python samples run, and its links lead somewhere. test_tutorial.py follows the tutorial."""

import os
import re

import pytest
import torch

import warpsmith as ws
from manual.support import blocks
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]


def samples(page):
    return [text for _, language, text in blocks(page) if language == "python"]


def runs():
    """Every sample on the CPU, and on a GPU those that take the device from their reader."""
    for page in (page for page in PAGES if page.stem != "tutorial"):
        for number, sample in enumerate(samples(page), 1):
            for where in ["cpu", "cuda"] if "device=device" in sample else ["cpu"]:
                marks = [pytest.mark.gpu] * (where == "cuda")
                yield pytest.param(sample, where, id=f"{page.stem}-{number}-{where}", marks=marks)


@pytest.mark.parametrize(("sample", "where"), list(runs()))
@pytest.mark.slow
def test_samples_run(sample, where, monkeypatch):
    monkeypatch.chdir(ROOT)
    if "import torchrec" in sample and not os.environ.get("CI"):
        pytest.importorskip("torchrec")
    exec(sample, {"torch": torch, "ws": ws, "device": where})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        text = (page.parent / (name or page.name)).read_text()
        headings = [
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", text, re.MULTILINE)
        ]
        assert not anchor or anchor in headings, f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(
        re.findall(r"docs/[\w-]+\.md", PAGES[0].read_text())
    )
