"""A file of schema 1 means what it meant, and one of schema 2 means what it says."""

import re
import shutil

import pytest
import torch

import warpsmith as ws
from support import FIXTURES, ROOT, edit
from warpsmith._cli.selection import select_operator
from warpsmith._core.targets import TARGETS
from warpsmith.codegen.render import render_project

NVIDIA = {name for name, target in TARGETS.items() if target.backend == "cuda"}


def as_schema(version, folder):
    for path in folder.glob("specs/**/*.yaml"):
        edit(path, "schema: 2", f"schema: {version}")
    return folder


@pytest.mark.parametrize(
    ("schema", "rule", "served"),
    [
        (2, "target.name != sm_80 and target.backend == cuda", NVIDIA - {"sm_80"}),
        (2, "target.name == sm_80", {"sm_80"}),
        (1, "target.name != sm_80 and target.backend == cuda", {"sm_89", "sm_90a"}),
        (1, "target.name == sm_80", {"sm_80", "sm_86", "sm_100", "sm_120"}),
        (1, "target.name == sm_80 and target.name != sm_100", {"sm_80", "sm_86", "sm_120"}),
        (1, "target.name in (sm_86, sm_89)", {"sm_86", "sm_89"}),
        (1, " or ".join(["target.name == sm_80"] * 12), {"sm_80", "sm_86", "sm_100", "sm_120"}),
    ],
    ids=lambda value: str(value)[:50] if not isinstance(value, set) else "",
)
def test_the_gpus_that_a_rule_names(project, schema, rule, served):
    edit(project / "specs/fill.yaml", "\ninputs:", f'\nrequire: [{{rule: "{rule}", why: so}}]\ninputs:')
    operator = select_operator(str(as_schema(schema, project)))
    assert {name for name, target in TARGETS.items() if operator.variants(target)} == served
    guards = re.findall(r"WS_TARGET_(\w+)", render_project(project)["cuda/fill.cu"])
    assert set(map(str.lower, guards)) == served


@pytest.mark.parametrize(
    ("code", "warps_in_schema_1"),
    [
        ("__shfl_down_sync(~0u, x, warpSize / 2)", "cuda"),
        ("warpSize", "native"),
        ("__syncwarp(); // kWarpSize", "cuda"),
        ("__any_sync(m, x); kWarpSize", "native"),
        ("constexpr int kWarpSize = 32; __any_sync(m, x);", "cuda"),
        ("#ifdef __HIP__\n#endif\n__syncwarp();", "native"),
    ],
)
def test_only_schema_1_takes_its_warps_from_a_headers_text(project, code, warps_in_schema_1):
    (project / "templates/inner.h").write_text(code)
    edit(project / "templates/fill.h", "namespace minimal {", '#include "inner.h"\nnamespace minimal {')
    assert '"warps": "cuda"' in render_project(project)["models/fill.json"]
    assert f'"warps": "{warps_in_schema_1}"' in render_project(as_schema(1, project))["models/fill.json"]


@pytest.mark.parametrize(("key", "lanes"), [("", 32), ("warps: cuda, ", 32), ("warps: native, ", 64)])
def test_the_spec_says_how_wide_cudas_warps_are(project, key, lanes):
    edit(project / "specs/fill.yaml", "kernel: {", "kernel: {" + key)
    edit(project / "templates/fill.h", "static_cast<float>(call.value)", "warpSize + __shfl_sync(~0ull, i, 0)")
    edit(project / "templates/fill.h", "namespace minimal {", "#ifdef __HIP__\n#endif\nnamespace minimal {")
    with ws.simulate(64):
        ws.load_ops(project).fill(x := torch.zeros(64), 0.0)
    assert x.tolist() == [lanes + index // lanes * lanes for index in range(64)]


def test_a_trusted_group_is_checked_like_any_other(tmp_path):
    folder = shutil.copytree(FIXTURES / "grouped", tmp_path / "grouped")
    edit(folder / "specs/span_sums.yaml", "{group: Layout", "{trusted: true, group: Layout")
    with pytest.raises(ValueError, match="unknown key 'trusted'"):
        ws.load_ops(folder)
    expected = render_project(FIXTURES / "grouped")["bindings/span_sums.cpp"]
    assert render_project(as_schema(1, folder))["bindings/span_sums.cpp"] == expected


@pytest.mark.parametrize("dropped", ["", "sm_86|sm_1"], ids=["of the last release", "of the first"])
def test_a_folder_may_hold_a_releases_targets(project, dropped):
    text = (ROOT / "specs/targets.yaml").read_text().replace("schema: 2", "schema: 1")
    lines = [re.sub(r"(  sm_(86|1\d\d):.*)\}", r"\1, formerly: sm_80}", line) for line in text.splitlines()]
    kept = [line for line in lines if not (dropped and re.search(dropped, line))]
    (project / "specs/targets.yaml").write_text("\n".join(kept))
    ws.load_ops(project).fill(x := torch.zeros(2), 3.0)
    assert x.tolist() == [3, 3]


def test_a_folders_own_targets_are_refused(project):
    (project / "specs/targets.yaml").write_text((ROOT / "specs/targets.yaml").read_text().replace("163KiB", "99KiB"))
    with pytest.raises(ValueError, match="has other GPUs"):
        ws.load_ops(project)


@pytest.mark.parametrize(
    "damage", ["kernel: 3", "kernel: {header: [a]}", "require: [3]", "workspaces: {a: {shape: 1}}"]
)
def test_a_damaged_file_of_schema_1_still_gets_a_line_and_a_hint(project, damage):
    spec = as_schema(1, project) / "specs/fill.yaml"
    lines = [line for line in spec.read_text().splitlines() if not line.startswith(damage.partition(":")[0])]
    spec.write_text("\n".join([*lines, damage]))
    with pytest.raises(ValueError, match=r"(?s)fill.yaml:\d+: .*hint"):
        ws.load_ops(project)
