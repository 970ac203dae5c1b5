"""A real SMTP server, and a stand-in for Mailgun and for a billing system's webhook, all on loopback."""

import base64
import grp
import json
import os
import pwd
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.utils import parsedate_to_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

from aiosmtpd.controller import Controller

from cashops_tests.benchmarks.measuring import free_port
from cashops_tests.servers import wait_until

HANG_UP = "hang up"


class Mailbox:
    """`answers` are given to the next messages in place of 250. An address that starts with `gone` does not exist."""

    def __init__(self):
        self.port, self.received, self.answers = free_port(), [], []
        self.refusal = None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone"):
            return "550 5.1.1 No such user"
        if self.refusal:
            return self.refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = self.answers.pop(0) if self.answers else "250 OK"
        if answer in (HANG_UP, "250 OK"):
            self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if answer == HANG_UP:
            server.transport.abort()
        return answer

    @contextmanager
    def serving(self, **options):
        controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        controller.start()
        try:
            yield self
        finally:
            controller.stop()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        service, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/billing":
            service.calls.append((self.headers, body))
            return self.answer(service.statuses.pop(0) if service.statuses else 204, None)
        if self.headers["Authorization"] != f"Basic {base64.b64encode(b'api:key').decode()}":
            return self.answer(401, "Forbidden")
        if self.path == "/v1/analytics/logs":
            asked = json.loads(body)
            assert parsedate_to_datetime(asked["start"]) < parsedate_to_datetime(asked["end"])
            first = int(asked["pagination"].get("token", 0))
            last = first + min(asked["pagination"]["limit"], 100)
            return self.answer(200, {"items": service.events[first:last], "pagination": {"next": str(last)}})
        assert self.path == "/v3/mg.example.com/messages"
        status = service.statuses.pop(0) if service.statuses else 200
        if status in (200, 500):  # a server's error may come after it has taken the message
            service.received.append(self.form(body))
        return self.answer(status, {"id": f"<{len(service.received)}@mg.example.com>", "message": "As you see."})

    def form(self, body):
        """A file's value is its name and content."""
        if not self.headers["Content-Type"].startswith("multipart/form-data"):
            return dict(parse_qsl(body.decode()))
        whole = message_from_bytes(
            f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body, policy=policy.HTTP
        )
        form = {}
        for part in whole.iter_parts():
            name, content = part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True)
            if part.get_filename():
                form.setdefault(name, []).append((part.get_filename(), content))
            else:
                form[name] = content.decode()
        return form

    def answer(self, status, content):
        body = (content if isinstance(content, str) else json.dumps(content) if content else "").encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def web_service():
    """`statuses` are given to the next messages in place of success."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as service:
        service.received, service.calls, service.statuses, service.events = [], [], [], []
        service.url = f"http://127.0.0.1:{service.server_port}"
        threading.Thread(target=service.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield service
        finally:
            service.shutdown()


@contextmanager
def identity_provider():
    """Sells the token `good` for the client secret `shh`, and tells a mail server whose it is."""

    class Handler(_Handler):
        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            if self.path == "/introspect":
                return self.answer(200, {"active": "true", "email": "ar"} if form["token"] == "good" else {})
            is_known = (form["grant_type"], form["client_secret"]) == ("client_credentials", "shh")
            return self.answer(*((200, {"access_token": "good"}) if is_known else (400, {"error": "invalid_client"})))

        def end_headers(self):
            self.send_header("Content-Type", "application/json")
            super().end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        threading.Thread(target=service.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{service.server_port}"
        finally:
            service.shutdown()


DOVECOT = Path("/usr/sbin/dovecot")
_DOVECOT_SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:{folder}/mail
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth.conf
}}
passdb {{
  driver = static
  mechanisms = plain
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


@contextmanager
def dovecot(certificate, provider):
    """Yields its port, and the folder in which new mail is to be put. Its password is `secret`."""
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        folder.chmod(0o755)
        for part in ("", "new", "cur", "tmp"):
            (folder / "mail" / part).mkdir()
            os.chown(folder / "mail" / part, account.pw_uid, account.pw_gid)
        certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        (folder / "oauth.conf").write_text(f"introspection_mode = post\nintrospection_url = {provider}/introspect\n")
        owner = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name}
        (folder / "dovecot.conf").write_text(_DOVECOT_SETTINGS.format(folder=folder, port=port, **owner))
        with subprocess.Popen([DOVECOT, "-F", "-c", folder / "dovecot.conf"]) as server:
            try:
                wait_until(
                    lambda: server.poll() is not None or ((folder / "log").exists() and (folder / "log").read_text())
                )
                yield port, folder / "mail" / "new"
            finally:
                server.terminate()
