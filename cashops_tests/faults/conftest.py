import pytest

from cashops_tests.faults.trials import DOMAINS, Trial


@pytest.fixture(scope="session", params=DOMAINS)
def prepared(request, tmp_path_factory):
    return Trial(tmp_path_factory.mktemp(request.param), request.param)


@pytest.fixture
def trial(prepared):
    return prepared.reset()
