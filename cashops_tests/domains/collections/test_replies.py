"""Mail that comes back: what kind it is, what it does, and fetching it from real servers."""

import base64
import json
import ssl
from datetime import UTC, datetime

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from cashops.domains.collections.actions import decisions
from cashops.messaging import credentials, mail, returned
from cashops.messaging.settings import Mail, Smtp
from cashops.messaging.transports import NoSecret, Parcel, Result
from cashops_tests.domains.collections import servers


def letter(*headers, sender="u@example.com", subject="Re: overdue", body="We sent those goods back."):
    return "\n".join([f"From: {sender}", f"Subject: {subject}", *headers, "", body])


def report(kind, fields, quoted="<x@example.org>"):
    parts = ("text/plain", "See below."), (f"message/{kind}", fields), ("text/rfc822-headers", f"Message-ID: {quoted}")
    body = "".join(f"--b\nContent-Type: {form}\n\n{text}\n\n" for form, text in parts) + "--b--"
    return letter(f"Content-Type: multipart/report; report-type={kind}; boundary=b", sender="mx@example.net", body=body)


def status(action, address="u@example.com", code="5.1.1", **more):
    fields = f"Reporting-MTA: dns; mx\n\nFinal-Recipient: rfc822; {address}\nAction: {action}\nStatus: {code}"
    return report("delivery-status", fields, **more)


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        (letter(), "reply"),
        ("\ufeff" + letter().replace("\n", "\r\n"), "reply"),
        (letter(subject="Delivery failure", body="Your driver never came."), "reply"),
        (letter("Auto-Submitted: no", body="I was out of office."), "reply"),
        (letter("Content-Type: message/rfc822", subject="Fwd: what is this?", body=status("failed")), "reply"),
        (letter("Auto-Submitted: auto-replied"), "automatic"),
        (letter(subject="=?utf-8?q?R=C3=A9ponse_automatique?= : rappel"), "automatic"),
        (letter(subject="[EXTERNAL] Automatic reply: overdue"), "automatic"),
        (letter(subject="Odpowiedź automatyczna: overdue"), "automatic"),
        (letter(subject="Absence de facture"), "reply"),
        (letter(subject="Auto: the invoice for our van"), "reply"),
        (letter("Auto-Submitted: auto-forwarded"), "reply"),
        (letter("Precedence: bulk", "List-Id: <ap.example.com>", "In-Reply-To: <a@example.org>"), "reply"),
        (letter("Precedence: bulk", "List-Id: <news.example.com>"), "automatic"),
        (letter(sender="Bounce Fitness <ap@bounce.example>"), "reply"),
        (letter(sender="Mail Delivery Services Ltd <ap@maildelivery.example>"), "reply"),
        (letter(sender="postmaster@example.net", subject="Undeliverable: Your payment is delayed"), "bounce"),
        (letter(sender="postmaster@example.net", subject="Delivery delayed: Reminder"), "delay"),
        (letter(sender="postmaster@example.net", subject="Delivered: Reminder"), "automatic"),
        (letter(sender="MAILER-DAEMON", subject="notice", body="It was delayed, and I have given up."), "bounce"),
        (
            letter(
                "Content-Type: message/rfc822",
                subject="complaint about message from 192.0.2.1",
                body="X-HmXmrOriginalRecipient: u@example.com\n\nPlease pay.",
            ),
            "complaint",
        ),
        (status("failed"), "bounce"),
        (status("delayed", code="4.4.1"), "delay"),
        (status("delivered", code="2.0.0"), "delivered"),
        (status("relayed", code="2.0.0"), "automatic"),
        (letter(sender="MAILER-DAEMON@example.net", subject="failure notice"), "bounce"),
        (report("feedback-report", "Feedback-Type: abuse"), "complaint"),
        (report("feedback-report", "Feedback-Type: not-spam"), "automatic"),
        ("\x01\x02 not mail", "unreadable"),
        ("", "unreadable"),
    ],
)
def test_a_machine_is_told_from_a_person(message, kind):
    assert returned.read(message.encode()).kind == kind


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_notices_id_is_found_however_lines_end(ending):
    assert returned.read(letter("In-Reply-To: <a@b>").replace("\n", ending).encode()).message_ids == ["a@b"]


def test_a_page_is_read_as_text():
    page = "<style>p {}</style><script>alert(1)</script><p>Paid &amp; done</p>"
    assert returned.read(letter("Content-Type: text/html", body=page).encode()).text == "Paid & done"


@pytest.fixture
def chased(billing):
    billing.customer()
    billing.customer(unit="V")
    return billing.run()


def comes_back(billing, message):
    billing.drop("replies", message, name=f"{abs(hash(message))}.eml")


def test_a_reply_or_a_broken_message_pauses_until_it_is_dealt_with_and_an_automatic_one_does_not(chased):
    comes_back(chased, letter(f"In-Reply-To: {chased.notices[0]['Message-ID']}", sender="boss@elsewhere.example"))
    comes_back(chased, letter("Auto-Submitted: auto-replied", sender="v@example.com"))
    chased.run("2024-03-15")
    assert (chased.tasks, [state for _, state, _ in chased.records]) == (["reply"], ["paused", "active"])
    chased.do(decisions.FinishTask(task_id=1, reason="answered"))
    comes_back(chased, "\x01garbled\n> from: V@example.com")
    chased.run()
    assert [state for _, state, _ in chased.records] == ["active", "paused"]
    assert "was set aside" in chased.said("every_file_is_understood")
    assert [notice["To"][0] for notice in chased.notices] == ["u", "u", "v", "v"]


def test_a_colleague_a_list_and_a_damaged_message_each_pause_their_own_customer(billing):
    for unit in "UVWX":
        billing.customer(unit=unit)
    billing.change("contacts", "contact_id,account_id,email", "CU,U,ap@umber.example")
    billing.run()
    comes_back(billing, letter(sender="owner@umber.example"))
    comes_back(billing, letter("Reply-To: v@example.com", sender="list@example.org"))
    comes_back(billing, "\x01 to ar@example.org, by w@example.com")
    comes_back(billing, letter(sender="stranger@example.com"))
    assert [state for _, state, _ in billing.run().records] == ["paused", "paused", "paused", "active"]


def test_a_late_bounce_withdraws_the_right_to_suspend_and_a_complaint_stops_mail(billing):
    billing.ladder("0 email", "5 suspend", "6 email")
    billing.customer()
    billing.customer(unit="V")
    billing.run()
    for unit in "UV":
        billing.do(decisions.Confirm(unit=unit, reason="mailed"))
    comes_back(billing, status("failed"))
    comes_back(billing, report("feedback-report", "Feedback-Type: abuse", billing.notices[1]["Message-ID"]))
    billing.run("2024-03-10")
    assert billing.messages == [
        ("notice", "bounced"),
        ("notice", "sent"),
        ("suspend", "withdrawn"),
        ("suspend", "sent"),
    ]
    assert billing.later(minutes=1).rows("select email from collections.do_not_contact") == [("v@example.com",)]


def test_a_typed_password_goes_only_where_it_was_typed_for(billing, monkeypatch):
    monkeypatch.setenv("CASHOPS_SMTP_PASSWORD", "the administrator's")
    server = Smtp(host="smtp.example.com", username="ar", secret_from="stored")
    credentials.keep(billing.project, "smtp", server, "typed")
    assert credentials.secret_for(billing.project, "smtp", server) == "typed"
    assert (billing.project.secrets / "smtp.json").stat().st_mode & 0o777 == 0o600
    oauth = {"token_url": "https://id.example.com", "client_id": "c"}
    for change in ({"host": "smtp.example.net"}, {"port": 25}, {"username": "other"}, {"oauth": oauth}):
        with pytest.raises(NoSecret):
            credentials.secret_for(billing.project, "smtp", Smtp(**server.model_dump() | change))


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    return authority.issue_cert("127.0.0.1")


@pytest.mark.integration
@pytest.mark.parametrize(("secret", "result"), [("shh", Result.SENT), ("wrong", Result.NOT_SENT)])
def test_smtp_signs_in_by_oauth(certificate, monkeypatch, secret, result):
    class Strict(servers.Mailbox):
        async def auth_XOAUTH2(self, server, arguments):
            return AuthResult(success=base64.b64decode(arguments[1]) == b"user=ar\x01auth=Bearer good\x01\x01")

    monkeypatch.setenv("CASHOPS_MAIL_CLIENT_SECRET", secret)
    certificate.configure_cert(context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
    with servers.identity_provider() as provider, Strict().serving(tls_context=context, auth_required=True) as box:
        oauth = {"token_url": f"{provider}/token", "client_id": "c"}
        server = {"host": "127.0.0.1", "port": box.port, "username": "ar", "oauth": oauth}
        sender = mail.Smtp(Mail(transport="smtp", sender="ar@example.org", smtp=server))
        outcome = sender.send(Parcel("n", "t", datetime.now(UTC), "u@example.com", "Hello", "Text", {}))
    assert (outcome.result, len(box.received)) == (result, result is Result.SENT)


@pytest.mark.integration
@pytest.mark.skipif(not servers.DOVECOT.exists(), reason="Dovecot is not installed")
@pytest.mark.parametrize("by_oauth", [False, True])
def test_replies_are_fetched_once_and_notices_wait_for_a_mailbox_that_cannot_be_read(
    chased, certificate, monkeypatch, by_oauth
):
    variable = "CASHOPS_MAIL_CLIENT_SECRET" if by_oauth else "CASHOPS_IMAP_PASSWORD"
    with servers.identity_provider() as provider, servers.dovecot(certificate, provider) as (port, new):
        imap = {"host": "127.0.0.1", "port": port, "username": "ar"}
        imap |= {"oauth": {"token_url": f"{provider}/token", "client_id": "c"}} if by_oauth else {}
        chased.settings(json.dumps({"mail": {"imap": imap}}))
        (new / "1").write_text(letter())
        monkeypatch.setenv(variable, "wrong")
        assert "the mailbox cannot be read" in chased.run("2024-03-15").said("nothing_stops_sending")
        assert len(chased.notices) == 2

        monkeypatch.setenv(variable, "shh" if by_oauth else "secret")
        chased.run().later(minutes=11).run()
        assert chased.rows("select kind, sender from collections.replies") == [("reply", "u@example.com")]
        assert [notice["To"][0] for notice in chased.notices] == ["u", "v", "v"]
        assert [path.name for path in new.iterdir()] == ["1"]
