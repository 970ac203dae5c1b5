"""What keeps a long-running project within its memory, threads and disk, and its processes alive."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import dagster as dg
import pytest

from cashops.cli import supervising
from cashops.core import locks, run_slots
from cashops.orchestration import history, launching
from cashops.orchestration.assembly import definitions_for
from cashops_tests.servers import wait_until


def take(project, work):
    with run_slots.acquire(project, work) as threads:
        return threads


def test_a_run_waits_for_room_but_collections_never_does(books):
    books.write("rules/settings.yaml", "runs_at_once: 3", "threads: 12", "memory_budget: 99GB")
    with ThreadPoolExecutor() as pool, ExitStack() as busy:
        shares = [busy.enter_context(run_slots.acquire(books.project, work)) for work in ("cash", "counterparties")]
        assert (shares, take(books.project, "collections")) == ([None, 6], None)
        waiting = [pool.submit(take, books.project, work) for work in ("outlook", "cash_training")]
        assert not wait(waiting, 0.3).done
        busy.close()
        assert not wait(waiting, 30).not_done


def test_a_run_waits_for_memory_with_that_of_collections_set_aside(books, monkeypatch):
    books.write("rules/settings.yaml", "memory_budget: 10GB")
    for work, gigabytes in (("collections", 3), ("cash", 4), ("counterparties", 12), ("outlook", 2), ("cash", 1)):
        monkeypatch.setattr(run_slots, "own_peak", lambda used=gigabytes: used * 10**9)
        take(books.project, work)
    with ThreadPoolExecutor() as pool:
        for busy, fitting, too_large in (
            ("cash", "outlook", "counterparties"),
            ("counterparties", "collections", "cash"),
        ):
            with run_slots.acquire(books.project, busy):
                assert wait([pool.submit(take, books.project, fitting)], 30).done
                waiting = pool.submit(take, books.project, too_large)
                assert not wait([waiting], 0.3).done
            assert wait([waiting], 30).done
        # 3 + 4 + 2 would fit, and so would 4 + 2 + 2 without collections.
        with run_slots.acquire(books.project, "cash"), run_slots.acquire(books.project, "outlook"):
            waiting = pool.submit(take, books.project, "cash_training")
            assert not wait([waiting], 0.3).done


def test_training_takes_neither_an_edits_place_nor_its_threads(books):
    books.write("rules/settings.yaml", "runs_at_once: 3", "threads: 12", "memory_budget: 99GB")
    with locks.holding(books.project, "cash_training"), run_slots.acquire(books.project, "cash_training"):
        assert take(books.project, "cash") is None
        with run_slots.acquire(books.project, "collections"):
            assert take(books.project, "cash") == 6
    assert run_slots.environment(books.project) == {"POLARS_MAX_THREADS": "12", "OMP_NUM_THREADS": "12"}


def test_old_runs_leave_nothing_behind_and_a_quiet_job_keeps_its_own(books):
    @dg.asset(check_specs=[dg.AssetCheckSpec("holds", asset="thing")])
    def thing():
        return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])

    books.write("rules/settings.yaml", "dagster_runs_kept: 1")
    with launching.open_instance(books.project) as instance:
        quiet, older, old, new = (
            dg.Definitions([thing], jobs=[dg.define_asset_job(name, description=release)])
            .resolve_job_def(name)
            .execute_in_process(instance=instance)
            .run_id
            for name, release in (("quiet", "1"), ("busy", "1"), ("busy", "2"), ("busy", "2"))
        )
        snapshots = [instance.get_run_by_id(each).job_snapshot_id for each in (older, old)]
        assert list(books.project.dagster_home.rglob(f"{old}*"))
        history.trim(instance, books.project, ["quiet", "busy"])
        results = instance.event_log_storage.get_asset_check_execution_history(*thing.check_keys, limit=9)
        assert instance.get_run_ids() == [result.run_id for result in results] == [new, quiet]
        assert list(map(instance.has_job_snapshot, snapshots)) == [False, True]
    assert list(books.project.dagster_home.rglob(f"{old}*")) == []


def test_a_child_that_keeps_dying_is_started_again_and_its_log_stays_small(books, monkeypatch, capsys):
    monkeypatch.setattr(supervising, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(supervising, "LARGEST_LOG_BYTES", 150)
    books.project.dagster_home.mkdir()
    child, seen = supervising.Child(books.project, "daemon", sys.executable, "-S", "-c", "print('x' * 99)"), set()
    wait_until(lambda: child.tend() or seen.add(child.process.pid) or len(seen) == 5)
    child.stop()
    sizes = {path.name: path.stat().st_size for path in books.project.data.glob("logs/daemon*")}
    assert sizes["daemon.old.log"] == 200 > sizes["daemon.log"]
    assert capsys.readouterr().err.count("The daemon stopped") == 4


def test_the_sensor_trims_only_our_own_jobs_and_only_under_up(books):
    books.write("rules/settings.yaml", "dagster_runs_kept: 1")
    definitions = definitions_for(books.project.root)
    with launching.open_instance(books.project) as instance:
        for name in ("cash", "theirs") * 2:
            instance.add_run(dg.DagsterRun(name, status=dg.DagsterRunStatus.SUCCESS))

        def kept():
            with dg.build_sensor_context(instance, resources={"project": definitions.resources["project"]}) as context:
                definitions.resolve_sensor_def("history_trimming").evaluate_tick(context)
            return sorted(run.job_name for run in instance.get_runs())

        assert kept() == ["cash", "cash", "theirs", "theirs"]
        with locks.holding(books.project, "up"):
            assert kept() == ["cash", "theirs", "theirs"]


def test_signals_that_come_together_interrupt_once(monkeypatch):
    handlers = {}
    monkeypatch.setattr(supervising.signal, "signal", handlers.__setitem__)
    monkeypatch.setattr(supervising, "ONE_SIGNAL_SECONDS", 3600)
    supervising.interrupt_on_signals()
    first, *others = handlers.values()
    with pytest.raises(KeyboardInterrupt):
        first()
    assert [other() for other in others] == [None, None]
