"""What keeps the code easy to move: no import cycle, no test that imports a test, and one home for torch's secrets."""

import ast
import graphlib
import re

import torch

from support import ROOT, run_python
from warpsmith import _torch_private

PACKAGE = ROOT / "src/warpsmith"
FOLDERS = [PACKAGE, PACKAGE / "codegen", PACKAGE / "generated"]
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in FOLDERS
    for path in folder.rglob("*.py")
}


def imports_of(path, package=""):
    """Those inside functions and under TYPE_CHECKING too. `from a import b` gives a.b."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [package.rsplit(".", node.level - 1)[0]] if node.level else []
            yield from (".".join([*base, *filter(None, [node.module]), alias.name]) for alias in node.names)


def test_no_import_cycle():
    graph = {}
    for name, path in SOURCES.items():
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        graph[name] = {each if each in SOURCES else each.rpartition(".")[0] for each in imports_of(path, package)}
    assert "warpsmith._runtime.planner" in graph["warpsmith._runtime.plans"]
    graphlib.TopologicalSorter(graph).prepare()


def test_no_test_imports_a_test():
    found = {(path.name, name) for path in (ROOT / "tests").rglob("*.py") for name in imports_of(path)}
    assert not {each for each in found if re.search(r"(^|\.)test_", each[1])}


def test_private_names_of_torch_stand_in_one_module():
    def private_names(path):
        attributes = [
            ast.unparse(node) for node in ast.walk(ast.parse(path.read_text())) if type(node) is ast.Attribute
        ]
        return {
            name
            for name in (*attributes, *imports_of(path))
            if re.match(r"torch(?!\.ops\.warpsmith\.)(\.\w+)*\._[^_]", name)
        }

    assert [name for name, path in SOURCES.items() if private_names(path)] == ["warpsmith._torch_private"]


def test_this_torch_has_every_private_name():
    only_with_gpus = [] if torch.cuda.is_available() else [name for name in _torch_private.MISSING if "cuda" in name]
    assert only_with_gpus == _torch_private.MISSING


def test_a_name_that_torch_drops_costs_speed_or_one_feature():
    names = ["_C._len_torch_dispatch_stack", "_C._dynamo.guards._empty_strided_cpu", "cuda._sleep"]
    script = f"""
import functools, torch
hidden = []
for name in {names}:
    *path, last = name.split(".")
    owner = functools.reduce(getattr, path, torch)
    hidden.append((owner, last, getattr(owner, last)))
    delattr(owner, last)
import warpsmith as ws
for each in hidden:  # torch itself still needs them
    setattr(*each)
assert set({names}) <= set(ws._torch_private.MISSING)
x = torch.randn(64)
expected = ws.mx4_quantize(x)
with ws.simulate():
    print("equal:", torch.equal(ws.mx4_quantize(x), expected))
ws._torch_private.stall_gpu(1)
"""
    output = run_python("-c", script, status=1)
    assert "equal: True" in output and "this needs torch.cuda._sleep" in output
