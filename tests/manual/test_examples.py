from support import ROOT, run_python


def test_the_fused_operators_are_tuned_and_trained(tmp_path):
    output = run_python(ROOT / "examples/fused_operators.py", WARPSMITH_CACHE_DIR=tmp_path)
    assert output.count("threads=") == 2 and "stored winner" in output and "gradient sums to" in output
