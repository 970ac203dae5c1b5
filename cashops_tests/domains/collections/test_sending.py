"""The outbox, its transports and its guards."""

import hmac
import json
import ssl
import subprocess
import sys
from datetime import UTC, datetime
from http import HTTPStatus

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from cashops.core import operations
from cashops.domains.collections.actions import decisions
from cashops.domains.collections.lifecycle.casework import working
from cashops.domains.collections.outbox import receipts, sending
from cashops.domains.connectors.records import gaps
from cashops.messaging import mail, refusals, transports
from cashops_tests.domains.collections.servers import HANG_UP, Mailbox, web_service
from cashops_tests.domains.collections.support import BILL
from cashops_tests.snapshots import CHECKOUT

pytestmark = pytest.mark.integration

SENDER = "sender: Zoë's Shop <ar@example.com>"


def use_smtp(billing, mailbox, *more, security="security: none"):
    server = f"smtp: {{host: localhost, port: {mailbox.port}, {security}}}"
    billing.settings(f"mail: {{transport: smtp, {SENDER}, attempts: 3, {server}}}", *more)


@pytest.fixture
def mailbox(billing):
    with Mailbox().serving() as mailbox:
        use_smtp(billing, mailbox)
        yield mailbox


@pytest.fixture
def mailgun(billing, monkeypatch):
    monkeypatch.setenv("CASHOPS_MAILGUN_API_KEY", "key")
    monkeypatch.setenv("CASHOPS_MAILGUN_SIGNING_KEY", "test-signing-key")
    with web_service() as service:
        account = f"mailgun: {{domain: mg.example.com, base_url: '{service.url}'}}"
        billing.settings(f"mail: {{transport: mailgun, {SENDER}, {account}}}", "guards: {quiet_hours: off}")
        yield service


def waiting(billing):
    return billing.said("nothing_stops_sending")


def test_smtp_with_tls_and_a_password_keeps_a_customers_text_as_text(billing, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    billing.rule(
        "templates/reminder.txt", "Subject: For {{ account_name }}", "", ".", "{{ account_name }} owes {{ amount }}"
    )
    billing.change("accounts", "account_id,name", 'U,"Müller {{ 7 }}\nBcc: x@example.com"')
    billing.customer()

    def log_in(*arguments):
        return AuthResult(success=arguments[-1].password == b"secret")

    with Mailbox().serving(tls_context=context, auth_required=True, authenticator=log_in) as mailbox:
        use_smtp(billing, mailbox, security="username: ar")
        assert "1 notice must wait: the environment variable CASHOPS_SMTP_PASSWORD is not set" in waiting(billing)
        monkeypatch.setenv("CASHOPS_SMTP_PASSWORD", "secret")
        billing.run()
    [(recipients, message)] = mailbox.received
    assert (recipients, message["Subject"]) == (["u@example.com"], "For Müller {{ 7 }} Bcc: x@example.com")
    assert message.get_body(["plain"]).get_content().splitlines() == [
        ".",
        "Müller {{ 7 }} Bcc: x@example.com owes 100.00",
    ]


def test_a_clear_failure_is_retried_later_each_time_and_then_put_to_a_person(billing, mailbox):
    mailbox.answers = ["451 Try later"] * 3
    billing.customer()
    attempts = []
    for seconds in (0, 30, 50, 100, 50):
        attempts += billing.later(seconds=seconds).run().stored("select attempts from collection_messages")
    assert (attempts, billing.tasks) == ([1, 1, 2, 2, 3], ["failure"])
    assert "1 message failed" in billing.said("no_message_is_stuck")
    billing.do(decisions.Retry(unit="U", reason="the server is mended"))
    assert (billing.run().steps[0], len(mailbox.received)) == ("completed", 1)


@pytest.mark.parametrize(("was_sent", "copies"), [(True, 1), (False, 2)])
def test_an_unknown_outcome_is_put_to_a_person_and_never_resent_blindly(billing, mailbox, was_sent, copies):
    mailbox.answers = [HANG_UP]
    billing.customer()
    billing.run().run("2024-03-06")
    assert (len(mailbox.received), billing.tasks) == (1, ["unknown_outcome"])
    billing.do(decisions.Settle(message_id=1, reason="looked in the server's log", was_sent=was_sent))
    assert (billing.run().steps[0], len(mailbox.received), billing.tasks) == ("completed", copies, [])


def test_a_bounce_or_missing_address_makes_a_task_and_permits_no_sanction(billing, mailbox):
    use_smtp(billing, mailbox, "guards: {quiet_hours: off}")
    billing.ladder("0 email", "10 suspend")
    billing.customer(unit="gone")
    billing.bills("2,unknown,2024-03-04,50")
    billing.run().run("2024-04-02")
    assert (billing.tasks, billing.messages) == (["address", "address"], [("notice", "bounced")])
    billing.change("contacts", "contact_id,account_id,email", "Cgone,gone,new@example.com")
    assert billing.run().steps == ["completed", "scheduled", "blocked", "scheduled"]


@pytest.mark.parametrize(
    ("fault", "answer"),
    [
        ("OURS", "550 relay not permitted"),
        ("OURS", "553 5.1.8 <ar@example.com>: Domain not found"),
        ("OURS", "550 5.4.5 Daily user sending quota exceeded"),
        ("OURS", "550 5.1.0 <ar@example.com>: Sender address rejected: User unknown"),
        ("OURS", "553 sorry, that domain isn't in my list of allowed rcpthosts"),
        ("OURS", "550 Your IP 10.5.1.1 is on a blacklist"),
        ("OURS", "554 5.7.1 <u@example.com>: Recipient address rejected: Access denied"),
        ("OURS", "550 Your account is disabled"),
        ("OURS", "550 Sending domain not found"),
        ("OURS", "550 Return-path address invalid"),
        ("OURS", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException"),
        ("OURS", "530 Must issue a STARTTLS command first"),
        (
            "ADDRESS",
            "550 5.1.1 <sender@example.com>: Recipient address rejected: User unknown in relay recipient table",
        ),
        ("ADDRESS", "550 5.4.1 Recipient address rejected: Access denied"),
        ("ADDRESS", "556 5.1.10 Null MX"),
        ("ADDRESS", "550 Requested action not taken: mailbox unavailable"),
        ("ADDRESS", "550 No such user here"),
        ("UNCLEAR", "550 Denied"),
        ("UNCLEAR", "450 4.1.1 Unverified address"),
    ],
)
def test_only_a_refusal_that_blames_the_address_is_a_bounce(fault, answer):
    assert refusals.fault(int(answer[:3]), answer[4:]).name == fault


@pytest.mark.parametrize("stage", ["recipient", "data"])
def test_our_own_outage_holds_the_rest_and_is_tried_again(billing, mailbox, stage):
    answer = "550 5.4.5 Daily user sending quota exceeded"
    mailbox.refusal, mailbox.answers = (answer, []) if stage == "recipient" else (None, [answer])
    billing.customer()
    billing.customer(unit="V")
    assert billing.run().stored("select state, attempts from collection_messages order by message_id") == [
        ("queued", 1),
        ("queued", 0),
    ]
    mailbox.refusal = None
    assert (billing.later(minutes=2).run().tasks, len(mailbox.received)) == ([], 2)


@pytest.mark.parametrize(
    ("status", "state", "task"),
    [
        ({"message": "5.1.1 Gone"}, "bounced", "address"),
        ("?", "bounced", "address"),
        ({"message": "5.7.26 DMARC"}, "failed", "failure"),
    ],
)
def test_a_notice_that_comes_back_after_delivery_permits_no_sanction(billing, mailgun, status, state, task):
    billing.ladder("0 email", "3 suspend")
    billing.customer()
    billing.run()
    ours = {"user-variables": {"cashops": mailgun.received[0]["v:cashops"]}}
    mailgun.events = [ours | {"event": "delivered"}]
    assert billing.later(minutes=15).run().messages == [("notice", "delivered")]
    mailgun.events = [ours | {"event": "failed", "severity": "permanent", "delivery-status": status}]
    assert billing.run("2024-03-08").messages == [("notice", state), ("suspend", "withdrawn")]
    assert billing.tasks == [task, "confirm"]


def test_a_guard_on_days_can_be_switched_off(billing):
    billing.settings("guards: {days: off}")
    billing.customer()
    assert len(billing.run("2024-03-09").notices) == 1


def test_nothing_is_sent_while_a_connector_of_bills_has_lost_rows(billing):
    source = "sql: {url: 'sqlite:///erp.db', table: bills}"
    billing.write("rules/connectors.yaml", f"erp: {{feed: billing/bills/snapshot, schedule: never, {source}}}")
    billing.customer()
    with operations.transaction(billing.project) as db:
        db.execute(
            gaps.insert().values(connector="erp", kind="lost", detail="Offsets were dropped.", opened_at=billing.now)
        )
    assert "1 notice must wait: the connector erp is failing, or has lost rows" in waiting(billing)
    with operations.transaction(billing.project) as db:
        db.execute(gaps.update().values(closed_at=billing.now))
    assert len(billing.later(minutes=11).run().notices) == 1


def test_a_draft_that_cannot_be_put_aside_is_a_task(billing):
    billing.customer()
    billing.run().bills("U1,U,2024-03-04,0")
    billing.write("data/outbox/do-not-send", "a file where the folder belongs")
    assert billing.run().stored("select summary from collection_tasks")[0].startswith("Move action-1.eml from")


def test_mail_keeps_to_the_sending_hours_and_stops_when_the_feed_is_quiet(billing, mailbox):
    billing.customer(due="2024-03-07")
    assert "the sending hours begin on Monday at 08:00" in waiting(billing.on("2024-03-08", "18:00"))
    assert [str(at)[:16] for at in billing.stored("select at from wakeups")] == ["2024-03-11 08:00"]
    assert "no invoices have come since 2024-03-08 18:00" in waiting(billing.on("2024-03-13", "08:00"))
    assert mailbox.received == []
    billing.bills("9,V,2024-05-01,1")
    assert (waiting(billing), len(mailbox.received)) == ("", 1)


def test_the_frequency_cap_and_the_do_not_contact_list(billing):
    billing.settings("guards: {notices_per_week: 2}")
    billing.rule("do_not_contact.csv", "Kept by Legal", "", "email", "@Example.org")
    billing.snapshot("contacts", "contact_id,account_id,email", "1,A,a@example.com", "2,B,b@example.org")
    billing.snapshot("bill_units", "bill_unit_id,account_id", "1,A", "2,A", "3,A", "4,B")
    billing.snapshot("bills", BILL, *(f"{n},{n},2024-03-04,10" for n in "1234"))
    assert [len(billing.run(day).notices) for day in ("2024-03-05", "2024-03-11", "2024-03-12")] == [2, 2, 3]


def test_an_unusually_large_batch_waits_for_approval(billing):
    billing.settings("guards: {notices_per_day: 2}")
    for unit in "ABC":
        billing.customer(unit=unit)
    assert "3 notices must wait: the batch is unusually large, and needs approval (`cashops approve 1`)" in waiting(
        billing
    )
    billing.decide(approve=False)
    assert (billing.run().requests, billing.notices) == ([], [])
    billing.run("2024-03-06").decide()
    assert len(billing.run().notices) == 3


@pytest.mark.parametrize(("amount", "notices"), [(0, 0), (60, 1)])
def test_nothing_is_sent_past_a_file_that_arrives_during_the_run(billing, amount, notices):
    billing.customer()
    builder = billing.made("eligibility")
    billing.bills(f"U1,U,2024-03-04,{amount}")
    billing._builder = builder
    assert "is not loaded, and may hold a payment" in waiting(billing)
    assert billing.notices == []
    # A feed that never pauses must not hold it for ever.
    billing._builder = None
    builder = billing.made("eligibility")
    billing.bills("9,V,2024-05-01,1")
    billing._builder = builder
    billing.made("monitor_log")
    assert [each["Subject"] for each in billing.notices] == ["Reminder: 60.00 USD is overdue"] * notices


@pytest.mark.parametrize("dies_in", [(mail.Outbox, "send_together"), (sending.Sender, "_settle")])
def test_after_a_crash_an_eml_files_outcome_is_known(billing, monkeypatch, dies_in):
    billing.customer()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(*dies_in, lambda *_: 1 / 0)
        billing.run()
    assert billing.messages == [("notice", "sending")]
    billing.run().later(minutes=2).run()
    assert (billing.messages, len(billing.notices), billing.tasks) == ([("notice", "sent")], 1, [])


def test_mailgun_is_polled_for_receipts_and_for_an_unknown_outcome(billing, mailgun):
    mailgun.statuses = [200, 400, 429, 500]
    for unit in "ABC":
        billing.customer(unit=unit)
    billing.run().later(minutes=2).run()
    assert [state for _, state in billing.messages] == ["sent", "failed", "unknown"]
    assert mailgun.received[0].keys() == {"from", "to", "subject", "text", "html", "v:cashops"}
    first, third = ({"user-variables": json.dumps({"cashops": form["v:cashops"]})} for form in mailgun.received)
    bounce = {"event": "failed", "severity": "permanent", "delivery-status": {"message": "No such user"}}
    mailgun.events = [{"event": "delivered"}] * 150 + [first | bounce, third | {"event": "delivered"}]
    assert [state for _, state in billing.later(minutes=15).run().messages] == ["bounced", "failed", "delivered"]
    assert (len(mailgun.received), billing.tasks) == (2, ["failure", "address"])
    notified = billing.stored("select cast(notified_on as text) from collection_records order by record_id")
    assert notified == [None, None, "2024-03-05"]


def test_mailgun_is_given_the_copies_and_the_attachments(billing, mailgun):
    billing.customer()
    billing.change("contacts", "contact_id,account_id,email,copy", "2,U,b@example.com,cc", "3,U,c@example.com,cc")
    invoice = billing.drop("invoices", "%PDF-1.4", "%%EOF", name="U1.pdf")
    content = invoice.read_bytes()
    billing.run()
    [form] = mailgun.received
    assert (form["to"], form["cc"]) == ("u@example.com", "b@example.com, c@example.com")
    assert form["attachment"] == [("U1.pdf", content)] and "100.00" in form["html"]


def test_the_webhook_needs_a_fresh_signature_and_takes_it_once(billing, mailgun):
    billing.customer()
    billing.run()
    signature = {"timestamp": "1700000000", "token": "a" * 50}
    signature["signature"] = "fba02b5dc7e0ed59317d3f7fa9c5a1e7b6565a72c562a6f5b640507ae4d77fa5"
    event = {"event": "delivered", "user-variables": {"cashops": mailgun.received[0]["v:cashops"]}}

    def call(signature, event=event, at=1_700_000_060):
        body = json.dumps({"signature": signature, "event-data": event}).encode()
        return receipts.handle_webhook(billing.project, body, datetime.fromtimestamp(at, UTC))

    assert receipts.handle_webhook(billing.project, b"\xff", billing.now) == HTTPStatus.UNAUTHORIZED
    assert [call(signature | {"token": "b"}), call(signature | {"signature": "é"}), call(None)] == [401] * 3
    assert (call(signature, at=1_800_000_000), billing.messages) == (406, [("notice", "sent")])
    assert (call(signature), call(signature, event | {"event": "rejected"})) == (200, 406)
    assert billing.messages == [("notice", "delivered")]


def test_a_hand_off_by_webhook_is_signed_and_a_restoration_is_tried_until_it_goes(billing, monkeypatch):
    monkeypatch.setenv("CASHOPS_HANDOFF_SECRET", "shared")
    billing.ladder("0 email", "10 suspend")
    billing.customer()
    with web_service() as service:
        billing.settings(f"handoffs: {{transport: webhook, url: '{service.url}/billing'}}")
        billing.run().do(decisions.Confirm(unit="U", reason="posted"))
        service.statuses = [503, 503]
        billing.run("2024-03-15").bills("U1,U,2024-03-04,0")
        billing.run().later(minutes=2).run()
    assert billing.messages[1:] == [("suspend", "unknown"), ("restore", "sent")]
    assert [json.loads(body)["action"] for _, body in service.calls] == ["suspend", "restore", "restore"]
    for headers, body in service.calls:
        signed = f"{headers['Cashops-Timestamp']}.".encode() + body
        assert headers["Cashops-Signature"] == hmac.new(b"shared", signed, "sha256").hexdigest()


RACER = """
import sys
from pathlib import Path
from cashops_tests.domains.collections.support import Billing
from cashops_tests.support import Books

billing = Billing(Books(Path(sys.argv[1])), is_new=False)
billing.made("eligibility")
print("ready", flush=True)
input()
billing.made("monitor_log")
"""


def test_racing_processes_open_one_record_and_send_one_notice(billing, mailbox):
    """Each has a warehouse of its own and no domain lock, so only the operations database keeps them apart."""
    billing.snapshot("contacts", "contact_id,account_id,email", *(f"{n},{n},u{n}@example.com" for n in range(12)))
    billing.snapshot("bills", BILL, *(f"{n},{n},2024-03-04,10" for n in range(12)))
    billing.made("eligibility")
    command, racers = [sys.executable, "-c", RACER, billing.project.root], []
    for _ in range(2):
        racers.append(subprocess.Popen(command, cwd=CHECKOUT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0))
        assert racers[-1].stdout.readline() == b"ready\n"
    for racer in racers:
        racer.stdin.write(b"go\n")
    billing.made("monitor_log")
    assert [(racer.communicate(), racer.returncode)[1] for racer in racers] == [0, 0]
    assert len(billing.records) == 12
    assert sorted(to for [to], _ in mailbox.received) == sorted(f"u{n}@example.com" for n in range(12))


def test_a_notice_that_cannot_be_written_holds_back_only_those_after_it(billing):
    for unit in "ABC":
        billing.customer(unit=unit)
    billing.ladder("0 email", "9 email")
    (in_the_way := mail.eml_path(billing.project, "action-3")).mkdir(parents=True)
    assert [state for _, state in billing.run().messages] == ["sent", "queued", "queued"]
    in_the_way.rmdir()
    assert [path.name for path in in_the_way.parent.iterdir()] == ["action-1.eml"]
    assert len(billing.later(minutes=2).run().notices) == 3


def test_a_decision_made_while_a_notice_is_being_written_is_kept(billing, monkeypatch):
    def send_and_note(*given):
        with (
            operations.transaction(billing.project) as db,
            working(db, "ann", billing.now.date(), billing.now) as store,
        ):
            store.case(1).actions[-1].reason = "hers"
        return send_all(*given)

    send_all, seen = transports.send_all, []
    monkeypatch.setattr(transports, "send_all", send_and_note)
    monkeypatch.setattr(sending.Sender, "_settle", lambda self, case, *_: seen.append(case.actions[-1].reason))
    billing.customer()
    billing.run()
    assert seen == ["hers"]
