"""The docs' examples run, and their links and lists of settings are whole."""

import re

import pytest
from pydantic import BaseModel

from cashops.cash.settings import CashSettings
from cashops.collections.settings import CollectionsSettings
from cashops.storage.settings import ProjectSettings
from cashops_tests.snapshots import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
_, *EXAMPLES = (CHECKOUT / "docs/cleaning.md").read_text().split("\n## ")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.partition("\n")[0])
def test_a_worked_example_of_cleaning(books, example):
    for path, content in re.findall(r"(?ms)^`([^`\n]+)`\n\n```\w+\n(.*?)```", example):
        books.write(path, content)
    names, _, *expected = (
        tuple(cell.strip() for cell in line.split("|")[1:-1]) for line in re.findall(r"(?m)^\|.*", example)
    )
    found = books.rows(f"select {', '.join(names)} from cash.cleaned_transactions order by unique_id")
    assert [tuple(str(cell or "").removesuffix(".0000") for cell in row) for row in found] == expected
    assert books.verdict("source_equals_statement_plus_excluded").passed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def setting_names(model):
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from setting_names(type(field.default))


@pytest.mark.parametrize("model", [ProjectSettings, CashSettings, CollectionsSettings])
def test_every_setting_is_documented(model):
    words = {word for page in PAGES for word in re.findall(r"\w+", page.read_text())}
    assert set(setting_names(model)) <= words
