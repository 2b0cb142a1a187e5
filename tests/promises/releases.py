"""The folders that record.py wrote, one for each release."""

from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).with_name("released").iterdir())

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
