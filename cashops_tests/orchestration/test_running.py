"""Runs through Dagster, and the sensor that starts them."""

import json
import time
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest

from cashops.core import locks, settings
from cashops.domains.cash.pipeline import PIPELINE
from cashops.engine import running
from cashops.engine.builder import Builder
from cashops.engine.pipeline import PUBLISHED
from cashops.orchestration import sensors, specs
from cashops.orchestration.assembly import definitions_for
from cashops.orchestration.resources import CAUSE_TAG, REUSE_TAG

HEADER = "unique_id,post_date,amount,gl_account"
MONTHLY = "select parameter, amount from cash.cashflow_monthly"


class Daemon:
    def __init__(self, books, instance):
        self.definitions, self.instance, self.cursor = definitions_for(books.project.root), instance, None

    def tick(self):
        resources = {"project": self.definitions.resources["project"]}
        context = dg.build_sensor_context(self.instance, self.cursor, resources=resources, definitions=self.definitions)
        with context:
            result = self.definitions.resolve_sensor_def("cash_changes").evaluate_tick(context)
        self.cursor = result.cursor
        return result.run_requests[0] if result.run_requests else None

    def materialise(self, assets=None, tags=None):
        return self.definitions.resolve_implicit_global_asset_job_def().execute_in_process(
            instance=self.instance,
            asset_selection=assets,
            tags=tags,
            run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
            raise_on_error=False,
        )


@pytest.fixture
def daemon(books, monkeypatch):
    monkeypatch.setattr(sensors, "WATCH_SECONDS", 0)
    monkeypatch.setattr(sensors, "SECOND_LOOK_SECONDS", 0)
    books.as_of = settings.load(books.project).today(datetime.now(UTC))
    books.map(Sales="4000 operating")
    with dg.DagsterInstance.ephemeral() as instance:
        yield Daemon(books, instance)


@pytest.fixture
def settled(books, daemon):
    assert daemon.tick() is None
    books.drop(HEADER, "a,2024-01-31,500,4000")
    assert daemon.tick()
    books.publish()
    assert daemon.tick() is None
    return books


def keys(*names):
    return [dg.AssetKey(["cash", name]) for name in names]


def test_a_rule_edit_runs_what_it_reaches_and_publishes(settled, daemon):
    settled.map(Fees="4000 operating")
    request = daemon.tick()
    assert keys("merged_transactions")[0] not in request.asset_selection
    assert daemon.materialise(request.asset_selection, {REUSE_TAG: "true"}).success
    assert settled.published(MONTHLY) == [("Fees", 500)]
    assert daemon.tick() is None


def test_an_edit_that_is_undone_runs_again(settled, daemon):
    for name in ("Fees", "Sales", "Fees"):
        settled.map(**{name: "4000 operating"})
        assert daemon.tick()
        settled.publish()
        assert daemon.tick() is None


def test_a_new_day_runs(settled, daemon):
    settled.as_of -= timedelta(1)
    settled.publish()
    assert daemon.tick()


def test_refused_input_waits_for_a_change(settled, daemon):
    bad = settled.drop(HEADER, "b,2024-01-31,five,4000", name="b.csv")
    assert daemon.tick()
    assert settled.attempt().failure
    assert daemon.tick() is None
    bad.unlink()
    assert daemon.tick()


def test_a_crash_is_tried_again_later_and_later(settled, daemon):
    def wait(seconds):
        cursor = json.loads(daemon.cursor)
        daemon.cursor = json.dumps(cursor | {"at": cursor["at"] - seconds})

    settled.map(Fees="4000 operating")
    assert daemon.tick()
    wait(0)
    assert daemon.tick() is None
    for pause in (sensors.FIRST_RETRY_SECONDS, 2 * sensors.FIRST_RETRY_SECONDS):
        wait(pause / 2)
        assert daemon.tick() is None
        wait(pause / 2)
        assert daemon.tick()


def test_a_clock_that_is_set_back_delays_no_retry(settled, daemon):
    settled.map(Fees="4000 operating")
    assert daemon.tick()
    daemon.cursor = json.dumps(json.loads(daemon.cursor) | {"at": time.time() + 86_400})
    assert daemon.tick()


def test_a_started_run_whose_lock_is_free_is_failed_and_run_again(settled, daemon, monkeypatch):
    run = daemon.instance.add_run(dg.DagsterRun(job_name="cash", status=dg.DagsterRunStatus.STARTED))
    settled.map(Fees="4000 operating")
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    with locks.holding(settled.project, "cash"):
        assert daemon.tick() is None
    assert daemon.tick()
    assert daemon.instance.get_run_by_id(run.run_id).status == dg.DagsterRunStatus.FAILURE


def test_any_table_can_be_rematerialised_and_only_a_whole_is_published(settled, daemon):
    settled.map(Fees="4000 operating")
    result = daemon.materialise(keys("parameters", "rules"))
    assert [event.asset_key for event in result.get_asset_materialization_events()] == keys("parameters", "rules")
    assert not daemon.materialise(keys(PUBLISHED)).success
    assert settled.published(MONTHLY) == [("Sales", 500)]
    assert daemon.materialise(keys(*PIPELINE.assets)).success
    assert settled.published(MONTHLY) == [("Fees", 500)]


def test_a_failed_check_shows_in_dagster_with_its_sentence(settled, daemon):
    settled.drop("unique_id,post_date,amount,currency", "b,2024-01-31,5,EUR", name="b.csv")
    result = daemon.materialise(keys(*PIPELINE.assets))
    [failed] = [each for each in result.get_asset_check_evaluations() if not each.passed]
    assert (result.success, failed.check_name) == (False, "every_currency_has_a_rate")
    assert (failed.metadata["problems"].value, "b.csv, row 2" in failed.metadata["details"].value) == (1, True)


def test_a_table_is_told_of_before_the_next_is_made(settled, daemon, monkeypatch):
    build, told = Builder.build, {}

    def watched(builder, name, **more):
        told[name] = bool(daemon.instance.get_latest_materialization_event(keys("cashflow_daily")[0]))
        return build(builder, name, **more)

    monkeypatch.setattr(Builder, "build", watched)
    settled.settings("opening_balance: {date: 2024-01-01, amount: 70}")
    result = daemon.materialise(keys(*PIPELINE.assets))
    assert (told["cashflow_daily"], told["cashflow_monthly"]) == (False, True)
    facts = {e.asset_key.path[-1]: e.materialization.metadata for e in result.get_asset_materialization_events()}
    assert (facts["cash_position_monthly"]["closing cash"].value, facts["mapping_queue"]["unmatched share"].value) == (
        570,
        0,
    )
    assert facts["cashflow_daily"]["seconds"].value > 0


def test_a_run_says_what_caused_it_and_observes_what_changed(settled, daemon):
    settled.map(Fees="4000 operating")
    settled.drop(HEADER, "b,2024-01-31,5,4000", name="b.csv")
    request = daemon.tick()
    assert request.tags[CAUSE_TAG] == "the rules have changed, the inbox has changed"
    result = daemon.materialise(keys(*PIPELINE.assets), {REUSE_TAG: "true"})
    seen = {event.asset_key.to_user_string() for event in result.get_asset_observation_events()}
    assert seen == {"rules/cash/rules", "rules/cash/parameters", "inbox/cash/transactions"}


def test_a_crash_names_its_table_and_its_file(settled, daemon, monkeypatch):
    step = PIPELINE.steps["cashflow_monthly"]
    monkeypatch.setitem(PIPELINE.steps, "cashflow_monthly", replace(step, sql=f"select nothing from ({step.sql})"))
    [failure] = daemon.materialise(keys(*PIPELINE.assets)).get_step_failure_events()
    assert "cash.cashflow_monthly (cash/statement/cashflow_monthly.sql)" in failure.event_specific_data.error.message


def test_materialising_everything_runs_each_domain_after_those_that_it_reads(books, daemon):
    books.drop(HEADER, "a,2024-01-31,500,4000")
    result = daemon.materialise()
    order = [event.asset_key.to_user_string() for event in result.get_asset_materialization_events()]
    wanted = ["connectors/fetched", "cash/published", "outlook/published", "cash/republished"]
    assert (result.success, [name for name in order if name in wanted]) == (True, wanted)


def test_the_check_that_the_rules_are_reflected_fails_after_an_edit_in_mid_run(settled, daemon, monkeypatch):
    publish = running.publishing.publish

    def edited_meanwhile(*arguments, **more):
        settled.map(Fees="4000 operating")
        return publish(*arguments, **more)

    monkeypatch.setattr(running.publishing, "publish", edited_meanwhile)
    checks = daemon.materialise(keys(PUBLISHED)).get_asset_check_evaluations()
    assert [check.check_name for check in checks if not check.passed] == [specs.REFLECTS_RULES]


def test_check_builds_a_scratch_copy_and_leaves_the_project_alone(books, cashops):
    books.drop(HEADER, "a,2024-01-31,500,4000")
    assert "none failed" in cashops("check", "--as-of", date(2024, 2, 1)).out
    assert (books.version, books.project.bronze.exists()) == (None, False)
    books.rules("r1,GL_EXACT,4000,,,,Sails")
    assert "Sails" in cashops("check", status=1).err
