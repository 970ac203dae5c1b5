"""The bills that screening holds. Only the outlook knows both them and the counterparties."""

from typing import Any

from cashops import registry
from cashops.core.project import Project


def flagged(project: Project) -> dict[tuple[str, str], str]:
    """Its reasons, by supplier and number."""
    held_bills: Any = registry.get("outlook").module("held_bills")
    return dict(held_bills.flagged(project))
