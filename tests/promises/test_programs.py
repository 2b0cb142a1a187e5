"""A program that was written against a release keeps working."""

import json
import os

import pytest
import torch

import warpsmith as ws
from promises import surface
from promises.releases import each_release
from support import ROOT

# The defaults that have changed on purpose, by function and parameter. CHANGELOG.md has the upgrade step of each.
NEW_DEFAULTS = {
    "TableBatchedEmbedding.__init__": {"update": "'auto'", "on_bad_index": "'raise_later'"},
    "QuantizedTableBatchedEmbedding.__init__": {"on_bad_index": "'raise_later'"},
    "quantize_": {"skip": "()"},
}


def recorded(release):
    found = json.loads((release / "surface.json").read_text())
    for function, defaults in NEW_DEFAULTS.items():
        for parameter in found["names"][""].get(function, ()):
            parameter[2] = defaults.get(parameter[0], parameter[2])
    return found


def test_the_changelog_names_each_new_default_and_the_version():
    changelog = (ROOT / "CHANGELOG.md").read_text().replace('"', "'")
    assert f"## {ws.__version__}" in changelog
    for name, default in (each for defaults in NEW_DEFAULTS.values() for each in defaults.items()):
        assert f"{name}={default}" in changelog


def accepts_every_old_call(old, new):
    """Parameters may be added, with defaults and without moving a positional one."""
    positional = [each for each in old if each[1].startswith("POSITIONAL")]
    added = [each for each in new if each not in old]
    optional = all(default is not None or kind.startswith("VAR_") for _, kind, default in added)
    return optional and all(each in new for each in old) and new[: len(positional)] == positional


def test_what_counts_as_a_break():
    x, y, z = (["x", "POSITIONAL_ONLY", None], ["y", "POSITIONAL_ONLY", "1"], ["z", "POSITIONAL_ONLY", "2"])
    assert accepts_every_old_call([x, y], [x, y, z])
    for new in ([x], [x, z, y], [x, [*y[:2], "3"]], [x, y, [*z[:2], None]]):
        assert not accepts_every_old_call([x, y], new)


@each_release
@pytest.mark.parametrize("module", surface.MODULES, ids="warpsmith{}".format)
def test_names_and_signatures(release, module):
    if module == ".torchrec" and not os.environ.get("CI"):
        pytest.importorskip("torchrec")
    now = surface.names(module)
    for name, old in recorded(release)["names"][module].items():
        assert name in now
        assert accepts_every_old_call(old, now[name]) if isinstance(old, list) else now[name] == old, name


@each_release
def test_operator_schemas(release):
    now = surface.schemas()
    for name, old in recorded(release)["schemas"].items():
        assert torch._C.parse_schema(now[name]).is_backward_compatible_with(torch._C.parse_schema(old)), name


@each_release
@pytest.mark.parametrize("part", ["commands", "spec_keys"])
def test_flags_and_spec_keys(release, part):
    migrated = {"ArgumentSection.trusted"}  # tests/generator/test_migrations.py has it
    assert set(recorded(release)[part]) - migrated <= set(getattr(surface, part)())


def test_environment_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("WARPSMITH_CACHE_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("WARPSMITH_NO_JIT", "1")
    with ws.simulate(64, target="gfx90a"):
        with pytest.raises(ws.BuildError, match=r"not in .*elsewhere, and WARPSMITH_NO_JIT"):
            ws.mx4_quantize(torch.ones(32, dtype=torch.bfloat16), rounding="nearest_even")
        monkeypatch.setenv("WARPSMITH_SMEM_LIMIT", "100")
        with pytest.raises(ws.SharedMemoryError, match="100 are available"):
            ws.mx4_quantize(torch.ones(32))
