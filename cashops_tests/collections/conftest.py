import pytest

from cashops_tests.collections.support import Billing


@pytest.fixture
def billing(books):
    return Billing(books)
