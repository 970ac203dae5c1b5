"""The commands, on the demo's data."""

import json
import re

import pytest

from cashops.cli import running
from cashops.core.project import Project
from cashops.domains.cash.demo import chart
from cashops.domains.counterparties.demo import counterparties as demo
from cashops.domains.counterparties.rules.settings import CounterpartySettings, Resolution
from cashops_tests.domains.counterparties.register import Register
from cashops_tests.snapshots import CHECKOUT, assert_current
from cashops_tests.support import TODAY, Books
from cashops_tests.test_docs import setting_names


@pytest.fixture
def listed(cashops):
    def call(columns, *arguments):
        found = json.loads(cashops(*arguments, "--format", "json").out)
        return [tuple(row[name] for name in columns.split()) for row in found]

    return call


def test_snapshot_of_the_demo_through_its_commands(register, cashops, listed, monkeypatch, tmp_path):
    for name, text in demo.RULES.items():
        register.write(f"rules/{name}", text)
    demo.write(register.project.inbox, register.project.inbox, TODAY, seed=1, known=chart.firms())
    version = register.publish(TODAY.isoformat()).version
    assert set(version.warnings) == {"identifiers_join_related_names", "no_hit_is_open"}
    assert min(version.tables[name].rows for name in ("beneficial_owners", "accounts", "alerts", "control_findings"))
    # If this changes, so must TRANSFORM_VERSION.
    masters = (
        "select split_part(transform_version, '+', 1) as version, counterparty_id, legal_name, risk_rating, records"
    )
    masters += " from counterparties.counterparties order by counterparty_id"
    assert_current("cashops_tests/domains/counterparties/demo.csv", cashops("query", masters, "--format", "csv").out)

    card = cashops("explain", "Tallow Marine Limited").out
    for words in (
        "counterparties/kyc/kyc-full.csv",
        "same registration number",
        "Demov",
        "through a cycle",
        version.run_id,
    ):
        assert words in card
    then = cashops("explain", "erp/V20025", "--as-known-on", TODAY).out
    assert "counterparties/kyc/kyc-full.csv" in then and "Why they are one" not in then
    assert "Several counterparties fit" in cashops("explain", "Northpoint", status=1).err
    assert listed("records", "counterparties", "find", "ветер северный") == [(2,)]
    assert listed("owner_name percent", "counterparties", "owners", "kyc/K-503") == [("Demov, Ilya", 100)]

    abroad = ("--residence", "non-resident", "--risk", "high")
    shared = listed("link", "counterparties", "shared", *abroad)
    assert set(shared) == {("owner",), ("director",), ("address",), ("correspondent_bank",)}
    moved = listed("legal_name amount", "counterparties", "continued", *abroad, "--min-amount", "600,000")
    assert moved == [("Tallow Marine Limited", "690000.00")]
    assert listed("new_value", "counterparties", "changed") == [("TM GLOBAL SUPPLY LTD",), ("low",)]

    queue = listed("left_counterparty_id right_counterparty_id", "counterparties", "review")
    cashops("--user", "Ana", "counterparties", "different", *queue[0])
    assert listed("left_counterparty_id right_counterparty_id", "counterparties", "review") == queue[1:]
    cashops("counterparties", "undo", 1, "--reason", "Wrong pair")
    assert "already undone" in cashops("counterparties", "undo", 1, status=1).err
    assert listed("verdict decided_by", "counterparties", "decisions") == [("different", "Ana")]

    grouped = {each for (each,) in listed("counterparty_id", "counterparties", "groups")}
    assert grouped <= {each for pair in queue for each in pair}
    assert "other_address" in cashops("counterparties", "fit").out

    cashops("counterparties", "pin")
    assert listed("n", "query", "select count(*) n from counterparties.alerts", "--run", version.run_id[:8]) == [(2,)]

    def controls():
        return dict(listed("number status", "controls"))

    assert (len(controls()), controls()[3], controls()[5], controls()[14]) == (14, "not met", "met", "needs sign-off")
    labels = register.write("labels.csv", "record_id,legal_name,true_entity", "1,Alder Ltd,a", "2,ALDER,a")
    assert (0.85, 1, 1) in listed("threshold precision recall", "evaluate", labels)
    assert controls()[3] == "needs sign-off"
    cashops("controls", "--sign", 3, "--reason", "A fair sample")
    assert controls()[3] == "met"

    def launch(scratch: Project, *_):
        Register(Books(scratch.root)).publish(TODAY.isoformat())

    monkeypatch.setattr(running, "launch", launch)
    (tmp_path / "draft").mkdir()
    (tmp_path / "draft/resolution.yaml").write_text("identifiers: [ein]")
    effects = listed("effect after", "counterparties", "preview", "--rules", tmp_path / "draft")
    assert any(effect == "split" and "TM GLOBAL SUPPLY" in after for effect, after in effects)
    assert register.version == version
    register.rules("resolution.yaml", "identifiers: [ein]")
    assert (controls()[2], controls()[3]) == ("not met", "not met")


@pytest.mark.parametrize("model", [CounterpartySettings, Resolution])
def test_every_setting_is_documented(model):
    pages = "".join((CHECKOUT / "docs" / name).read_text() for name in ("counterparties.md", "matching.md"))
    assert set(setting_names(model)) <= set(re.findall(r"\w+", pages))


def test_the_checkouts_rules_are_the_demos():
    assert {name: (CHECKOUT / "rules" / name).read_text() for name in demo.RULES} == demo.RULES
