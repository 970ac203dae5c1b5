"""A million records against Splink, and a thousand more against that."""

import shutil
import sys
import time

import polars as pl

from cashops.admin import starter
from cashops.core import versions
from cashops.core.project import Project
from cashops.domains.counterparties import published
from cashops.domains.counterparties.controls import evaluation
from cashops.domains.counterparties.rules import parsing as rules
from cashops.engine.inbox import SETTLE_SECONDS
from cashops_tests.benchmarks import counterparties_data
from cashops_tests.benchmarks.forecast_data import public_data
from cashops_tests.benchmarks.measuring import CASHOPS, Cost, empty_chain, measure, median, report

RECORDS, MORE = 1_000_000, 1_000
LISTS = {"ofac": ("sdn.csv", "alt.csv", "add.csv"), "un": ("un_consolidated.xml",)}


def _drop(project, rows, name):
    for (source,), own in rows.partition_by("source", as_dict=True).items():
        folder = project.inbox / "counterparties" / source
        folder.mkdir(parents=True, exist_ok=True)
        own.drop("source", "true_entity").write_csv(folder / name)
    time.sleep(SETTLE_SECONDS)


def _quality(name, members, truth):
    both = members.join(truth, on="record_id")
    right = evaluation.pairs_within(both["counterparty_id"], both["true_entity"])
    merged, wanted = (evaluation.pairs_within(both[column]) for column in ("counterparty_id", "true_entity"))
    f1 = 2 * right / (merged + wanted)
    print(f"    {name}: precision {right / merged:.3f}, recall {right / wanted:.3f}, F1 {f1:.3f}", flush=True)


def resolve(scratch):
    project = Project(scratch / "project")
    starter.create(project)
    rows = counterparties_data.records(RECORDS + MORE)
    truth, inbox = rows.select("record_id", "true_entity"), project.inbox / "counterparties"
    _drop(project, rows.head(RECORDS), "all.csv")

    def alone(module):
        cost = measure(sys.executable, "-m", f"cashops_tests.benchmarks.{module}", inbox, scratch / module)
        return cost, pl.read_parquet(scratch / module)

    splink, clusters = alone("counterparties_splink")
    report("Splink, from files to clusters", splink)
    _quality("Splink", clusters, truth)
    report("cashops, from files to clusters", alone("counterparties_alone")[0], splink, 1)

    run = (CASHOPS, "-C", project.root, "run", "counterparties")
    whole = measure(*run)
    report("The whole run: checks, gold, history, publishing", whole, splink, 1)
    with published.connect(project, versions.current(project, "counterparties")) as con:
        _quality("cashops", con.sql("select record_id, counterparty_id from counterparties.entity_members").pl(), truth)

    empty = median(empty_chain(project, "counterparties") for _ in range(3))
    report("The empty chain", empty)
    _drop(project, rows.tail(MORE), "more.csv")
    more = measure(*run)
    report(f"{MORE:,} more records", more)
    report("That, beyond the empty chain", Cost(more.seconds - empty.seconds, more.gigabytes), whole, 0.2)

    starter.create(small := Project(scratch / "tenth"))
    _drop(small, counterparties_data.records(RECORDS // 10), "all.csv")
    tenth = measure(CASHOPS, "-C", small.root, "run", "counterparties")
    report(f"The whole run of {RECORDS // 10:,} records", tenth)
    report(f"Of {RECORDS:,}", whole, tenth)


def names(scratch):
    """Quality with less to go on."""
    project = Project(scratch)
    starter.create(project)
    chosen = rules.on_disk(project)
    rows = counterparties_data.records(20_000, seed=2)
    for title, kept in (("Names and addresses", ["address"]), ("Names alone", [])):
        text = rows.select("record_id", "legal_name", "true_entity", *kept).write_csv()
        labelled = evaluation.read(text.encode(), "labels.csv", chosen.feeds.options("counterparties"))
        [found] = (
            q for q in evaluation.evaluate(labelled, chosen) if q.threshold == chosen.resolution.thresholds.merge
        )
        figures = (found.precision, found.f1, found.recall_after_review, found.queue / len(rows))
        print(title, "precision {:.2f}, F1 {:.2f}, recall after review {:.2f}, queue {:.2f}".format(*figures))


def screening(scratch):
    """Against OFAC's list and the UN's."""
    lists = public_data() / "counterparties/screening"
    project = Project(scratch)
    starter.create(project)
    rows = counterparties_data.records(RECORDS + MORE)
    _drop(project, rows.head(RECORDS), "all.csv")
    run = (CASHOPS, "-C", project.root, "run", "counterparties")
    report(f"The whole run of {RECORDS:,} records, with no list", whole := measure(*run))
    for name, files in LISTS.items():
        (folder := project.inbox / "watchlists" / name).mkdir(parents=True)
        for file in files:
            shutil.copyfile(lists / file, folder / file)
    time.sleep(SETTLE_SECONDS)
    report("Screening them against OFAC's list and the UN's", measure(*run), whole, 1)
    _drop(project, rows.tail(MORE), "more.csv")
    report(f"{MORE:,} more records, resolved and screened", measure(*run), whole)


BENCHMARKS = (resolve, names, screening)
