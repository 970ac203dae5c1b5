import pytest

from cashops_tests.counterparties.register import Register


@pytest.fixture
def register(books):
    return Register(books)
