"""The benchmarks' checks and report, and that the manual's figures are those of the committed run."""

import json
from dataclasses import asdict

import pytest
import torch

from benchmarks import report
from benchmarks.timing import OURS, Floor, Row, Timing, Verdicts, check
from support import ROOT, run_python


def test_peers_that_fail_or_disagree_are_recorded():
    def refuse():
        raise RuntimeError("K must be even\nand more")

    ours = torch.ones(4)
    peers = {"close": lambda: ours * 1.001, "off": lambda: ours * 2, "nan": lambda: ours * torch.nan, "picky": refuse}
    verdicts = check(ours, peers, 0.01)
    assert (verdicts.mismatches, verdicts.failures) == (["off", "nan"], {"picky": "RuntimeError: K must be even"})
    assert verdicts.differences["close"] == pytest.approx(0.001, rel=0.01)


@pytest.mark.parametrize("mismatches", [[], ["slow"]])
def test_ratios_are_to_the_fastest_peer_and_floors_to_the_tightest_limit(tmp_path, mismatches):
    verdicts = Verdicts({"slow": 0.5, "quick": 0}, {"picky": "no"}, mismatches)
    timings = [{OURS: Timing(1, 10), "slow": Timing(1, 900), "quick": Timing(1, peer)} for peer in (20, 80)]
    rows = [asdict(Row("some", "w", Floor(3_000_000, 280_000), each, verdicts)) for each in timings]
    setting = {"gpu": "X", "torch": "2", "cuda": "13", "fbgemm": None, "copy_gb_per_s": 3000, "link_gb_per_s": 40}
    (tmp_path / "run.json").write_text(json.dumps(setting | {"rows": rows, "errors": {}, "first_call_s": {}}))
    options = ["--reuse", "--json", tmp_path / "run.json", "--chart", tmp_path / "chart.svg"]
    output = run_python("-m", "benchmarks", *options, cwd=ROOT, status=len(mismatches))
    assert "Geometric mean: 4.00" in output and "| 7.0 |" in output and "picky failed on w: `no`" in output
    assert ("slow differs from us" in output) == bool(mismatches)
    assert "4.00x" in (tmp_path / "chart.svg").read_text()


def test_the_manuals_figures_are_those_of_the_committed_runs():
    runs = [json.loads((ROOT / f"benchmarks/{gpu}.json").read_text()) for gpu in ("h100", "h200")]
    assert (ROOT / "docs/results.md").read_text() == report.page(runs)
    assert not any(row["verdicts"]["mismatches"] for results in runs for row in results["rows"])
