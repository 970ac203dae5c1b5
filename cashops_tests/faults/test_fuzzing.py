"""Whatever a file holds, the outcome is a result or a clear refusal."""

import os

import pytest

from cashops_tests import killing
from cashops_tests.faults import fuzzing

pytestmark = pytest.mark.faults
ROUNDS = int(os.environ.get("FAULT_ROUNDS", 1))


@pytest.mark.parametrize("domain", fuzzing.SPECIMENS)
def test_a_spoilt_file(domain, tmp_path):
    process = killing.started(fuzzing.fuzz, tmp_path, domain, range(5 * ROUNDS), range(ROUNDS - 1))
    process.join()
    assert process.exitcode == 0, f"A cap ended it, at {(tmp_path / 'case').read_text()}"
    assert (tmp_path / "faults").read_text() == ""
