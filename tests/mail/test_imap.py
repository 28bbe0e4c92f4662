"""Against Dovecot."""

import itertools
import os
import ssl
import sys
import uuid

import pytest
from imapclient import SEEN, IMAPClient
from sqlalchemy import Connection

from sortroom import ConfigError, Mailroom, imap, posix
from sortroom.errors import Unavailable
from sortroom.mailroom.fetching import Fetcher
from tests import servers
from tests.killing import killed_at
from tests.mail.messages import message
from tests.office import eventually, scan

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


@pytest.fixture(scope="module")
def server():
    with servers.dovecot() as running:
        yield running


class Account:
    def __init__(self, server, office):
        self.server, self.office, self.user = server, office, uuid.uuid4().hex
        self.sent = []
        self._tls = ssl.create_default_context(cafile=server.certificate)
        (office.root / "password").write_text(f"\ufeff{server.password}\r\n")
        self.configure()

    def configure(self, others=None, **keys):
        own = {"host": "127.0.0.1", "port": self.server.port, "user": self.user, "password_file": "password"}
        settings = {**own, "ca_file": str(self.server.certificate), **keys}
        self.office.plain(inbox=["inbox", {"imap": settings}], **others or {})

    def client(self):
        client = IMAPClient("127.0.0.1", self.server.port, ssl_context=self._tls)
        client.plain_login(self.user, self.server.password)
        return client

    def send(self, flags=()):
        mail = message(**{f"{len(self.sent)}_pdf": scan(len(self.sent), "PDF")})
        self.sent.append(mail.as_bytes(policy=mail.policy.clone(linesep="\r\n")))
        with self.client() as client:
            client.append("INBOX", self.sent[-1], flags)

    def seen(self, folder="INBOX"):
        with self.client() as client:
            client.select_folder(folder, readonly=True)
            return [SEEN in flags for flags in client.get_flags(client.search()).values()]

    def fetch(self, room):
        fetcher = Fetcher(room.index, inbox := room.config.inbox[1])
        inbox.path.mkdir(exist_ok=True)
        fetcher.settle()
        with imap.opened(inbox.imap, room.config.root) as folder:
            return fetcher.fetch(folder, lambda: False)

    def take_out(self):
        """What has arrived, as the daemon would take it."""
        found = self.office.files("mail")
        for name in found:
            (self.office.root / "mail" / name).unlink()
        return sorted(found.values())


@pytest.fixture
def account(server, office):
    return Account(server, office)


def test_mail_is_filed_as_it_comes_and_a_server_that_is_away_pauses_only_its_inbox(account, office, server):
    account.configure(move_to="Erledigt ✓", poll_seconds=600)
    account.send(flags=[SEEN])  # somebody has looked at it
    with office.daemon():
        eventually(lambda: "0.pdf" in office.files("departments/post"))
        account.send()
        eventually(lambda: "1.pdf" in office.files("departments/post"), 30)

        server.stop()
        try:
            eventually(lambda: "the inbox mail: 127.0.0.1" in office.log)
            assert "the inbox mail: 127.0.0.1" in office.json("status")["paused"][0]
            assert "mail: 127.0.0.1: Connection refused" in office.run("doctor", code=1).stdout
            office.drop("paper.pdf", scan(9, "PDF"))
            eventually(lambda: "paper.pdf" in office.files("departments/post"))
        finally:
            server.start()
        account.send()
        eventually(lambda: "2.pdf" in office.files("departments/post") and "resumed" in office.log)
        eventually(lambda: not account.seen())

    assert len(account.seen("Erledigt ✓")) == 3
    assert sorted(office.files("originals").values()) == sorted(account.sent)
    assert server.password not in office.log


def test_one_run_fetches_and_files(account, office):
    account.send()
    assert office.drain()["0.pdf"]["status"] == "filed"
    assert account.seen() == [True]


@pytest.mark.parametrize("move_to", [None, "Done"])
def test_a_kill_at_any_step_neither_loses_nor_doubles_a_message(account, office, move_to):
    account.configure(move_to=move_to)
    effects = [(os, "fsync"), (posix, "rename_without_replacing"), (Connection, "commit")]
    effects += [(IMAPClient, name) for name in ("fetch", "add_flags", "move")]
    with Mailroom(office.config) as room:
        for step in itertools.count():
            account.send()
            was_killed = killed_at(step, room.config, account.fetch, effects)
            on_disk = [*office.files("mail").values()]
            assert on_disk == account.sent[-1:] or not all(account.seen())  # marked only once it is safe
            arrived = [path.read_bytes() for path in (office.root / "mail").glob("[!.]*")]
            for path in (office.root / "mail").glob("[!.]*"):
                path.unlink()
            account.fetch(room)
            assert arrived + account.take_out() == account.sent[-1:], step
            if not was_killed:
                break
    assert step >= 14
    assert account.seen(move_to or "INBOX") == [not move_to] * len(account.sent)


def test_a_connection_that_drops_in_a_download_leaves_no_torn_message(account, office, monkeypatch):
    monkeypatch.setattr(imap, "BLOCK_BYTES", 4096)
    account.send()
    fetch, calls = IMAPClient.fetch, itertools.count()

    def dropping(client, *arguments):
        if next(calls) == 2:
            client.socket().shutdown(2)
        return fetch(client, *arguments)

    monkeypatch.setattr(IMAPClient, "fetch", dropping)
    with Mailroom(office.config) as room:
        with pytest.raises(Unavailable):
            account.fetch(room)
        assert (account.seen(), [*(office.root / "mail").glob("[!.]*")]) == ([False], [])
        account.fetch(room)
    assert account.take_out() == account.sent


def test_new_uids_bring_no_old_mail_and_hide_no_new(account, office):
    account.send()
    account.send()
    with Mailroom(office.config) as room:
        account.fetch(room)
        assert len(account.take_out()) == 2
        with account.client() as client:
            validity = client.select_folder("INBOX")[b"UIDVALIDITY"]
            client.delete_messages([1])
            client.expunge()
        for index in (account.server.folder / "mail" / account.user).glob("dovecot[-.]*"):
            index.unlink() if "uidvalidity" not in index.name else None
        account.send()  # which now has a UID that was fetched before
        with account.client() as client:
            assert client.select_folder("INBOX")[b"UIDVALIDITY"] != validity
            assert client.search() == [1, 2]
        account.fetch(room)
    assert account.take_out() == account.sent[2:]


def test_a_message_over_the_limit_stays_unmarked(account, office):
    account.configure({"limits": {"megabytes": 0.001}})
    account.send()
    with Mailroom(office.config) as room:
        assert account.fetch(room) == [1]
    assert (account.seen(), account.take_out()) == ([False], [])


def test_each_way_to_sign_in(account, office, server, monkeypatch):
    monkeypatch.setenv("MAIL_TOKEN", server.password)
    for keys in (
        {"password_file": None, "password_env": "MAIL_TOKEN", "oauth": True},
        {"password_file": None, "password_command": "printenv MAIL_TOKEN"},
        {"starttls": True, "port": server.plain_port},
    ):
        account.configure(**keys)
        with imap.opened(office.config.inbox[1].imap, office.root) as folder:
            assert folder.uids() == []


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"ca_file": None}, "certificate of 127.0.0.1 is not trusted"),
        ({"host": "localhost"}, "certificate of localhost is not trusted"),
        ({"password_file": None, "password_command": "echo hunter2"}, "refused"),
        ({"password_file": None, "password_command": f"{sys.executable} -c 'exit(\"hunter2\")'"}, "status 1"),
        ({"password_file": "absent"}, "absent: No such file"),
        ({"folder": "Absent"}, "Absent"),
    ],
)
def test_a_refusal_names_its_cause_and_no_secret(account, office, keys, reason, caplog):
    caplog.set_level(0)
    account.configure(**keys)
    with (
        pytest.raises(Unavailable, match=reason) as refusal,
        imap.opened(office.config.inbox[1].imap, office.root),
    ):
        pass
    assert "hunter2" not in f"{refusal.value}{caplog.text}"
    assert "AUTHENTICATE" not in caplog.text


def test_a_password_in_the_config_is_refused_without_being_shown(account, office):
    account.configure(password="hunter2")
    with pytest.raises(ConfigError, match="keep secrets out") as refusal:
        _ = office.config
    assert "hunter2" not in str(refusal.value)
