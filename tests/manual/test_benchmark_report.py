"""The benchmark command's table and chart, from made-up timings."""

import json

from support import ROOT, run_python


def timing(microseconds):
    return {"device_us": microseconds, "wall_us": microseconds, "scratch_bytes": 0}


def test_ratios_are_to_the_fastest_peer_and_floors_to_the_tightest_limit(tmp_path):
    floor = {"nbytes": 3_000_000, "link_bytes": 280_000, "fp8_flops": 0}
    row = {"series": "some", "workload": "w", "floor": floor, "ours": timing(10)}
    rows = [row | {"peers": {"slow": timing(900), "quick": timing(peer)}} for peer in (20, 80)]
    setting = {"gpu": "a GPU", "torch": "2", "copy_gb_per_s": 3000, "link_gb_per_s": 40}
    (tmp_path / "run.json").write_text(json.dumps(setting | {"rows": rows, "errors": {}, "first_call_s": {}}))
    options = ["--reuse", "--json", tmp_path / "run.json", "--chart", tmp_path / "chart.svg"]
    output = run_python("-m", "benchmarks", *options, cwd=ROOT)
    assert "geometric mean of some: 4.00" in output and " 7.0 " in output
    assert "4.00x" in (tmp_path / "chart.svg").read_text()
