"""Whatever befalls a run, readers see a whole version, and the next run makes the tables of an undisturbed one."""

import os
import random
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import pytest

from cashops.access.actors import Actor
from cashops.admin import restoring
from cashops.core import bronze, operations, runs, versions
from cashops.core.errors import Refused
from cashops.core.project import Project
from cashops.engine import running
from cashops_tests import killing
from cashops_tests.faults import trials
from cashops_tests.faults.stories import STORIES

pytestmark = pytest.mark.faults
# FAULT_ROUNDS=100 make test-faults tries many more moments.
ROUNDS = int(os.environ.get("FAULT_ROUNDS", 1))
STAGES = [
    "before files:file_hash",  # a drop is half-way into bronze
    "after bronze:keep_file 2",
    "after arrivals:_record",  # in the transaction that admits it
    "after inputs:take_in",
    "after warehouse:_store_stamp 3",  # in a warehouse transaction
    "before warehouse:record 5",  # between a table and its checks
    "after sweeping:sweep",
    "after files:write_together 2",  # in mid-send
    "after runs:last_version",  # in the transaction that commits the run's history
    "before publishing:publish",
    "after publishing:_published 5",
    "after publishing:publish",
    "before publishing:prune",
]


def test_a_kill_at_each_stage_in_turn(trial):
    """Each run must get over the kill before to reach its own."""
    absent = {"collections": "^$", "outlook": "sweeping|write_together|files:|bronze|arrivals|inputs:"}
    for point in (each for each in STAGES if not re.search(absent.get(trial.name, "sweeping|write_together"), each)):
        killing.killed_at(point, trials.run, trial.project, trial.name)
        assert trial.readers_see_a_whole_version(), point
    trial.recovers()


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_kills_at_random_moments(trial, seed):
    chance = random.Random(seed)
    for _ in range(3):
        process = killing.started(trials.run, trial.project, trial.name)
        process.join(chance.uniform(0.05, 0.7) * trial.seconds)
        process.kill()
        process.join()
        assert trial.readers_see_a_whole_version()
    trial.recovers()


def test_runs_a_reader_and_backups_at_once(trial, tmp_path):
    processes, made = [killing.started(trials.run, trial.project, trial.name) for _ in range(2)], []
    while any(process.is_alive() for process in processes):
        assert trial.readers_see_a_whole_version()
        made.append(tmp_path / str(len(made)))
        assert restoring.back_up(trial.project, made[-1], datetime.now(UTC))[0].faults == []
    assert [process.exitcode for process in processes] == [0, 0]
    assert (trial.tables(), trials.sent(trial.project)) == (trial.after, trial.sent)
    copy, ann = Project(tmp_path / "restored"), Actor("ann", "test", frozenset())
    restoring.restore(made[len(made) // 3], copy.root, ann, datetime.now(UTC))
    assert trials.tables(copy, trial.name) in (trial.before, trial.after)


def scramble(path, start):
    content = path.read_bytes()
    path.write_bytes(content[:start] + random.Random(1).randbytes(len(content) - start))


DAMAGE = {
    "header": lambda path: scramble(path, 0),
    "blocks": lambda path: scramble(path, path.stat().st_size // 3),
    "cut short": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
}


@pytest.mark.parametrize("damage", DAMAGE if ROUNDS > 1 else ["blocks"])
@pytest.mark.parametrize("victim", ["*.duckdb", "readings/**/*.*"])
def test_a_damaged_warehouse(trial, victim, damage):
    if trial.name == "outlook" and "readings" in victim:
        pytest.skip("It has no inbox")
    paths = list((trial.project.data / "warehouse").glob(victim))
    for path in paths:
        DAMAGE[damage](path)
    assert paths
    trial.recovers()


@contextmanager
def mounted(folder, size):
    folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def small_disk(trial):
    with mounted(trial.project.root, "200m"):
        yield trial.reset().project.root / "ballast"


def test_a_disk_that_fills(trial, small_disk):
    """With more room each time, it fills at a later stage."""
    failures = []
    for kilobytes in (0, 40, 100, 200, 400, 1600) if ROUNDS == 1 else range(0, 8000, 8000 // ROUNDS):
        small_disk.unlink(missing_ok=True)
        with small_disk.open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(small_disk).free - kilobytes * 1024)
        try:
            trial.run()
        except Exception as failure:
            failures.append(failure)
        assert trial.readers_see_a_whole_version()
    small_disk.unlink()
    assert failures and not [each for each in failures if isinstance(each, Refused)], "a refusal is never retried"
    trial.recovers()


def test_a_drop_whose_copy_stalls_half_way(trial):
    """It is cut inside its last row. Runs may see that, so only what follows from the files is compared."""
    if trial.name == "outlook":
        pytest.skip("It has no inbox")
    path = trial.project.root / list(STORIES[trial.name][1])[-1]
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    with suppress(Refused):
        trial.run()
    path.write_bytes(whole)
    trial.run()
    table = {"cash": "cashflow_daily", "collections": "bill_summaries", "counterparties": "entity_members"}[trial.name]
    assert (trial.tables()[table], trials.sent(trial.project)) == (trial.after[table], trial.sent)


def test_a_rule_saved_in_mid_run_waits_for_the_next(trial, monkeypatch):
    build = running._build

    def edited(*arguments):
        for path in trial.project.rules.rglob("*.*"):
            path.write_text("half: [saved")
        return build(*arguments)

    monkeypatch.setattr(running, "_build", edited)
    trial.run()
    with suppress(Refused):
        trial.run()
    with operations.reading(trial.project) as db:
        assert runs.latest(db, trial.name).outcome == "refused"
    assert (trial.tables(), versions.numbers(trial.project, trial.name)) == (trial.after, [1, 2])


def test_what_a_killed_run_left_in_bronze_is_cleared_away(trial):
    if trial.name == "outlook":
        pytest.skip("It has no inbox")
    killing.killed_at(STAGES[0], trials.run, trial.project, trial.name)
    bronze.clear_drafts(trial.project, datetime.now(UTC))
    assert list(trial.project.bronze.rglob(".*"))
    bronze.clear_drafts(trial.project, datetime.now(UTC) + bronze.DRAFTS_KEPT)
    assert list(trial.project.bronze.rglob(".*")) == []


def test_the_command_says_that_the_disk_is_full(books, cashops):
    books.drop("post_date,amount", "2024-01-31,500")
    with mounted(books.project.dagster_home, "40k"):
        assert "disk" in cashops("run", "cash", status=1).err
