"""A run works only on new files and a few others, and finds what it would have found by going through them all."""

import json
import shutil

import polars as pl

from cashops.access import retraction
from cashops.core import operations
from cashops.core.records import arrivals
from cashops.domains.collections import job
from cashops.domains.collections.billing import reading
from cashops_tests.domains.collections.support import BILL

UNTIMED = (f"{BILL},op", "1,U,2024-02-01,10,U")


def read(billing):
    inputs = job.read(billing.later(minutes=1).a_run())
    assert not inputs.problems
    return inputs


def worked_on(billing):
    """The files that a run works on, whose inputs must be those of a run with no index."""
    index = reading.root(billing.project) / reading.INDEX
    inputs = read(billing)
    kept = index.read_bytes()
    index.unlink()
    afresh = read(billing)
    index.write_bytes(kept)
    for name in ("files_rows", "bills_files", "contacts_files", "intake_notes"):
        ours, theirs = inputs.values[name], afresh.values[name]
        assert ours.write_json() == theirs.write_json() if isinstance(ours, pl.DataFrame) else ours == theirs
    assert len(inputs.files) + sum(files for files, _ in inputs.unlisted.values()) == len(afresh.files)
    return [file.id for file in inputs.files]


def changes(billing, count):
    for number in range(count):
        billing.bills(f"{number},U,2024-02-01,10")


def test_a_run_passes_over_the_files_of_changes_that_it_has_seen(billing):
    billing.snapshot("bills", BILL, "1,U,2024-02-01,10")
    changes(billing, 8)
    assert worked_on(billing) == list(range(1, 10))
    changes(billing, 1)
    assert worked_on(billing) == [1, 9, 10]
    assert read(billing).unlisted == {"billing/bills": (8, 8)}


def test_a_copy_takes_the_place_of_its_original_until_that_is_retracted(billing):
    changes(billing, 1)
    billing.drop("bills/cdc", *UNTIMED, name="a.csv")
    changes(billing, 1)
    read(billing)
    billing.drop("bills/cdc", *UNTIMED, name="b.csv")
    changes(billing, 1)
    assert worked_on(billing) == [1, 2, 3, 4, 5]
    assert read(billing).values["bills_files"]["place"].to_list() == [1, 2, 3, 2, 5]
    billing.do(retraction.Retract(file="billing/bills/cdc/a.csv", reason="wrong"))
    assert worked_on(billing) == [1, 3, 4, 5]
    assert read(billing).values["bills_files"]["place"].to_list() == [1, 3, 4, 5]


def test_what_an_old_file_says_of_its_feed_is_still_said(billing):
    source = {"table": "bills", "ts_ms": 1_709_000_000_000}
    changes(billing, 1)
    billing.change("bills", f"{BILL},colour", "2,U,2024-02-01,10,red")
    billing.drop("bills/cdc", json.dumps({"op": "t", "source": source}), name="emptied.json")
    changes(billing, 2)
    read(billing)
    assert worked_on(billing) == [1, 2, 3, 5]
    notes = " ".join(read(billing).values["intake_notes"])
    assert "colour" in notes and "was emptied" in notes


def test_the_index_starts_again_when_what_it_was_made_from_is_no_longer_so(billing):
    changes(billing, 4)
    read(billing)
    assert worked_on(billing) == [1, 4]
    billing.feeds("billing/bills: {ledger: other}")
    assert worked_on(billing) == [1, 2, 3, 4]
    for each in reading.root(billing.project).iterdir():
        if each.name != reading.INDEX:
            shutil.rmtree(each) if each.is_dir() else each.unlink()
    assert worked_on(billing) == [1, 2, 3, 4]
    with operations.transaction(billing.project) as db:  # as after a restore, when other runs load the same files
        db.execute(arrivals.update().values(run_id="another"))
    assert worked_on(billing) == [1, 2, 3, 4]
