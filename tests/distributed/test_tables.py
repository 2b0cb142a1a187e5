import pytest

from distributed.ranks import checks_in, runner_of


@pytest.fixture(scope="module")
def run():
    with runner_of("table_checks") as run:
        yield run


@pytest.mark.parametrize("check", checks_in("table_checks"))
def test_on_two_gloo_ranks(run, check):
    run(check, 2)
