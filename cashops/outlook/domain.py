"""The outlook, as a run sees it."""

from cashops.intake import fingerprints
from cashops.intake.pinning import Pinned
from cashops.intake.rule_files import RuleFiles
from cashops.intake.running import Domain
from cashops.outlook import rules
from cashops.outlook.chain import BORROWED, CHAIN
from cashops.storage import borrowing, operations
from cashops.storage.project import OUTLOOK
from cashops.storage.runs import Run


def pin(run: Run) -> Pinned:
    files = RuleFiles(fingerprints.rule_files(run.project, OUTLOOK))
    lent = borrowing.lenders(run.project, OUTLOOK)
    settings, entries = rules.parse(files)
    with operations.reading(run.project) as db:
        files.refuse_vanished(db)
        state = fingerprints.State(files.contents, [], [], borrowing.followed_files(OUTLOOK, lent))
        fingerprint = state.fingerprint(db, OUTLOOK, run.as_of, run.started_at)
    hashes = fingerprints.rule_hashes(files.contents)
    if files.problems or not settings:
        return Pinned(fingerprint, hashes, files.problems)
    with operations.transaction(run.project) as db:
        files.record(db, run)
    values = {table.name: borrowing.borrow(run.project, lent.get(table.domain), table) for table in BORROWED}
    return Pinned(
        fingerprint,
        hashes,
        [],
        values={
            **values,
            **settings.model_dump(),
            "listed_links_rows": rules.LINKS.table.frame([entry.values for entry in entries]),
            "as_of": run.as_of,
            "billing_as_of": lent["collections"].as_of if "collections" in lent else None,
        },
    )


DOMAIN = Domain(CHAIN, pin, lambda db, run, builder: None, lambda db: ())
