"""These tests share one console, and each changes its own part of the firm. They run the domains themselves."""

import shutil
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from cashops_tests.console import serving
from cashops_tests.quick import quick_reading
from cashops_tests.support import Books

expect.set_options(timeout=20_000)


@dataclass
class Console:
    books: Books
    url: str


@pytest.fixture(scope="session")
def browser():
    with serving.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def console(published_firm, tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(published_firm, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("inbox"))
    books = Books(root).on("2024-03-05")
    with quick_reading(), serving.serving(books.project) as url:
        yield Console(books, url)


@pytest.fixture
def window(browser):
    """Opens one. A script's error, an alert, or a request to any other site fails the test."""
    pages, faults = [], []

    def opened(url, cookies, viewport=serving.LAPTOP):
        pages.append(page := serving.window(browser, url, cookies, viewport))
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def signed_in(window, console):
    return lambda name, *roles: window(console.url, serving.session_cookie(console.books.project, name, *roles))
