"""The collections assets. The eleven monitors are among them, in the group `collections_monitors`."""

import dagster as dg

from cashops.actions.collections.domain import COLLECTIONS
from cashops.collections.chain import CHAIN as CHAIN
from cashops.graph import chains
from cashops.storage.project import Project


def definitions(project: Project) -> dg.Definitions:
    return chains.definitions(
        COLLECTIONS,
        project,
        "From billing's snapshots and changes to records, actions and notices.",
        when="after a drop, a rule edit, a decision or a receipt, when a retry falls due, and at midnight",
    )
