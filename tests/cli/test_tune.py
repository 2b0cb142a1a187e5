"""`warpsmith tune`, with a clock that favours one tile."""

import pytest
import torch

import warpsmith as ws
from warpsmith._cli import main, tune
from warpsmith._core import settings
from warpsmith._core.runtime import overrides, tuning

FP8, SHAPE = "f8f8bf16_rowwise_batched", "B=1,M=2,N=8,K=16"
MAKER = """
import torch
def inputs(case):
    print("asked for", case["M"], "rows")
    return {"valid_rows": torch.ones(case["B"], dtype=torch.int32)}
def stray(case):
    return {"rows": 1}
not_a_function = 3
"""


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "tuning_dir", lambda: tmp_path / "tuning")
    yield
    overrides.forget_plans()


@pytest.fixture
def simulated_gpu(monkeypatch):
    monkeypatch.setattr(tune, "_gpu", lambda: torch.device("cpu"))
    with ws.simulate(32, sanitize=True):
        yield


@pytest.fixture
def maker(tmp_path):
    (tmp_path / "my inputs.py").write_text(MAKER)
    return tmp_path / "my inputs.py"


@pytest.mark.parametrize(("slow_rows", "status", "verdict"), [(16, 1, "wrongly: 3.00"), (128, 0, "well: 1.00")])
def test_it_judges_the_specs_choice_and_stores_the_winner(
    simulated_gpu, monkeypatch, capsys, slow_rows, status, verdict
):
    def microseconds(self, run, repeats, before):
        return 3 if run.func.__self__.variant["tile_m"] == slow_rows else 1

    monkeypatch.setattr(tuning.HostTimer, "microseconds", microseconds)
    assert main(["tune", FP8, SHAPE]) == status
    assert f"The planner chose {verdict} times" in capsys.readouterr().out
    xq, wq = (torch.ones(1, rows, 16).to(torch.float8_e4m3fn) for rows in (2, 8))
    plan = ws.explain(FP8, xq, wq, torch.ones(1, 2), torch.ones(1, 8))
    assert plan.variant["tile_m"] != str(slow_rows) and "stored winner" in str(plan)


def test_it_takes_a_function_that_makes_inputs(simulated_gpu, monkeypatch, maker, capsys):
    seen = []
    monkeypatch.setattr(tuning.HostTimer, "microseconds", lambda self, run, *_, **__: seen.append(run.args[1]) or 1)
    assert main(["tune", FP8, SHAPE, "--make-inputs", f"{maker}:inputs"]) == 0
    assert "asked for 2 rows" in capsys.readouterr().out
    assert [each.tolist() for each in seen[0] if torch.is_tensor(each) and each.dtype == torch.int32] == [[1]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("{}:absent", "cannot be found"),
        ("{}.gone.py:inputs", "gone.py"),
        ("no_such_module.inputs", "cannot be found"),
        ("{}:not_a_function", "of type int; expected a function"),
        ("{}:stray", "make_inputs returns rows; expected some of"),
    ],
)
def test_it_refuses_a_bad_maker(simulated_gpu, maker, capsys, name, message):
    assert main(["tune", FP8, SHAPE, "--make-inputs", name.format(maker)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("shape", "message"),
    [("Q=1", "has no 'Q'; expected NAME=VALUE pairs of B, M"), ("B=-1", "B is '-1'"), ("dtype=int8", "dtype is int8")],
)
def test_it_refuses_a_bad_shape(capsys, shape, message):
    assert main(["tune", FP8, shape]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.gpu
def test_it_lists_every_variant_on_a_gpu(monkeypatch, capsys):
    monkeypatch.setattr(tune, "TOLERANCE", float("inf"))  # other tests share the GPU
    assert main(["tune", FP8, "B=2,M=16,N=256,K=128,use_fast_accum=false"]) == 0
    output = capsys.readouterr().out
    assert output.count("mma16") == 2 and output.count("chosen") == 1
