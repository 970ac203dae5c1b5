"""The definitions for one project folder."""

from pathlib import Path

import dagster as dg

from cashops.graph import cash, chains, collections, connectors, counterparties, specs
from cashops.graph.resources import ProjectResource
from cashops.storage.project import Project

_DOMAINS = (cash, collections, counterparties)


def definitions_for(root: Path) -> dg.Definitions:
    project = Project(root.resolve())
    sources = {source.key: source for domain in _DOMAINS for source in specs.sources(domain.CHAIN)}
    shared = dg.Definitions(
        assets=[specs.source_spec(source) for key, source in sources.items() if key[-1] != chains.MODELS],
        resources={"project": ProjectResource(root=str(project.root))},
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(shared, *(domain.definitions(project) for domain in (*_DOMAINS, connectors)))
