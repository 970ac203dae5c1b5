"""How a source's file would be read."""

import re
from pathlib import Path

from cashops.counterparties import feeds, payments, rules
from cashops.counterparties.feeds import Place
from cashops.counterparties.tables.common import DOMAIN
from cashops.intake.arrivals import folder_of
from cashops.intake.feeds import Feed, FeedsFile
from cashops.intake.inspection import Inspection, Inspector
from cashops.intake.layouts import Layout
from cashops.intake.reader import Reading


class SourceInspector(Inspector):
    domain, feeds = DOMAIN, feeds.FEEDS

    def parse_rules(self) -> FeedsFile | None:
        if not (parsed := rules.parse(self.files)[1]):
            return None
        self.currency = parsed.settings.currency
        return parsed.feeds

    def _places(self) -> set[Place]:
        return {place for each in self.loaded() if (place := Place.of(folder_of(each.path)))}

    def usual_folder(self, path: Path) -> str:
        """The source that the file's name starts with."""
        name = path.stem.lower()
        known = [place.source for place in self._places() if name.startswith(place.source.lower())]
        return f"{DOMAIN}/{max(known, key=len, default=[*re.findall(r'[a-z]+', name), 'source'][0])}"

    def folders(self, folder: str) -> list[str]:
        sources = sorted({place.source for place in (*self._places(), Place.of(folder)) if place}) or ["SOURCE"]
        return [feed.name.replace("SOURCE", source) for source in sources for feed in self.feeds]

    def layout(self, feed: Feed, path: Path, folder: str) -> Layout | None:
        return None if payments.is_message(path.read_bytes()) else feed.layout

    def may_ignore(self, folder: str) -> bool:
        """After a first load, a new column is drift, which needs an approval."""
        return Place.of(folder) not in self._places()

    def describe(self, found: Inspection, reading: Reading) -> None:
        if place := Place.of(found.folder):
            is_new = all(place.source != each.source for each in self._places())
            found.totals.append(f"they are the {place.kind} of {place.source}{', a new source' * is_new}")
        if unknown := ", ".join(reading.unknown_columns):
            found.warnings.append(f"These columns are new, so the file may wait until they are approved: {unknown}.")
