"""Collections and counterparties through the API, and the classification tiers."""

import hmac
import time
from datetime import UTC, datetime, timedelta

import pytest

from cashops.core import yaml_files
from cashops.domains.collections.rules.settings import CollectionsSettings
from cashops.domains.counterparties.web import withholding
from cashops.messaging import credentials
from cashops.messaging.transports import MAILGUN_SIGNING_KEY
from cashops.web import endpoints
from cashops.web.guard import PREFIX
from cashops_tests.console.support import TARN
from cashops_tests.snapshots import assert_current

SECRETS = ("12-3456789", "123456789", "555 0100", "5550100", "Secret Owner", '"foreign"')


@pytest.fixture
def cal(firm, person):
    return person("cal", "collector")


def test_ageing_keeps_currencies_apart(cal):
    rows = cal.get("/collections/ageing")["rows"]
    assert [(row["currency"], row["overdue_amount"]) for row in rows] == [("EUR", "250.00"), ("USD", "100.00")]
    assert cal.get("/collections/accounts")["sums"] == {}
    assert cal.column("/collections/accounts", "bill_unit_id", search="umber") == ["U"]


def test_a_promise_shows_at_once_and_takes_the_call_off_the_worklist(cal):
    def calls():
        return cal.column("/collections/worklist", "bill_unit_id", filter="kind=call")

    assert "U" in calls()
    due = (datetime.now(UTC) + timedelta(5)).date().isoformat()
    assert "at most the 100.00" in cal.refusal("/collections/promise", unit="U", amount="101", due_on=due, reason="r")
    cal.post("/collections/promise", unit="U", amount="60", due_on=due, reason="rang")
    unit = cal.get("/collections/unit", unit="U")
    assert (unit["record"]["state"], unit["promise"]["amount"], unit["promise"]["made_by"]) == (
        "paused",
        "60.00",
        "cal",
    )
    assert "U" not in calls()
    assert {"Invoice", "Notice withdrawn", "Promise taken"} <= set(
        cal.column("/collections/timeline", "what", unit="U")
    )


def test_a_policy_edit_is_simulated_and_a_template_is_shown(cal):
    def preview(path, change):
        now = cal.get("/rules/file", path=path)
        return cal.post("/rules/preview", path=path, based_on=now["version"], text=change(now["text"]))

    tables = preview("collections/profiles.csv", lambda text: text.replace("0.01,1,0", "300,1,200"))["tables"]
    assert [(row["bill_unit_id"], row["effect"]) for row in list(tables.values())[1]] == [("U", "Leaves")]
    assert (
        "Subject: Kindly"
        in preview("collections/templates/reminder.txt", lambda text: text.replace("Subject:", "Subject: Kindly"))[
            "notice"
        ]
    )


@pytest.mark.parametrize(
    ("role", "domain", "content", "folder", "said"),
    [
        (
            "collector",
            "collections",
            "Invoice No,Customer,Due,Balance\n1,A,2024-01-31,7.50\n",
            "billing/bills/snapshot",
            "7.50 USD",
        ),
        ("analyst", "counterparties", "ID,Company Name,Country\n1,Acme Ltd,GB\n", "counterparties/kyc", "a new source"),
    ],
)
def test_other_domains_files_are_mapped_and_loaded(books, person, role, domain, content, folder, said):
    them = person(role)
    given = {"upload": them.upload("kyc-1.csv", content), "domain": domain}
    reading = them.post("/uploads/inspect", **given)
    assert (reading["problems"], reading["folder"], reading["counts"]["loaded"]) == ([], folder, 1)
    assert said in " ".join(reading["totals"])
    them.post("/uploads/load", **given)
    assert (books.project.inbox / folder / "kyc-1.csv").read_text() == content


def test_the_mail_webhook_needs_its_signature_and_no_login(http, monkeypatch):
    monkeypatch.setenv(MAILGUN_SIGNING_KEY, "key")
    stamp = str(int(time.time()))

    def status(key):
        signature = {
            "timestamp": stamp,
            "token": "t",
            "signature": hmac.new(key, f"{stamp}t".encode(), "sha256").hexdigest(),
        }
        return http.post("/api/v1/collections/mail-webhook", json={"signature": signature}).status_code

    assert [status(b"guess"), status(b"key"), status(b"key")] == [401, 200, 406]


def all_that_is_read(them):
    tables = [name for name in them.column("/tables", "name", limit=1000) if name.startswith("counterparties.")]
    asked = [("/table", {"name": name}) for name in tables]
    asked += [("/table", {"name": "counterparties.records", "format": "csv"}), ("/counterparties/search", {})]
    for then in ({}, {"known_on": "2026-06-01"}):
        asked += [("/counterparties/card", {"who": TARN} | then)]
        asked += [("/counterparties/card-part", {"who": TARN, "part": part} | then) for part in ("values", "owners")]
    return " ".join(them.fetch(route, **query).text for route, query in asked)


def test_restricted_values_reach_an_analyst_and_nobody_below(firm, person):
    analyst, viewer = person("analyst"), person("viewer")
    theirs = analyst.fetch("/counterparties/card", who=TARN).text
    assert all(secret in theirs for secret in ("12-3456789", "555 0100", "Secret Owner", '"foreign"'))
    seen = all_that_is_read(viewer)
    assert TARN in seen
    assert [secret for secret in SECRETS if secret in seen] == []
    for them, found in ((analyst, 1), (viewer, 0)):
        assert them.get("/counterparties/search", text="12-3456789")["total"] == found
        assert them.get("/counterparties/search", filter="pep_status=foreign")["total"] == found
    assert TARN not in person("administrator").fetch("/table", name="counterparties.records").text


def test_a_column_that_is_raised_is_withheld_wherever_it_is_spelled_out():
    listed = [("records", "address", "restricted"), ("records", "address_key", "confidential")]
    listed += [("review_queue", "explanation", "confidential"), ("review_queue", "left_name", "confidential")]
    assert withholding.above("confidential", listed) == {
        "records": {"address", "address_key"},
        "review_queue": {"explanation"},
    }


def test_a_decided_pair_leaves_the_queue_at_once_and_comes_back_when_undone(firm, person):
    analyst = person("analyst")
    first = analyst.get("/counterparties/review")
    analyst.post(
        "/counterparties/different",
        one=first["pair"]["left_counterparty_id"],
        other=first["pair"]["right_counterparty_id"],
    )
    assert analyst.get("/counterparties/review")["waiting"] == first["waiting"] - 1 == 1
    analyst.post("/counterparties/undo", decision_id=1)
    assert analyst.get("/counterparties/review") == first


def test_snapshot_of_the_api_reference(web):
    """It is also the record of who may call what, so a change of roles shows in review."""
    described, known = web.openapi(), {PREFIX + each.path: each for each in endpoints.everything()}
    lines = ["# API routes", "", "<!-- Generated from the code by `make snapshots`. -->", ""]
    lines += [
        "Each is under `/api/v1`. A *list* also takes `offset`, `limit`, `sort`, `filter` and `format`, and a *write*"
    ]
    lines += [
        "needs an `Idempotency-Key`. Arguments in bold are required. See [the console](../console.md#the-api).",
        "",
    ]
    lines += ["| Route | Kind | Role | Arguments | Does |", "| --- | --- | --- | --- | --- |"]
    for path, methods in sorted(described["paths"].items()):
        [(method, operation)], endpoint = methods.items(), known.get(path)
        fields = (
            {name: each.is_required() for name, each in endpoint.arguments.model_fields.items()} if endpoint else {}
        )
        fields = fields or {each["name"]: each["required"] for each in operation.get("parameters", ()) if not endpoint}
        doc, _, role = operation["description"].partition("\n\nRole: ")
        kind = {"listing": "list", "write": "write"}.get(endpoint and endpoint.style, "")
        arguments = ", ".join(f"**{name}**" if needed else name for name, needed in fields.items())
        cells = (
            f"`{method.upper()} {path.removeprefix(PREFIX)}`",
            kind,
            role.rstrip("."),
            arguments,
            " ".join(doc.split()),
        )
        lines.append(f"| {' | '.join(cells)} |")
    assert_current("docs/reference/api.md", "\n".join(lines) + "\n")


def test_no_password_follows_a_collector_to_another_mail_server(cal, firm, monkeypatch):
    def save(host, status=200, **more):
        form = {"transport": "smtp", "sender": "ar@example.com", "smtp": {"host": host, "username": "ar"}}
        given = {"based_on": cal.get("/collections/mail")["version"], "form": form, **more}
        return (cal.post if status == 200 else cal.refusal)("/collections/save-mail", **given)

    def secret():
        server = rules_of_mail(firm.project).smtp
        return server.host, credentials.secret_for(firm.project, "smtp", server)

    monkeypatch.setenv("CASHOPS_SMTP_PASSWORD", "the environment's")
    firm.write("rules/collections/settings.yaml", "mail: {smtp: {host: a.example, username: ar}}")
    save("a.example")
    assert secret() == ("a.example", "the environment's")
    assert "Type the password" in save("b.example", 422)
    save("b.example", smtp_password="typed")
    assert secret() == ("b.example", "typed")
    assert "Type the password" in save("c.example", 422)
    assert "Type the password" in save("a.example", 422)
    assert b"typed" not in firm.project.operations.read_bytes()


def rules_of_mail(project):
    return yaml_files.parse(CollectionsSettings, "", (project.rules / "collections/settings.yaml").read_bytes())[0].mail
