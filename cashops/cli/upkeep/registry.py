"""Every chain that has a warehouse and publishes."""

import importlib

from cashops.cli.domains import FRONTS
from cashops.intake.running import Domain
from cashops.storage.project import CONNECTORS


def domains() -> list[Domain]:
    """Each is the one that the graph's module of its name runs."""
    found = []
    for name in (*FRONTS, CONNECTORS):
        held = vars(importlib.import_module(f"cashops.graph.{name}")).values()
        found.append(next(each for each in held if isinstance(each, Domain) and each.name == name))
    return found
