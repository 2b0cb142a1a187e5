"""The tutorial, block by block."""

import runpy
import shlex
from pathlib import Path

import warpsmith as ws
from manual.support import blocks
from support import edit
from warpsmith._cli import main


def run_command(line):
    """In this process, which has torch imported already."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "warpsmith":
        assert main(arguments) == 0
        return
    assert program == "pytest"
    [file] = Path(*arguments).glob("test_*.py")
    tests = [value for name, value in runpy.run_path(str(file)).items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


def apply_diff(path, diff):
    edit(path, *("".join(line[1:] for line in diff.splitlines(True) if line[0] != other) for other in "+-"))


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = {}
    for file, language, text in blocks("tutorial.md"):
        if file:
            assert Path(file).exists()
            (apply_diff if language == "diff" else Path.write_text)(Path(file), text)
        elif language == "sh":
            for line in text.splitlines():
                run_command(line)
        else:
            exec(text, variables)
    assert len(Path("rms_norm/specs/rms_norm.yaml").read_text().splitlines()) <= 30


def test_the_readmes_loop(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_command("warpsmith new scale")
    _, (_, _, imports), (file, _, diff), (_, _, command), (_, _, call), *_ = blocks("../README.md")
    apply_diff(Path(file), diff)
    run_command(command)
    assert command.split('"')[1] in capsys.readouterr().out
    exec(imports, variables := {})
    with ws.simulate():
        exec(call, variables)
    assert variables["y"].tolist() == [3] * 8
