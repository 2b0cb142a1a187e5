"""What keeps the code easy to move: floors, no import cycle, and one home for torch's private names."""

import ast
import graphlib
import re

import torch

from support import ROOT, run_python
from warpsmith._core import torch_private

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


def import_graph():
    graph = {}
    for name, path in SOURCES.items():
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        graph[name] = {each if each in SOURCES else each.rpartition(".")[0] for each in imports_of(path, package)}
    assert "warpsmith._core.runtime.planner" in graph["warpsmith._core.runtime.plans"]
    return graph


def floor_of(name):
    """From the generator up. Generated bindings stand between the core, which they call, and the families."""
    floors = ["codegen", "generated.targets", "_core", "generated", "_families"]
    return next((index for index, each in enumerate(floors) if name.startswith(f"warpsmith.{each}")), len(floors))


def test_no_import_cycle():
    graphlib.TopologicalSorter(import_graph()).prepare()


def test_no_floor_imports_one_above_it():
    ours = {(name, each) for name, imported in import_graph().items() for each in imported if each in SOURCES}
    assert {(floor_of(name), floor_of(each)) for name, each in ours} >= {(2, 1), (3, 2), (4, 3), (5, 4)}
    assert not {(name, each) for name, each in ours if floor_of(each) > floor_of(name)}


def test_the_core_does_not_even_name_a_family():
    assert not [name for name, path in SOURCES.items() if floor_of(name) == 2 and "_families" in path.read_text()]


def test_no_two_families_import_each_other():
    def family_of(name):
        return name.split(".")[2] if name.startswith("warpsmith._families.") else None

    graph = {}
    for name, imported in import_graph().items():
        graph.setdefault(family_of(name), set()).update(set(map(family_of, imported)) - {family_of(name), None})
    assert "linear" in graph["moe"]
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

    assert [name for name, path in SOURCES.items() if private_names(path)] == ["warpsmith._core.torch_private"]


def test_this_torch_has_every_private_name():
    only_with_gpus = [] if torch.cuda.is_available() else [name for name in torch_private.MISSING if "cuda" in name]
    assert only_with_gpus == torch_private.MISSING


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
assert set({names}) <= set(ws._core.torch_private.MISSING)
x = torch.randn(64)
expected = ws.mx4_quantize(x)
with ws.simulate():
    print("equal:", torch.equal(ws.mx4_quantize(x), expected))
ws._core.torch_private.stall_gpu(1)
"""
    output = run_python("-c", script, status=1)
    assert "equal: True" in output and "this needs torch.cuda._sleep" in output
