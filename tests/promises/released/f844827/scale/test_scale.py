from pathlib import Path

import warpsmith as ws

ops = ws.load_ops(Path(__file__).parent)


def test_every_variant_matches_the_reference():
    ws.testing.check_operator(ops.scale)
