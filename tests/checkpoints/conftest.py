import pytest

import warpsmith.transformers as wst


@pytest.fixture(autouse=True)
def enabled():
    wst.enable()
    yield
    wst.disable()
