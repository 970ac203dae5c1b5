"""The edge of the domain: fixes a run's rules, files and stored decisions before anything is built."""

from dataclasses import dataclass, replace
from typing import cast

import polars as pl
import sqlalchemy as sa

from cashops.core import operations, versions
from cashops.core.errors import Refused
from cashops.core.files import digest
from cashops.core.runs import Run
from cashops.domains.collections import history, input_values
from cashops.domains.collections.application import stored as applications
from cashops.domains.collections.application.tables import BANK_RECEIPTS
from cashops.domains.collections.billing import feeds
from cashops.domains.collections.billing.file_index import FileIndex
from cashops.domains.collections.billing.reading import BillingReader
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.lifecycle.copying import Copier
from cashops.domains.collections.lifecycle.policy import Policy
from cashops.domains.collections.lifecycle.tables import AT_RISK
from cashops.domains.collections.replies import fetching
from cashops.domains.collections.rules import parsing as rules
from cashops.domains.collections.rules.parsing import Rules
from cashops.engine import fingerprints, upstream
from cashops.engine.inputs import RunInputs, take_in
from cashops.engine.rule_files import RuleFiles


@dataclass(frozen=True)
class Terms:
    """What the monitors work under."""

    rules: Rules
    policy: Policy


def policy_of(db: sa.Connection, parsed: Rules) -> Policy:
    settings = parsed.settings
    entries = parsed.shared.feeds.entries if parsed.shared.feeds else {}
    # `snapshots` is left out: setting it is how a user says that absent bills were paid.
    ways = [
        (folder, way)
        for folder, options in sorted(entries.items())
        if folder.startswith("billing")
        and (way := options.model_dump(exclude={"snapshots", "ignore", "unknown_columns"}, exclude_defaults=True))
    ]
    withdrawn = history.withdrawn_files(db)
    basis = digest(withdrawn, ways, settings.currency, settings.child_bills)
    return Policy(settings, parsed.ladders, history.cutovers(db), basis, history.last_file(db), tuple(withdrawn))


def _refuse_wrong_date(run: Run, parsed: Rules) -> None:
    with operations.reading(run.project) as db:
        last = history.days(db).last
    if run.as_of > run.today:
        raise Refused(f"Collections cannot run as of {run.as_of}, which is after today. To look ahead, simulate.")
    if last and run.as_of < last:
        raise Refused(f"Collections has already run as of {last}, and cannot go back to {run.as_of}.")
    if run.as_of != run.today and (parsed.settings.mail.is_configured or parsed.settings.handoffs.transport != "file"):
        raise Refused("With a mail transport or a webhook configured, collections runs only as of today.")


def read(run: Run) -> tuple[RunInputs, Terms | None]:
    files = RuleFiles(fingerprints.rule_files(run.project, DOMAIN))
    parsed = rules.parse(files)
    _refuse_wrong_date(run, parsed)

    def stored(db: sa.Connection) -> dict[str, object]:
        if files.problems:
            return {}
        return history.as_values(db, run.as_of) | applications.as_values(db) | {"policy": policy_of(db, parsed)}

    mailbox_trouble = None if files.problems else fetching.fetch(run, parsed.settings.mail)
    reader = BillingReader(run.project, parsed.zone)
    currency = None if files.problems else parsed.settings.currency
    index = FileIndex(run.project, reader.catalogue, parsed.shared.feeds, parsed.zone, currency)
    run_inputs = None
    try:
        run_inputs = take_in(
            run, DOMAIN, feeds.FEEDS, files, parsed.shared, currency, stored, parsed=reader, listed=index.to_work_on
        )
    finally:
        reader.catalogue.close(saw_every_file=bool(run_inputs and not run_inputs.problems))
    if run_inputs.problems:
        return run_inputs, None
    policy = cast(Policy, run_inputs.values.pop("policy"))
    own = input_values.of_rules(parsed, policy)
    own |= input_values.of_files(run.project, run_inputs.files, index, parsed.zone)
    own["intake_notes"] = cast(list[str], run_inputs.values["intake_notes"]) + cast(list[str], own.pop("file_notes"))
    # It only orders the worklist, so a newer outlook is no reason for a run.
    own["at_risk"] = upstream.table(run.project, versions.current(run.project, AT_RISK.domain), AT_RISK)
    own["cash_version"] = cash = run_inputs.upstream_versions.get(BANK_RECEIPTS.domain)
    own["bank_receipts"] = upstream.table(run.project, cash, BANK_RECEIPTS)
    own["mailbox_trouble"] = mailbox_trouble
    complaints = cast(pl.DataFrame, run_inputs.values.pop("complaints"))
    own["do_not_contact_rows"] = pl.concat([parsed.tables["do_not_contact"], complaints])
    own["lifecycle"] = Copier(run.project)
    return replace(run_inputs, values=run_inputs.values | own, unlisted=index.passed_over), Terms(parsed, policy)
