"""The counterparties' assets."""

import dagster as dg

from cashops.counterparties.chain import CHAIN as CHAIN
from cashops.counterparties.domain import COUNTERPARTIES
from cashops.graph import chains
from cashops.storage.project import Project


def definitions(project: Project) -> dg.Definitions:
    return chains.definitions(
        COUNTERPARTIES,
        project,
        "From each source's extracts to one audited record per entity.",
        when="after a rule edit, a drop, a decision, an upgrade, or midnight",
    )
