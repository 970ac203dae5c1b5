"""All the counterparty rules, parsed."""

from dataclasses import dataclass

import polars as pl

from cashops.counterparties import rule_tables
from cashops.counterparties.conforming import vocabulary
from cashops.counterparties.conforming.vocabulary import Vocabulary
from cashops.counterparties.feeds import FEEDS
from cashops.counterparties.settings import CounterpartySettings, Resolution
from cashops.counterparties.tables.common import DOMAIN
from cashops.intake import fingerprints
from cashops.intake.feeds import FeedsFile
from cashops.intake.pinning import SharedRules
from cashops.intake.rule_files import RuleFiles
from cashops.storage.problems import Refused
from cashops.storage.project import Project

SETTINGS_FILE, RESOLUTION_FILE = f"{DOMAIN}/settings.yaml", f"{DOMAIN}/resolution.yaml"


@dataclass(frozen=True)
class Rules:
    feeds: FeedsFile
    settings: CounterpartySettings
    resolution: Resolution
    vocabulary: Vocabulary
    tiers: pl.DataFrame


def parse(files: RuleFiles) -> tuple[SharedRules, Rules | None]:
    """Problems are added to `files`, so that all of them are reported at once. If there are any, there are no rules."""
    shared = SharedRules.parse(files, FEEDS)
    settings, resolution = files.yaml(SETTINGS_FILE, CounterpartySettings), files.yaml(RESOLUTION_FILE, Resolution)
    tables = {}
    for each in (*rule_tables.VOCABULARY, rule_tables.TIERS):
        rows = files.table(each.path, each.layout, shared.conventions, CounterpartySettings().currency)
        entries = [] if rows is None else list(each.entries(rows, None))
        files.problems += [problem for entry in entries for problem in entry.problems]
        tables[each.table.name] = each.table.frame([entry.values for entry in entries])
    if files.problems or not (shared.feeds and settings and resolution):
        return shared, None
    return shared, Rules(shared.feeds, settings, resolution, vocabulary.build(tables), tables["tiers"])


def on_disk(project: Project) -> Rules:
    files = RuleFiles(fingerprints.rule_files(project, DOMAIN))
    _, parsed = parse(files)
    if not parsed:
        raise Refused(*files.problems)
    return parsed
