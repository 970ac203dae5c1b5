"""Finds the domain that can inspect a file."""

from cashops.cash.inspection import CashInspector
from cashops.collections.inspection import BillingInspector
from cashops.counterparties.inspection import SourceInspector
from cashops.intake.inspection import Inspector
from cashops.storage.project import INBOXES

INSPECTORS: dict[str, type[Inspector]] = {
    each.domain: each for each in (CashInspector, BillingInspector, SourceInspector)
}


def domain_of(folder: str | None) -> str:
    """Of a folder under the inbox. Cash is the default."""
    top = (folder or "").strip("/").partition("/")[0]
    return next((domain for domain, inbox in INBOXES.items() if inbox == top), "cash")
